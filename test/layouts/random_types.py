"""Seeded random types that stress layout: niches, empty and uninhabited parts, every `repr`, explicit discriminants."""

import random
from collections.abc import Callable
from dataclasses import dataclass

MOST_WEIGHT = 40


@dataclass(frozen=True)
class Type:
    name: str
    value: Callable[[], str | None]  # a random one, or None if this try would need an address or cannot exist
    weight: int = 1
    is_aligned: bool = False  # holds a `repr(align)`, which no packed type may


LEAVES = {
    **{sign + bits: f"0x55 as {sign}{bits}" for sign in "ui" for bits in ("8", "16", "32", "64", "128")},
    "f32": "1.5f32",
    "f64": "-2.5f64",
    "bool": "true",
    "char": "'x'",
    "()": "()",
    "[u64; 0]": "[0u64; 0]",
    "core::cmp::Ordering": "core::cmp::Ordering::Less",
    "core::marker::PhantomData<u32>": "core::marker::PhantomData",
    "core::num::NonZero<u8>": "core::num::NonZero::<u8>::MAX",
    "core::num::NonZero<i32>": "core::num::NonZero::<i32>::MIN",
    "core::ptr::NonNull<u16>": "core::ptr::NonNull::<u16>::dangling()",
    "core::time::Duration": "core::time::Duration::new(1, 2)",
    "core::convert::Infallible": None,
    "&'static u8": None,
    "&'static str": None,
    "&'static dyn Send": None,
    "*const [u8]": None,
    "fn()": None,
}
COMMON_LEAVES = ["u8", "u8", "u16", "u32", "bool", "bool", "()", "char"]
INTEGER_RANGES = {
    "u8": (0, 255),
    "i8": (-128, 127),
    "u16": (0, 2**16 - 1),
    "i32": (-(2**31), 2**31 - 1),
    "u64": (0, 2**64 - 1),
    "i128": (-(2**127), 2**127 - 1),
}


def filled(template: str, parts: list[Type]) -> str | None:
    values = [part.value() for part in parts]
    return None if None in values else template.replace("@", "".join(f"{value}, " for value in values))


def spelled(parts: list[Type]) -> str:
    return "".join(f"{part.name}, " for part in parts)


class Types:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.declarations: list[str] = []
        self.declared: list[Type] = []

    def compound(self, name: str, parts: list[Type], value: Callable[[], str | None], is_aligned: bool = False) -> Type:
        is_aligned |= any(part.is_aligned for part in parts)
        return Type(name, value, 1 + sum(part.weight for part in parts), is_aligned)

    def wrapped(self) -> Type:
        first, second, length = self.field(), self.field(), self.random.choice([0, 1, 2, 3, 5])
        option, result = f"Option<{first.name}>", f"Result<{first.name}, {second.name}>"
        either = [("Ok(@)", [first]), ("Err(@)", [second])]
        name, parts, forms = self.random.choice(
            [
                (option, [first], [("Some(@)", [first]), ("None", [])]),
                (f"Option<{option}>", [first], [("Some(Some(@))", [first]), ("Some(None)", []), ("None", [])]),
                (result, [first, second], either),
                (f"({spelled([first, second])})", [first, second], [("(@)", [first, second])]),
                (f"[{first.name}; {length}]", [first] * max(length, 1), [("[@]", [first] * length)]),
                (f"core::mem::MaybeUninit<{first.name}>", [first], [("core::mem::MaybeUninit::new(@)", [first])]),
            ]
        )
        return self.compound(name, parts, lambda: filled(*self.random.choice(forms)))

    def field(self) -> Type:
        roll = self.random.random()
        if roll < 0.3 and self.declared:
            chosen = self.random.choice(self.declared[-30:])
        elif roll > 0.85:
            chosen = self.wrapped()
        else:
            name = self.random.choice(COMMON_LEAVES if roll < 0.55 else list(LEAVES))
            chosen = Type(name, lambda: LEAVES[name])
        return chosen if chosen.weight <= MOST_WEIGHT else self.field()

    def fields(self, least: int, most: int) -> list[Type]:
        return [self.field() for _ in range(self.random.randint(least, most))]

    def representation(self, fields: list[Type], *more: str) -> str:
        choices = ["", "", "", "", "C", f"align({self.random.choice([1, 2, 8, 32])})", *more]
        if not more and not any(field.is_aligned for field in fields):
            choices.append(self.random.choice(["packed", "packed(2)", "packed(4)", "C, packed(2)"]))
        return self.random.choice(choices)

    def discriminants(self, representation: str, count: int) -> list[str]:
        default = INTEGER_RANGES["i32"] if representation == "C" else (-(2**63), 2**63 - 1)
        low, high = INTEGER_RANGES.get(representation.removeprefix("C, "), default)
        near = [edge + step for edge in (0, 127, 255, -128, 2**16, low, high) for step in range(-2, 3)]
        values = self.random.sample(sorted({value for value in near if low <= value <= high}), count)
        return [f" = {value}" for value in values]

    def enum(self, name: str) -> tuple[str, str, list[Type], Callable[[], str | None]]:
        most = self.random.choice([0, 1, 1, 2, 4])
        variants = [self.fields(0, most) for _ in range(self.random.randint(1, 5))]
        integer = self.random.choice(list(INTEGER_RANGES))
        representation = self.representation([], "", "", integer, f"C, {integer}" if any(variants) else integer)
        endings = [""] * len(variants)
        if (integer in representation or not any(variants)) and self.random.random() < 0.6:
            endings = self.discriminants(representation, len(variants))
        elif self.random.random() < 0.05 and integer not in representation:
            variants += [[]] * self.random.choice([250, 252, 254, 256])
            endings = [""] * len(variants)
        forms = [(f"V{index}(@)" if fields else f"V{index}", fields) for index, fields in enumerate(variants)]
        body = ", ".join(
            form.replace("@", spelled(fields)) + ending for (form, fields), ending in zip(forms, endings, strict=True)
        )

        def value() -> str | None:
            form, fields = self.random.choice(forms[:5] + forms[-1:])
            return filled(f"{name}::{form}", fields)

        return representation, f"enum {name} {{ {body} }}", [field for fields in variants for field in fields], value

    def declare(self) -> Type:
        name, roll = f"T{len(self.declared)}", self.random.random()
        if roll < 0.55:
            representation, definition, fields, value = self.enum(name)
        elif roll < 0.93:
            fields = self.fields(0, 6)
            representation, definition = self.representation(fields), f"struct {name}({spelled(fields)});"
            value = lambda: filled(f"{name}(@)", fields)  # noqa: E731
        else:
            fields = self.fields(1, 3)
            members = "".join(f"m{index}: {field.name}, " for index, field in enumerate(fields))
            representation, definition = self.representation(fields), f"union {name} {{ {members} }}"
            value = lambda: filled(f"{name} {{ m0: @ }}", fields[:1])  # noqa: E731
        attribute = f"#[repr({representation})] " if representation else ""
        self.declarations.append(f"#[derive(Copy)] {attribute}{definition}")
        self.declarations.append(f"impl Clone for {name} {{ fn clone(&self) -> Self {{ *self }} }}")
        self.declared.append(self.compound(name, fields, value, "align" in representation))
        return self.declared[-1]
