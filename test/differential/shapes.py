"""The types of generated programs. All of them are `Copy`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    kind: str  # int, float, bool, char, tuple, array, option, result, struct or enum
    name: str  # as Rust spells it
    parts: tuple["Shape", ...] = ()  # the fields, the element, or each variant's fields as a tuple
    length: int = 0  # of an array; the bits of a number
    is_packed: bool = False

    def __str__(self) -> str:
        return self.name

    @property
    def is_signed(self) -> bool:
        return self.kind == "int" and self.name[0] == "i"

    @property
    def is_scalar(self) -> bool:
        return self.kind in ("int", "float", "bool", "char")

    @property
    def weight(self) -> int:
        """About how many scalars a value holds."""
        inner = sum(part.weight for part in self.parts)
        return inner * self.length if self.kind == "array" else max(inner, 1)


def integer(name: str) -> Shape:
    return Shape("int", name, length=64 if name.endswith("size") else int(name[1:]))


def tuple_of(*parts: Shape) -> Shape:
    return Shape("tuple", "(" + "".join(f"{part}, " for part in parts).rstrip() + ")", parts)


def array_of(element: Shape, length: int) -> Shape:
    return Shape("array", f"[{element}; {length}]", (element,), length)


def option_of(value: Shape) -> Shape:
    return Shape("option", f"Option<{value}>", (tuple_of(), tuple_of(value)))


def result_of(value: Shape, error: Shape) -> Shape:
    return Shape("result", f"Result<{value}, {error}>", (tuple_of(value), tuple_of(error)))


def variant_names(shape: Shape) -> list[str]:
    if shape.kind == "enum":
        return [f"{shape}::V{index}" for index in range(len(shape.parts))]
    return ["None", "Some"] if shape.kind == "option" else ["Ok", "Err"]


def with_fields(variant: str, fields: list[str]) -> str:
    return f"{variant}({', '.join(fields)})" if fields else variant


INTEGERS = [integer(sign + width) for sign in "ui" for width in ("8", "16", "32", "64", "128", "size")]
FLOATS = [Shape("float", f"f{bits}", length=bits) for bits in (16, 32, 64)]
BOOL, CHAR = Shape("bool", "bool"), Shape("char", "char")
U8, I8, U32, I32, USIZE = (integer(name) for name in ("u8", "i8", "u32", "i32", "usize"))
SCALARS = [*INTEGERS, *FLOATS, BOOL, CHAR]
