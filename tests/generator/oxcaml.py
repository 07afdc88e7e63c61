"""OxCaml's forms: regions, `let mutable` and fork/join, and their translation to plain OCaml."""
import random
import re
from typing import Optional

from expressions import LOOP_TRIPS
from model import (BOOL, INT, UNIT, Code, Data, Definition, Features, Function, Scope, Type,
                   Variable, holds_functions, is_inert)
from operations import GLOBALIZERS
from traversals import TraversalGenerator
from universe import Universe

STAND_INS = """\
module Float_u = struct include Float let of_float x = x let to_float x = x end
module Int64_u = struct include Int64 let of_int64 x = x let to_int64 x = x end
module Jtrt = struct let this_is_the_right_time f = f end
module Toy = struct let fork_join2 f g = let a = f () in let b = g () in (a, b) end
"""

# `let mutable` variables, and no others, are named m1, m2 and so on.
ERASURES = [
    (r"stack_ |exclave_ | @ local|#", ""),
    (r"\b(m\d+)\b", r"(!\1)"),
    (r"let mutable \(!(m\d+)\) =", r"let \1 = ref"),
    (r"\(!(m\d+)\) <-", r"\1 :="),
]


def erase(program: str) -> str:
    """A program in plain OCaml that prints the same."""
    for pattern, replacement in ERASURES:
        program = re.sub(pattern, replacement, program)
    return STAND_INS + program


class OxGenerator(TraversalGenerator):
    """Local values are made by `local`, and never reach the rules that need global ones."""

    def __init__(self, rng: random.Random, universe: Universe, features: Features) -> None:
        super().__init__(rng, universe, features)
        shared = [self.let_local, self.use_local, self.use_local, self.let_mutable]
        self.rules += [
            *shared, self.let_local, self.use_local, self.local_closure, self.fork,
            self.call_with_locals, self.call_with_locals
        ]
        self.statements += [*shared, self.assign, self.assign]

    def local(self, kind: Type, scope: Scope) -> Code:
        """An expression whose value may be in the current region. It has no effects."""
        scope = scope.sealed().deeper()
        names = [v.name for v in scope.variables if v.local and v.kind == kind]
        if names and self.chance(0.4):
            return Code(kind, self.rng.choice(names))
        if scope.depth < 0:
            return self.leaf(kind, scope)
        callee = self.callee(scope, lambda d: d.returns_local and d.kind.result == kind)
        if callee and self.chance(0.7):
            return self.local_call(callee, scope)
        if self.chance(0.2):
            branches = [self.local(kind, scope), self.local(kind, scope)]
            return Code(kind, "(if $ then $ else $)", [self.expr(BOOL, scope), *branches])
        return self.local_block(kind, scope) if isinstance(kind, Data) else self.expr(kind, scope)

    def local_block(self, kind: Data, scope: Scope) -> Code:
        shape = self.rng.choice(kind.shapes)
        parts = [
            self.expr(part, scope) if position in kind.mutable else self.local(part, scope)
            for position, part in enumerate(kind.parts(shape))
        ]
        written = parts and not kind.unboxed and self.chance(0.8)
        return Code(kind, f"(stack_ {shape.template})" if written else shape.template, parts)

    def local_call(self, callee: Definition, scope: Scope) -> Code:
        """The `let` keeps the call out of tail position, so that the region outlives it."""
        make = self.local if callee.takes_locals else self.expr
        arguments = [make(parameter, scope.sealed()) for parameter in callee.kind.parameters]
        template = f"(let r = {callee.name}{' $' * len(arguments)} in r)"
        return Code(callee.kind.result, template, arguments)

    def call_with_locals(self, kind: Type, scope: Scope) -> Optional[Code]:
        callee = self.callee(
            scope, lambda d: d.takes_locals and not d.returns_local and d.kind.result == kind)
        return self.local_call(callee, scope) if callee else None

    def let_local(self, kind: Type, scope: Scope) -> Optional[Code]:
        variable = self.fresh(self.universe.any(), local=True)
        if not isinstance(variable.kind, Data):
            return None
        body = self.cases(kind,
                          Code(variable.kind, variable.name),
                          scope.bind(variable),
                          local=True)
        return Code(kind, f"(let {variable.name} = $ in\n$)",
                    [self.local(variable.kind, scope), body])

    def use_local(self, kind: Type, scope: Scope) -> Optional[Code]:
        found = [
            v for v in scope.variables
            if v.local and (isinstance(v.kind, Data) or v.kind in GLOBALIZERS)
        ]
        if not found:
            return None
        source = self.rng.choice(found[-4:])
        value = Code(source.kind, source.name)
        if isinstance(source.kind, Data):
            return self.cases(kind, value, scope, local=True)
        copy = self.fresh(source.kind)
        template = f"(let {copy.name} = {GLOBALIZERS[source.kind]} in\n$)"
        return Code(kind, template, [value, self.expr(kind, scope.bind(copy))])

    def local_closure(self, kind: Type, scope: Scope) -> Code:
        function = Function((self.universe.any(), ), kind, False)
        closure = self.function(function, scope.captured(keeps_locals=True))
        argument = self.expr(function.parameters[0], scope)
        template = f"(let f = stack_ {closure.template} in let r = f $ in r)"
        return Code(kind, template, [*closure.parts, argument])

    def let_mutable(self, kind: Type, scope: Scope) -> Optional[Code]:
        variable = Variable(f"m{next(self.numbers)}", self.universe.any(), assignable=True)
        if holds_functions(variable.kind):
            return None
        inner = scope.bind(variable)
        parts = [
            self.expr(variable.kind, scope),
            self.expr(variable.kind, inner.repeated(LOOP_TRIPS)),
            self.expr(kind, inner)
        ]
        template = (f"(let mutable {variable.name} = ($) in\n"
                    f"for _ = 1 to {LOOP_TRIPS} do {variable.name} <- $ done;\n$)")
        return Code(kind, template, parts)

    def assign(self, kind: Type, scope: Scope) -> Optional[Code]:
        found = [variable for variable in scope.variables if variable.assignable]
        if not found:
            return None
        target = self.rng.choice(found)
        return Code(UNIT, f"({target.name} <- $)", [self.expr(target.kind, scope)])

    def fork(self, kind: Type, scope: Scope) -> Optional[Code]:
        left, right = self.fresh(self.universe.data()), self.fresh(self.universe.data())
        if not self.features.threads or not is_inert(left.kind) or not is_inert(right.kind):
            return None
        parts = [self.expr(left.kind, scope.forked()), self.expr(right.kind, scope.forked())]
        second = "$"
        if scope.effects and self.chance(0.2):
            second = "let x = $ in if $ land 3 = 0 then raise (Small 5) else x"
            parts.append(self.expr(INT, scope.forked()))
        results = ", ".join(f"({v.name} : {v.kind.name})" for v in (left, right))
        template = (f"(let ({results}) = Toy.fork_join2\n(fun () -> $)\n"
                    f"(fun () -> {second}) in\n$)")
        return Code(kind, template, [*parts, self.expr(kind, scope.bind(left, right))])
