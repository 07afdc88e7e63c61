"""The types of generated programs, and their code as a tree that a reducer can cut."""
from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Iterator, Sequence, Union


@dataclass(frozen=True)
class Scalar:
    name: str
    literals: tuple[str, ...]
    unboxed: bool = False


@dataclass(frozen=True)
class Shape:
    """One way to build or to match a value. Each `$` of the template stands for a part."""
    template: str
    parts: tuple[Type | None, ...] = ()  # None is the enclosing type itself.
    labels: tuple[str, ...] = ()  # Of a record.


@dataclass(frozen=True)
class Data:
    """A tuple, record, variant, list, option or reference. Its first shape is not recursive."""
    name: str
    shapes: tuple[Shape, ...]
    unboxed: bool = False
    mutable: frozenset[int] = frozenset()  # Positions of fields.

    def parts(self, shape: Shape) -> list[Type]:
        return [part or self for part in shape.parts]


@dataclass(frozen=True)
class Array:
    """Arrays are never empty, so any integer can be made into an index."""
    element: Type
    unboxed = False

    @property
    def name(self) -> str:
        return f"({self.element.name}) array"


@dataclass(frozen=True)
class Function:
    """A pure function neither raises, prints nor touches state that others can see."""
    parameters: tuple[Type, ...]
    result: Type
    pure: bool
    unboxed = False

    @property
    def name(self) -> str:
        # Without the inner parentheses, `@ local` would make it another type.
        arrows = "".join(f"({parameter.name} -> " for parameter in self.parameters)
        return arrows + self.result.name + ")" * len(self.parameters)


Type = Union[Scalar, Data, Array, Function]

INT = Scalar("int",
             ("0", "1", "2", "3", "7", "(-1)", "(-13)", "100", "65537", "max_int", "min_int"))
BOOL = Scalar("bool", ("false", "true"))
UNIT = Scalar("unit", ("()", ))
FLOAT = Scalar("float", ("0.0", "1.0", "0.5", "(-2.25)", "3.1", "1e10", "(-0.0)", "1e-3"))
INT64 = Scalar("int64", ("0L", "1L", "(-5L)", "0x7fffffffffffffffL", "0x9e3779b97f4a7c15L"))
INT32 = Scalar("int32", ("0l", "3l", "(-1l)", "0x7fffffffl"))
STRING = Scalar("string", ('""', '"ox"', '"a longer string"'))
FLOAT_U = Scalar("float#", ("#0.0", "#1.5", "(-#2.0)", "#1e6"), unboxed=True)
INT64_U = Scalar("int64#", ("#0L", "#9L", "(-#3L)", "#4611686018427387904L"), unboxed=True)


def tuple_of(parts: Sequence[Type], unboxed: bool = False) -> Data:
    mark = "#" * unboxed
    name = f"{mark}({' * '.join(part.name for part in parts)})"
    return Data(name, (Shape(f"{mark}({', '.join('$' * len(parts))})", tuple(parts)), ), unboxed)


def list_of(element: Type) -> Data:
    return Data(f"({element.name}) list", (Shape("[]"), Shape("($ :: $)", (element, None))))


def option_of(element: Type) -> Data:
    return Data(f"({element.name}) option", (Shape("None"), Shape("(Some $)", (element, ))))


def ref_of(element: Type) -> Data:
    shape = Shape("{ contents = $ }", (element, ), ("contents", ))
    return Data(f"({element.name}) ref", (shape, ), mutable=frozenset({0}))


def components(kind: Type) -> Iterator[Type]:
    """The type, and the types of all that its values hold."""
    yield kind
    if isinstance(kind, Array):
        yield from components(kind.element)
    if isinstance(kind, Data):
        for part in (part for shape in kind.shapes for part in shape.parts if part):
            yield from components(part)


def holds_functions(kind: Type) -> bool:
    return any(isinstance(part, Function) for part in components(kind))


def is_inert(kind: Type) -> bool:
    """Whether nothing that is done with a value can have an effect or observe one."""
    return all(
        isinstance(part, Scalar) or (isinstance(part, Data) and not part.mutable) or (
            isinstance(part, Function) and part.pure) for part in components(kind))


def is_comparable(kind: Type) -> bool:
    return not holds_functions(kind) and not any(part.unboxed for part in components(kind))


def simplest(kind: Type) -> str:
    """The text of a small value."""
    if isinstance(kind, Scalar):
        return kind.literals[0]
    if isinstance(kind, Array):
        return f"[| {simplest(kind.element)} |]"
    if isinstance(kind, Function):
        parameters = " ".join(f"(_ : {parameter.name})" for parameter in kind.parameters)
        return f"(fun {parameters} -> {simplest(kind.result)})"
    shape = kind.shapes[0]
    return fill(shape.template, [simplest(part) for part in kind.parts(shape)])


def fill(template: str, parts: Sequence[str]) -> str:
    pieces = template.split("$")
    return "".join(piece + part for piece, part in zip(pieces, [*parts, ""], strict=True))


@dataclass
class Code:
    """An expression, or (with no type) a definition or a whole program."""
    kind: Type | None
    template: str
    parts: list[Code] = field(default_factory=list)

    def __str__(self) -> str:
        return fill(self.template, [str(part) for part in self.parts])


@dataclass(frozen=True)
class Features:
    """One use of any of these changes how a whole executable is compiled, so many go without."""
    threads: bool
    effects: bool
    marshal: bool
    formats: bool
    jit: bool


@dataclass(frozen=True)
class Variable:
    name: str
    kind: Type
    local: bool = False  # It may be in a region.
    assignable: bool = False  # It is bound by `let mutable`.


@dataclass(frozen=True)
class Definition:
    """A top-level function. `cost` estimates the work of one call."""
    name: str
    kind: Function
    cost: int
    takes_locals: bool = False
    returns_local: bool = False


@dataclass(frozen=True)
class Scope:
    variables: tuple[Variable, ...] = ()
    depth: int = 0  # How many more levels of expression may follow.
    repeats: int = 1  # About how often this code runs in one call of its definition.
    effects: bool = True  # It may raise, print and call impure definitions.

    def deeper(self) -> Scope:
        return replace(self, depth=self.depth - 1)

    def bind(self, *variables: Variable) -> Scope:
        return replace(self, variables=self.variables + variables)

    def repeated(self, times: int) -> Scope:
        return replace(self, repeats=self.repeats * times)

    def sealed(self) -> Scope:
        """For code that gives the same answer whenever it runs."""
        kept = tuple(v for v in self.variables if is_inert(v.kind) and not v.assignable)
        return replace(self, variables=kept, effects=False)

    def captured(self, keeps_locals: bool = False) -> Scope:
        """For the body of a closure."""
        kept = tuple(v for v in self.variables
                     if not v.assignable and (keeps_locals or not v.local))
        return replace(self, variables=kept)

    def forked(self) -> Scope:
        """For code that runs on another thread."""
        inner = self.sealed().captured()
        kept = tuple(v for v in inner.variables if not holds_functions(v.kind))
        return replace(inner, variables=kept)
