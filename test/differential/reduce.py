"""Shrinks a program for as long as it keeps its fault."""

from collections.abc import Callable, Iterator


def statement_end(lines: list[str], start: int) -> int | None:
    """The line after the one that closes all the braces that `start` opens."""
    depth = 0
    for index in range(start, len(lines)):
        depth += lines[index].count("{") - lines[index].count("}")
        if depth <= 0:
            return index + 1 if depth == 0 else None
    return None


def smaller_versions(lines: list[str], start: int) -> Iterator[list[str]]:
    end = statement_end(lines, start)
    if end is None or lines[start].startswith(("pub fn run", "type T")):
        return
    yield lines[:start] + lines[end:]
    if end - start > 2:
        yield lines[:start] + lines[start + 1 : end - 1] + lines[end:]


def reduce(program: str, is_faulty: Callable[[str], bool]) -> str:
    """Tries to drop each statement and item, or to keep only what it encloses; last first, as uses follow names."""
    lines, size_before = program.splitlines(), None
    while len(lines) != size_before:
        size_before = len(lines)
        for start in reversed(range(len(lines))):
            lines = next((fewer for fewer in smaller_versions(lines, start) if is_faulty("\n".join(fewer))), lines)
    return "\n".join(lines)
