"""Random well-typed expressions.

OCaml leaves the order of operands open, so among them at most one has effects or can see any.
Every loop has a small bound, and functions only call earlier ones, so every program ends.
"""
import itertools
import random
from dataclasses import replace
from typing import Callable, Optional, Sequence

from model import (BOOL, FLOAT, INT, STRING, UNIT, Array, Code, Data, Definition, Features,
                   Function, Scalar, Scope, Type, Variable, fill, holds_functions, is_comparable,
                   is_inert, list_of, ref_of, simplest)
from operations import COPIES, IMPURE_PASSAGES, OPERATIONS, PASSAGES
from universe import Universe

# A way to make an expression of a type. It returns None where it does not apply.
Rule = Callable[[Type, Scope], Optional[Code]]

MOST_COST = 20_000
LOOP_TRIPS = 4
CLOSURE_CALLS = 4


class Generator:
    """Makes the expressions of plain OCaml."""

    def __init__(self, rng: random.Random, universe: Universe, features: Features) -> None:
        self.rng = rng
        self.universe = universe
        self.features = features
        self.definitions: list[Definition] = []
        self.cost = 0
        self.numbers = itertools.count()
        self.rules: list[Rule] = [
            *[self.build, self.operate, self.call, self.let, self.match] * 3,
            *[self.project, self.apply, self.sequence] * 2,
            self.branch,
            self.handle,
            self.compare,
            self.call_partially,
            self.fold,
            self.map,
            self.recurse,
            self.accumulate,
            self.pass_through,
            self.pass_through,
            self.suspend,
            self.recurse_mutually,
            self.copy_record,
            self.leaf,
        ]
        self.statements: list[Rule] = [
            *[self.store, self.observe] * 3,
            self.for_loop,
            self.while_loop,
            self.iterate,
            self.throw,
            self.collect,
            self.alias,
            self.let,
            self.branch,
            self.match,
            self.handle,
            self.sequence,
        ]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def fresh(self, kind: Type, local: bool = False) -> Variable:
        return Variable(f"v{next(self.numbers)}", kind, local)

    def expr(self, kind: Type, scope: Scope) -> Code:
        self.cost += scope.repeats
        if scope.depth > 0:
            for rule in self.rng.choices(self.statements if kind == UNIT else self.rules, k=12):
                if code := rule(kind, scope.deeper()):
                    return code
        return self.leaf(kind, scope)

    def operands(self, kinds: Sequence[Type], scope: Scope) -> list[Code]:
        free = self.rng.randrange(len(kinds) or 1)
        scope = scope.deeper() if len(kinds) > 3 else scope
        return [
            self.expr(kind, scope if position == free else scope.sealed())
            for position, kind in enumerate(kinds)
        ]

    def pick(self, scope: Scope, suits: Callable[[Type], bool]) -> Optional[Variable]:
        """A global variable, more likely a recent one."""
        found = [v for v in scope.variables if not v.local and suits(v.kind)]
        return self.rng.choice(found[-3:] if self.chance(0.6) else found) if found else None

    def leaf(self, kind: Type, scope: Scope) -> Code:
        variable = self.pick(scope, lambda other: other == kind)
        if variable and self.chance(0.85):
            return Code(kind, variable.name)
        return self.build(kind, scope) if scope.depth > -3 else Code(kind, simplest(kind))

    def build(self, kind: Type, scope: Scope) -> Code:
        scope = scope.deeper() if scope.depth <= 0 else scope
        if isinstance(kind, Scalar):
            return Code(kind, self.rng.choice(kind.literals))
        if isinstance(kind, Function):
            return self.closure(kind, scope.captured())
        if isinstance(kind, Array):
            return self.build_array(kind, scope)
        shape = self.rng.choice(kind.shapes)
        return Code(kind, shape.template, self.operands(kind.parts(shape), scope))

    def build_array(self, kind: Array, scope: Scope) -> Code:
        length = self.rng.randint(1, LOOP_TRIPS)
        if self.chance(0.5):
            element = self.closure(Function((INT, ), kind.element, False), scope.captured())
            return Code(kind, f"(Array.init {length} $)", [element])
        elements = self.operands([kind.element] * length, scope)
        return Code(kind, f"[| {'; '.join('$' * length)} |]", elements)

    def closure(self, kind: Function, scope: Scope) -> Code:
        return self.perhaps_specialised(self.function(kind, scope), scope)

    def perhaps_specialised(self, function: Code, scope: Scope) -> Code:
        if self.features.jit and scope.effects and self.chance(0.7):
            return Code(function.kind, "(specialise $)", [function])
        return function

    def function(self, kind: Function, scope: Scope) -> Code:
        parameters = [self.fresh(parameter) for parameter in kind.parameters]
        inner = (scope.sealed() if kind.pure else scope).repeated(CLOSURE_CALLS)
        # A function that returns a function has the same type, but another arity.
        separator = " -> let () = () in fun " if self.chance(0.2) else " "
        header = separator.join(f"({v.name} : {v.kind.name})" for v in parameters)
        return Code(kind, f"(fun {header} -> $)", [self.expr(kind.result, inner.bind(*parameters))])

    def operate(self, kind: Type, scope: Scope) -> Optional[Code]:
        if kind not in OPERATIONS:
            return None
        template, operands = self.rng.choice(OPERATIONS[kind])
        if any(operand not in self.universe.types for operand in operands):
            return None
        return Code(kind, template, self.operands(operands, scope))

    def compare(self, kind: Type, scope: Scope) -> Optional[Code]:
        other = self.universe.data()
        if kind not in (INT, BOOL) or not is_comparable(other):
            return None
        if kind == INT and self.chance(0.5):
            return Code(kind, "(Hashtbl.hash $)", [self.expr(other, scope)])
        template = "(compare $ $)" if kind == INT else self.rng.choice(["($ = $)", "($ < $)"])
        return Code(kind, template, self.operands([other, other], scope))

    def let(self, kind: Type, scope: Scope) -> Code:
        variable = self.fresh(self.universe.any())
        parts = [self.expr(variable.kind, scope), self.expr(kind, scope.bind(variable))]
        return Code(kind, f"(let {variable.name} : {variable.kind.name} = $ in\n$)", parts)

    def sequence(self, kind: Type, scope: Scope) -> Code:
        return Code(kind, "($;\n$)", [self.expr(UNIT, scope), self.expr(kind, scope)])

    def branch(self, kind: Type, scope: Scope) -> Code:
        parts = [self.expr(part, scope) for part in (BOOL, kind, kind)]
        return Code(kind, "(if $ then $\nelse $)", parts)

    def pattern(self, kind: Type, depth: int, bound: list[Variable], local: bool) -> str:
        if isinstance(kind, Data) and depth > 0 and self.chance(0.4 * depth):
            shape = self.rng.choice(kind.shapes)
            parts = [self.pattern(part, depth - 1, bound, local) for part in kind.parts(shape)]
            return fill(shape.template, parts)
        if isinstance(kind, Scalar) and not local and self.chance(0.15 if depth < 3 else 1):
            literals = [text for text in kind.literals if not text.endswith("_int")]
            return f"({' | '.join(self.rng.sample(literals, self.rng.randint(1, 2)))})"
        bound.append(self.fresh(kind, local))
        return bound[-1].name

    def cases(self, kind: Type, subject: Code, scope: Scope, local: bool = False) -> Code:
        assert subject.kind
        template, parts = "(match $ with", [subject]
        for _ in range(self.rng.randint(1, 3)):
            bound: list[Variable] = []
            template += f"\n| {self.pattern(subject.kind, 3, bound, local)}"
            if self.chance(0.2):
                template += " when $"
                parts.append(self.expr(BOOL, scope.bind(*bound).sealed()))
            template += " -> $"
            parts.append(self.expr(kind, scope.bind(*bound)))
        return Code(kind, template + "\n| _ -> $)", [*parts, self.leaf(kind, scope.deeper())])

    def match(self, kind: Type, scope: Scope) -> Code:
        return self.cases(kind, self.expr(self.universe.any(), scope), scope)

    def project(self, kind: Type, scope: Scope) -> Optional[Code]:
        source = self.pick(
            scope, lambda other: other == Array(kind) or (isinstance(other, Data) and bool(
                other.shapes[0].labels) and kind in other.shapes[0].parts))
        if not source:
            return None
        if not isinstance(source.kind, Data):
            template = f"(let a = {source.name} in let i = index $ a in a.(i))"
            return Code(kind, template, [self.expr(INT, scope)])
        shape = source.kind.shapes[0]
        label = self.rng.choice(
            [name for name, part in zip(shape.labels, shape.parts) if part == kind])
        return Code(kind, f"{source.name}.{'#' * source.kind.unboxed}{label}")

    def copy_record(self, kind: Type, scope: Scope) -> Optional[Code]:
        if not isinstance(kind, Data) or len(kind.shapes[0].labels) < 2:
            return None
        shape = kind.shapes[0]
        label, part = self.rng.choice(list(zip(shape.labels, kind.parts(shape))))
        template = f"(let r = $ in let x = $ in {'#' * kind.unboxed}{{ r with {label} = x }})"
        return Code(kind, template, [self.expr(kind, scope), self.expr(part, scope)])

    def callee(self, scope: Scope, suits: Callable[[Definition], bool]) -> Optional[Definition]:
        found = [
            d for d in self.definitions
            if suits(d) and (d.kind.pure or scope.effects) and d.cost * scope.repeats <= MOST_COST
        ]
        if not found:
            return None
        definition = self.rng.choice(found)
        self.cost += definition.cost * scope.repeats
        return definition

    def call(self, kind: Type, scope: Scope) -> Optional[Code]:
        callee = self.callee(scope, lambda d: d.kind.result == kind and not d.returns_local)
        return self.application(kind, callee.name, callee.kind.parameters,
                                scope) if callee else None

    def application(self, kind: Type, name: str, parameters: Sequence[Type], scope: Scope) -> Code:
        return Code(kind, f"({name}{' $' * len(parameters)})", self.operands(parameters, scope))

    def call_partially(self, kind: Type, scope: Scope) -> Optional[Code]:
        callee = self.callee(scope.repeated(CLOSURE_CALLS),
                             lambda d: not d.takes_locals and not d.returns_local)
        variable = self.pick(scope, lambda other: isinstance(other, Function))
        target = variable or callee if self.chance(0.5) else callee
        if not target or not isinstance(target.kind, Function):
            return None
        given = self.rng.randrange(len(target.kind.parameters))
        rest = self.fresh(replace(target.kind, parameters=target.kind.parameters[given:]))
        value = self.application(rest.kind, target.name, target.kind.parameters[:given], scope)
        return Code(kind, f"(let {rest.name} = $ in\n$)",
                    [self.perhaps_specialised(value, scope),
                     self.use_function(kind, rest, scope)])

    def use_function(self, kind: Type, function: Variable, scope: Scope) -> Code:
        """Calls the function, and goes on with it and its result in scope."""
        assert isinstance(function.kind, Function)
        result = self.fresh(function.kind.result)
        call = self.application(result.kind, function.name, function.kind.parameters, scope)
        body = self.expr(kind, scope.bind(function, result))
        return Code(kind, f"(let {result.name} = $ in\n$)", [call, body])

    def apply(self, kind: Type, scope: Scope) -> Optional[Code]:
        function = self.pick(scope, lambda other: isinstance(other, Function))
        if not function or not isinstance(function.kind, Function):
            return None
        if function.kind.result != kind:
            return self.use_function(kind, function, scope)
        return self.application(kind, function.name, function.kind.parameters, scope)

    def pass_through(self, kind: Type, scope: Scope) -> Optional[Code]:
        """Sends a value through polymorphic code."""
        if kind.unboxed:
            return None
        value = self.expr(kind, scope.sealed())
        if self.chance(0.6):
            copies = self.features.marshal and is_comparable(kind)
            passages = PASSAGES + (IMPURE_PASSAGES + COPIES * copies) * scope.effects
            return Code(kind, f"({self.rng.choice(passages)} : {kind.name})", [value])
        step = self.closure(Function((kind, ), kind, False), scope.captured())
        return Code(kind, self.rng.choice(["(apply $ $)", "(twice $ $)"]), [step, value])

    def collection(self, element: Type, scope: Scope) -> tuple[str, Code]:
        """The name of a library module, and a short list or array for it."""
        if self.chance(0.5):
            return "Array", self.expr(Array(element), scope.sealed())
        return "List", Code(list_of(element), f"(take {LOOP_TRIPS} $)",
                            [self.expr(list_of(element), scope.sealed())])

    def fold(self, kind: Type, scope: Scope) -> Optional[Code]:
        if kind.unboxed:
            return None
        element = self.universe.data()
        module, items = self.collection(element, scope)
        step = self.closure(Function((kind, element), kind, False), scope.captured())
        return Code(kind, f"({module}.fold_left $ $ $)",
                    [step, self.expr(kind, scope.sealed()), items])

    def map(self, kind: Type, scope: Scope) -> Optional[Code]:
        if not isinstance(kind, Array):
            return None
        element = self.universe.data()
        step = self.closure(Function((element, ), kind.element, False), scope.captured())
        return Code(kind, "(Array.map $ $)", [step, self.expr(Array(element), scope.sealed())])

    def recurse(self, kind: Type, scope: Scope) -> Code:
        """A local recursive function, which may or may not call itself in tail position."""
        count, state, result = self.fresh(INT), self.fresh(self.universe.any()), self.fresh(kind)
        inner = scope.captured().repeated(LOOP_TRIPS).bind(count, state)
        parts = [self.expr(kind, inner), self.expr(state.kind, inner)]
        again = f"loop ({count.name} - 1) $"
        if self.chance(0.5):
            again = f"(let {result.name} = {again} in $)"
            parts.append(self.expr(kind, inner.bind(result)))
        template = (
            f"(let rec loop {count.name} ({state.name} : {state.kind.name}) : {kind.name} =\n"
            f"if {count.name} <= 0 then $ else {again} in\nloop {LOOP_TRIPS} $)")
        return Code(kind, template, [*parts, self.expr(state.kind, scope)])

    def recurse_mutually(self, kind: Type, scope: Scope) -> Code:
        """Two functions with different parameters that call each other in tail position."""
        count = self.fresh(INT)
        groups = [[self.fresh(self.universe.any()) for _ in range(self.rng.choice([1, 2, 3, 13]))]
                  for _ in range(2)]
        template, parts = "(let rec", []
        for side, (own, other) in enumerate([groups, groups[::-1]]):
            inner = scope.captured().repeated(LOOP_TRIPS).bind(count, *own)
            header = " ".join(f"({v.name} : {v.kind.name})" for v in own)
            template += (
                f"{' and' * side}{self.rng.choice(['', '[@inline never]']) * side} turn{side} "
                f"{count.name} {header} : {kind.name} =\nif {count.name} <= 0 then $ "
                f"else turn{1 - side} ({count.name} - 1){' $' * len(other)}\n")
            parts += [self.expr(kind, inner), *self.operands([v.kind for v in other], inner)]
        parts += self.operands([v.kind for v in groups[0]], scope)
        return Code(kind, f"{template}in turn0 {LOOP_TRIPS}{' $' * len(groups[0])})", parts)

    def suspend(self, kind: Type, scope: Scope) -> Optional[Code]:
        """Keeps a value alive in a suspended fiber while its handler runs."""
        if kind.unboxed or not scope.effects or not self.features.effects:
            return None
        kept, number = self.fresh(self.universe.any()), self.fresh(INT)
        inner = scope.captured()
        parts = [
            self.expr(kept.kind, inner),
            self.expr(kind, inner.bind(kept, number)),
            self.expr(INT, inner)
        ]
        template = (f"(try let {kept.name} = $ in let {number.name} = Effect.perform Ask in $\n"
                    "with effect Ask, k -> Effect.Deep.continue k $)")
        return Code(kind, template, parts)

    def accumulate(self, kind: Type, scope: Scope) -> Optional[Code]:
        """A loop whose state is in a reference, which the optimiser may turn into variables."""
        if kind.unboxed or holds_functions(kind):
            return None
        cell, old = self.fresh(ref_of(kind)), self.fresh(kind)
        inner = scope.repeated(LOOP_TRIPS).bind(old)
        step = self.expr(kind, inner.bind(cell) if self.chance(0.3) else inner)
        template = (f"(let {cell.name} = ref $ in for _ = 1 to {LOOP_TRIPS} do\n"
                    f"let {old.name} = !{cell.name} in {cell.name} := $ done; !{cell.name})")
        return Code(kind, template, [self.expr(kind, scope), step])

    def handle(self, kind: Type, scope: Scope) -> Code:
        number, real, text = self.fresh(INT), self.fresh(FLOAT), self.fresh(STRING)
        body = [self.expr(BOOL, scope), self.exception(scope), self.expr(kind, scope)]
        handlers = [self.expr(kind, scope.bind(number)), self.leaf(kind, scope.bind(real, text))]
        return Code(
            kind, f"(try (if $ then raise $); $\nwith Small {number.name} -> $\n"
            f"| Large ({real.name}, {text.name}) -> $)", body + handlers)

    def exception(self, scope: Scope) -> Code:
        if self.chance(0.5):
            return Code(None, "(Small $)", [self.expr(INT, scope)])
        return Code(None, "(Large ($, $))", self.operands([FLOAT, STRING], scope))

    def throw(self, kind: Type, scope: Scope) -> Optional[Code]:
        if not scope.effects:
            return None
        return Code(kind, "(if $ land 7 = 3 then raise $)",
                    [self.expr(INT, scope), self.exception(scope)])

    def collect(self, kind: Type, scope: Scope) -> Optional[Code]:
        if not scope.effects:
            return None
        return Code(kind, self.rng.choice(["(collect Gc.minor)", "(collect Gc.full_major)"]))

    def alias(self, kind: Type, scope: Scope) -> Optional[Code]:
        """Physical equality is well defined on mutable values."""
        first = self.pick(scope, lambda other: isinstance(other, Data) and bool(other.mutable))
        if not first or not scope.effects:
            return None
        return Code(kind, f"(show (if $ == {first.name} then 1 else 0))",
                    [self.expr(first.kind, scope)])

    def observe(self, kind: Type, scope: Scope) -> Optional[Code]:
        seen = self.pick(scope, lambda other: other in self.universe.types)
        if not seen or not scope.effects:
            return None
        return Code(kind, f"(show ({self.universe.digester(seen.kind)} 6 {seen.name}))")

    def store(self, kind: Type, scope: Scope) -> Optional[Code]:
        target = self.pick(scope,
                           lambda other: not is_inert(other) and not isinstance(other, Function))
        if target and isinstance(target.kind, Array):
            template = f"(let a = {target.name} in let i = index $ a in a.(i) <- $)"
            return Code(kind, template,
                        [self.expr(INT, scope),
                         self.expr(target.kind.element, scope)])
        if not target or not isinstance(target.kind, Data) or not target.kind.mutable:
            return None
        shape, position = target.kind.shapes[0], self.rng.choice(sorted(target.kind.mutable))
        value = self.expr(target.kind.parts(shape)[position], scope)
        return Code(kind, f"(let x = $ in {target.name}.{shape.labels[position]} <- x)", [value])

    def for_loop(self, kind: Type, scope: Scope) -> Code:
        index = self.fresh(INT)
        bounds = self.rng.choice(
            [f"0 to $ land {LOOP_TRIPS - 1}", f"$ land {LOOP_TRIPS - 1} downto 1"])
        parts = [self.expr(INT, scope), self.expr(UNIT, scope.repeated(LOOP_TRIPS).bind(index))]
        return Code(kind, f"(for {index.name} = {bounds} do\n$ done)", parts)

    def while_loop(self, kind: Type, scope: Scope) -> Code:
        inner = scope.repeated(LOOP_TRIPS)
        template = f"(let fuel = ref {LOOP_TRIPS} in while !fuel > 0 && $ do decr fuel;\n$ done)"
        return Code(kind, template, [self.expr(BOOL, inner), self.expr(UNIT, inner)])

    def iterate(self, kind: Type, scope: Scope) -> Code:
        element = self.universe.data()
        module, items = self.collection(element, scope)
        step = self.closure(Function((element, ), UNIT, False), scope.captured())
        return Code(kind, f"({module}.iter $ $)", [step, items])
