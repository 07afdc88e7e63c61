"""Cuts a failing program down while it keeps failing in the same way."""
from typing import Callable, Iterator

from model import Code, simplest


def descendants(code: Code) -> Iterator[Code]:
    for part in code.parts:
        yield part
        yield from descendants(part)


def replacements(code: Code) -> list[Code]:
    """Shorter expressions of the same type, the shortest first."""
    if code.kind is None:
        return []
    inner = [part for part in descendants(code) if part.kind == code.kind and part.parts]
    found = [Code(code.kind, simplest(code.kind)), *inner[:4]]
    return sorted((c for c in found if len(str(c)) < len(str(code))), key=lambda c: len(str(c)))


def try_replacing(parent: Code, position: int, candidates: list[Code],
                  fails: Callable[[], bool]) -> bool:
    original = parent.parts[position]
    for parent.parts[position] in candidates:
        if fails():
            return True
    parent.parts[position] = original
    return False


def shrink_parts(code: Code, fails: Callable[[], bool]) -> None:
    for position in range(len(code.parts)):
        while try_replacing(code, position, replacements(code.parts[position]), fails):
            pass
        shrink_parts(code.parts[position], fails)


def drop_parts(code: Code, fails: Callable[[], bool]) -> None:
    for position in reversed(range(len(code.parts))):
        if str(code.parts[position]):
            try_replacing(code, position, [Code(None, "")], fails)


def shrink(program: Code, fails: Callable[[], bool]) -> None:
    """Changes `program`, a list of modules, in place. `fails` tests it as it stands."""
    length = None
    while length != len(str(program)):
        length = len(str(program))
        drop_parts(program, fails)
        for module in program.parts:
            drop_parts(module, fails)
        shrink_parts(program, fails)
