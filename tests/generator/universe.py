"""The types that one program uses, their declarations, and functions that digest their values."""
import random
from typing import Sequence

from model import (BOOL, FLOAT, FLOAT_U, INT, INT32, INT64, INT64_U, STRING, UNIT, Array, Data,
                   Function, Shape, Type, fill, holds_functions, is_inert, list_of, option_of,
                   ref_of, simplest, tuple_of)

SCALAR_DIGESTS: dict[Type, str] = {
    INT: "x",
    BOOL: "if x then 1 else 0",
    UNIT: "x; 0",
    FLOAT: "float_bits x",
    INT64: "int64_bits x",
    INT32: "Int32.to_int x",
    STRING: "Hashtbl.hash x",
    FLOAT_U: "float_bits (Float_u.to_float x)",
    INT64_U: "int64_bits (Int64_u.to_int64 x)",
}


class Universe:
    """Few types, so that most variables find a use."""

    def __init__(self, rng: random.Random, oxcaml: bool) -> None:
        self.rng = rng
        self.oxcaml = oxcaml
        self.declarations: list[str] = []
        self.types: list[Type] = [INT, FLOAT, BOOL, INT64, INT32, STRING]
        makers = [
            self.new_tuple, self.new_record, self.new_record, self.new_variant, self.new_variant,
            self.new_container, self.new_container, self.new_function
        ]
        if oxcaml:
            self.types += [FLOAT_U, INT64_U]
            makers += [self.new_unboxed_tuple, self.new_unboxed_record]
        for _ in range(rng.randint(3, 8)):
            self.add(rng.choice(makers)())

    def add(self, kind: Type) -> Type:
        if kind not in self.types:
            self.types.append(kind)
        return kind

    def any(self) -> Type:
        return self.rng.choice([INT, FLOAT, *self.types])

    def boxed(self) -> Type:
        return self.rng.choice([INT, FLOAT, *(kind for kind in self.types if not kind.unboxed)])

    def data(self) -> Type:
        """A boxed type without functions. Only these are stored, so no program can loop."""
        kinds = [kind for kind in self.types if not kind.unboxed and not holds_functions(kind)]
        return self.rng.choice([INT, FLOAT, *kinds])

    def inert(self) -> Type:
        return self.rng.choice([INT, FLOAT, *filter(is_inert, self.types)])

    def new_tuple(self) -> Type:
        return tuple_of([self.boxed() for _ in range(self.rng.randint(2, 4))])

    def new_unboxed_tuple(self) -> Type:
        return tuple_of([self.any() for _ in range(self.rng.randint(2, 4))], unboxed=True)

    def new_container(self) -> Type:
        kinds: list[Type] = [
            list_of(self.boxed()),
            option_of(self.boxed()),
            ref_of(self.data()),
            Array(self.data())
        ]
        return self.rng.choice(kinds)

    def new_function(self) -> Function:
        pure = self.rng.random() < 0.6
        pick = self.inert if pure else self.any
        count = self.rng.choice([1, 1, 2, 2, 3, 4, 7, 14])
        return Function(tuple(pick() for _ in range(count)), pick(), pure)

    def new_record(self) -> Type:
        pick = self.rng.choice([self.boxed, self.any, None])
        parts = [pick() if pick else FLOAT for _ in range(self.rng.randint(1, 5))]
        mutable = {
            position
            for position, part in enumerate(parts)
            if not holds_functions(part) and self.rng.random() < 0.25
        }
        return self.declare_record(parts, frozenset(mutable), "")

    def new_unboxed_record(self) -> Type:
        parts = [self.any() for _ in range(self.rng.randint(2, 3))]
        return self.declare_record(parts, frozenset(), "#")

    def declare_record(self, parts: Sequence[Type], mutable: frozenset[int], mark: str) -> Type:
        name = f"t{len(self.declarations)}"
        labels = tuple(f"{name}_{position}" for position in range(len(parts)))
        fields = [
            f"{'mutable ' * (position in mutable)}{labels[position]} : {part.name}"
            for position, part in enumerate(parts)
        ]
        self.declarations.append(f"type {name} = {mark}{{ {'; '.join(fields)} }}")
        template = f"{mark}{{ {'; '.join(f'{label} = $' for label in labels)} }}"
        return Data(name, (Shape(template, tuple(parts), labels), ), bool(mark), mutable)

    def new_variant(self) -> Type:
        name = f"t{len(self.declarations)}"
        shapes, cases = [], []
        for index in range(self.rng.randint(1, 5)):
            constructor = f"{name.upper()}_{index}"
            parts = [
                None if index > 0 and self.rng.random() < 0.3 else self.boxed()
                for _ in range(self.rng.randint(0, 3))
            ]
            arguments = " * ".join(part.name if part else name for part in parts)
            cases.append(f"{constructor} of {arguments}" if parts else constructor)
            template = f"({constructor} ({', '.join('$' * len(parts))}))" if parts else constructor
            shapes.append(Shape(template, tuple(parts)))
        self.declarations.append(f"type {name} = {' | '.join(cases)}")
        return Data(name, tuple(shapes))

    def digester(self, kind: Type) -> str:
        """The name of a function from a depth limit and a value to an integer."""
        return f"digest{self.types.index(kind)}"

    def digest_body(self, kind: Type) -> str:
        if isinstance(kind, Array):
            return f"Array.fold_left (fun h e -> mix h ({self.digester(kind.element)} d e)) 1 x"
        if isinstance(kind, Function):
            arguments = " ".join(simplest(parameter) for parameter in kind.parameters)
            return f"{self.digester(kind.result)} d (x {arguments})"
        if not isinstance(kind, Data):
            return SCALAR_DIGESTS[kind]
        cases = []
        for index, shape in enumerate(kind.shapes):
            names = [f"p{position}" for position in range(len(shape.parts))]
            steps = "".join(f"let h = mix h ({self.digester(part)} (d - 1) {name}) in "
                            for name, part in zip(names, kind.parts(shape)))
            cases.append(f"\n  | {fill(shape.template, names)} -> let h = {index} in {steps}h")
        return "if d = 0 then 0 else match x with" + "".join(cases)

    def definitions(self) -> list[str]:
        return self.declarations + [
            f"let rec {self.digester(kind)} (d : int) (x : {kind.name}) : int = " +
            self.digest_body(kind) for kind in self.types
        ]
