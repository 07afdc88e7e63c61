"""The code that optimisers rewrite most: counted loops, pipelines and recursion over variants."""
import random
from typing import Optional

from expressions import LOOP_TRIPS, Generator
from model import (BOOL, FLOAT, INT, INT64, STRING, Array, Code, Data, Features, Function, Scope,
                   Type, fill, list_of, option_of, ref_of)
from universe import Universe

# Some lengths exceed what LLVM unrolls, and some loops run off an end of the array `a`.
LENGTHS = [1, 2, 3, 5, 9, 19]
BOUNDS = [
    *["0 to Array.length a - 1"] * 3, "Array.length a - 1 downto 0", "1 to Array.length a - 2",
    "0 to Array.length a", "0 to n", "n to Array.length a - 1", "n downto 0", "n - 3 to n"
]
INDEXES = ["%", "%", "%", "% + 1", "% - 1", "2 * %", "n - %", "% + n", "Array.length a - 1 - %"]

FORMATS: list[tuple[str, tuple[Type, ...]]] = [
    ("%d", (INT, )),
    ("%5d|%-4x", (INT, INT)),
    ("%s=%b", (STRING, BOOL)),
    ("%Ld %S", (INT64, STRING)),
    ("%.3f%%", (FLOAT, )),
    ("%g/%+d", (FLOAT, INT)),
]


def is_recursive(kind: Type) -> bool:
    return isinstance(kind, Data) and any(None in shape.parts for shape in kind.shapes)


class TraversalGenerator(Generator):

    def __init__(self, rng: random.Random, universe: Universe, features: Features) -> None:
        super().__init__(rng, universe, features)
        shared = [self.counted_loop, self.pipeline]
        self.rules += [*shared, self.grow, self.grow, self.walk, self.walk, self.format]
        self.statements += shared

    def counted_loop(self, kind: Type, scope: Scope) -> Code:
        """Reads and writes a new array. What was done before a failed bounds check must stay."""
        element = self.rng.choice([INT, FLOAT, BOOL, self.universe.data()])
        array, total = self.fresh(Array(element)), self.fresh(ref_of(element))
        index, item, old = self.fresh(INT), self.fresh(element), self.fresh(element)
        length = self.rng.choice(LENGTHS)
        inner = scope.repeated(length).deeper().bind(index, item, old)
        read, written = (self.rng.choice(INDEXES).replace("%", index.name) for _ in range(2))
        target = self.rng.choice([f"a.({written}) <-", f"{total.name} :="])
        template = (
            f"(let {array.name} = Array.init {length} $ in let {total.name} = ref $ in\n"
            f"let n = $ land 7 in let a = {array.name} in\n"
            f"(try for {index.name} = {self.rng.choice(BOUNDS)} do\n"
            f"let {item.name} = a.({read}) in let {old.name} = !{total.name} in let x = $ in\n"
            f"{target} x done with Invalid_argument _ -> ());\n"
            f"let {old.name} = !{total.name} in let {item.name} = a.({length // 2}) in $)")
        first = self.closure(Function((INT, ), element, False),
                             scope.captured().deeper().repeated(length))
        return Code(kind, template, [
            first,
            self.leaf(element, scope),
            self.leaf(INT, scope),
            self.expr(element, inner),
            self.expr(kind, scope.bind(array, old, item))
        ])

    def pipeline(self, kind: Type, scope: Scope) -> Optional[Code]:
        """Its functions may have effects, so the order of their calls is compared too."""
        if kind.unboxed:
            return None
        module = self.rng.choice(["List", "Seq"])
        inner = scope.captured().deeper()
        element = self.universe.data()
        template = f"({module}.init {LOOP_TRIPS} $"
        parts = [self.closure(Function((INT, ), element, False), inner)]
        for _ in range(self.rng.randint(1, 3)):
            new = self.universe.data()
            stages: list[tuple[str, Function, Type]] = [
                ("map", Function((element, ), new, False), new),
                ("mapi", Function((INT, element), new, False), new),
                ("filter", Function((element, ), BOOL, False), element),
                ("filter_map", Function((element, ), option_of(new), False), new),
                ("take_while", Function((element, ), BOOL, False), element),
            ]
            name, step, element = self.rng.choice(stages)
            template += f"\n|> {module}.{name} $"
            parts.append(self.closure(step, inner))
        if kind == list_of(element):
            return Code(kind, template + (" |> List.of_seq)" if module == "Seq" else ")"), parts)
        parts += [self.closure(Function((kind, element), kind, False), inner),
                  self.leaf(kind, scope.sealed())]
        return Code(kind, f"{template}\n|> {module}.fold_left $ $)", parts)

    def grow(self, kind: Type, scope: Scope) -> Optional[Code]:
        """Builds a tree, with the recursive calls directly under its constructors."""
        if not isinstance(kind, Data) or not is_recursive(kind):
            return None
        depth = self.fresh(INT)
        inner = scope.sealed().captured().deeper().repeated(2 * LOOP_TRIPS).bind(depth)
        template = (f"(let rec grow {depth.name} : {kind.name} =\n"
                    f"match if {depth.name} <= 0 then 0 else 1 + $ land 3 with")
        parts = [self.leaf(INT, inner)]
        for number, shape in enumerate([kind.shapes[0], *self.rng.choices(kind.shapes[1:], k=2)]):
            fields = ["$" if part else f"(grow ({depth.name} - 1))" for part in shape.parts]
            template += f"\n| {number if number < 2 else '_'} -> {fill(shape.template, fields)}"
            parts += [self.expr(part, inner) for part in shape.parts if part]
        return Code(kind, f"{template} in\ngrow 3)", parts)

    def walk(self, kind: Type, scope: Scope) -> Optional[Code]:
        """Folds over the top of a tree, which may share too much to be walked whole."""
        trees = [other for other in self.universe.types if is_recursive(other)]
        tree = self.rng.choice(trees) if trees else None
        if not isinstance(tree, Data):
            return None
        inner = scope.captured().deeper().repeated(2 * LOOP_TRIPS)
        template = f"(let rec walk fuel (tree : {tree.name}) : {kind.name} = match tree with"
        parts = []
        for shape in tree.shapes:
            fields = [self.fresh(part) for part in tree.parts(shape)]
            children = [field for field, part in zip(fields, shape.parts) if not part]
            results = [self.fresh(kind) for _ in children]
            template += f"\n| {fill(shape.template, [v.name for v in fields])} when fuel > 0 -> "
            template += "".join(f"let {result.name} = walk (fuel - 1) {child.name} in "
                                for result, child in zip(results, children)) + "$"
            parts.append(self.expr(kind, inner.bind(*fields, *results)))
        parts += [self.leaf(kind, inner), self.grow(tree, scope) or self.leaf(tree, scope)]
        return Code(kind, f"{template}\n| _ -> $ in\nwalk 3 $)", parts)

    def format(self, kind: Type, scope: Scope) -> Optional[Code]:
        """The sign of a NaN is left open by the language, so none is printed."""
        if kind != STRING or not self.features.formats:
            return None
        text, kinds = self.rng.choice(FORMATS)
        holes = "".join(" (not_nan $)" if part == FLOAT else " $" for part in kinds)
        return Code(kind, f'(clip (Printf.sprintf "{text}"{holes}))', self.operands(kinds, scope))
