"""Random types, places and expressions. An expression changes nothing, so any of them may stand anywhere."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import shapes
from operations import OPERATIONS, Operation
from shapes import BOOL, U8, USIZE, Shape, variant_names, with_fields

PRODUCERS: dict[Shape, list[Operation]] = defaultdict(list)
for known in OPERATIONS:
    PRODUCERS[known.result].append(known)
COMPOUND_RESULTS = [shape for shape in PRODUCERS if not shape.is_scalar]
MOST_WEIGHT = 14


@dataclass(frozen=True)
class Place:
    text: str
    shape: Shape
    is_mutable: bool = True
    is_packed: bool = False  # so it cannot be borrowed

    def read(self) -> str:
        return f"({{ {self.text} }})" if self.is_packed else self.text


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[Shape, ...]
    result: Shape


class Expressions:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.items: list[str] = []
        self.names = 0
        self.variables: list[Place] = []
        self.constants: list[Place] = []
        self.pure_functions: list[Function] = []
        self.is_const = False  # whether the code being written must be able to run at compile time
        # A few types that meet often find more than many that seldom do.
        self.scalars = self.random.sample(shapes.INTEGERS, 3) + self.random.sample(shapes.SCALARS, 2)
        self.shapes = [*self.scalars, self.random.choice(COMPOUND_RESULTS)]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def shape(self) -> Shape:
        return self.random.choice(self.scalars if self.chance(0.4) else self.shapes)

    def integer_shape(self) -> Shape:
        return self.random.choice([shape for shape in self.scalars if shape.kind == "int"])

    def fields(self, least: int, most: int) -> tuple[Shape, ...]:
        while True:
            fields = tuple(self.shape() for _ in range(self.random.randint(least, most)))
            if sum(field.weight for field in fields) <= MOST_WEIGHT:
                return fields

    def add_shape(self) -> None:
        kind = self.random.choice(["tuple", "array", "array", "option", "result", "struct", "struct", "enum", "enum"])
        if kind == "array":
            element = self.fields(1, 1)[0]
            shape = shapes.array_of(element, self.random.randint(1, max(1, min(9, MOST_WEIGHT // element.weight))))
        elif kind == "tuple":
            shape = shapes.tuple_of(*self.fields(0, 4))
        elif kind == "option":
            shape = shapes.option_of(*self.fields(1, 1))
        elif kind == "result":
            shape = shapes.result_of(*self.fields(2, 2))
        else:
            shape = self.declare_struct() if kind == "struct" else self.declare_enum()
        self.shapes.append(shape)

    def declare(self, shape: Shape, representation: str, definition: str, note: str) -> Shape:
        self.items.append(f"#[derive(Clone, Copy)] {representation and f'#[repr({representation})]'} {definition}")
        self.items.append(f"impl Value for {shape} {{ fn note(self, log: &Log) {{ {note} }} }}")
        return shape

    def declare_struct(self) -> Shape:
        name, fields = self.fresh("S"), self.fields(1, 4)
        choices = ["", "", "", "C", f"align({self.random.choice([2, 16, 32])})"]
        if not any("align(" in item for item in self.items):  # a packed type cannot hold an aligned one
            choices += ["packed", "C, packed(2)"]
        representation = self.random.choice(choices)
        shape = Shape("struct", name, fields, is_packed="packed" in representation)
        note = "".join(f"Value::note(self.{index}, log); " for index in range(len(fields)))
        return self.declare(shape, representation, f"struct {with_fields(name, list(map(str, fields)))};", note)

    def declare_enum(self) -> Shape:
        most_fields = self.random.choice([0, 1, 2, 2])
        variants = [self.fields(0, most_fields) for _ in range(self.random.randint(1, 4))]
        shape = Shape("enum", self.fresh("E"), tuple(shapes.tuple_of(*fields) for fields in variants))
        representation = self.random.choice(["", "", "", "C", "u8", "i16", "i64"])
        values = [""] * len(variants)
        if self.chance(0.5) and (representation not in ("", "C") or not any(variants)):
            lowest = 0 if representation == "u8" else -200
            values = [f" = {value}" for value in self.random.sample(range(lowest, 256), len(variants))]
        declared, arms = [], []
        for index, fields in enumerate(variants):
            names = [f"x{field}" for field in range(len(fields))]
            declared.append(with_fields(f"V{index}", list(map(str, fields))) + values[index])
            tag = f"{index}u8" if any(variants) else "self as i32"
            arms.append(f"{with_fields(f'Self::V{index}', names)} => ({tag}, {', '.join(names)}).note(log)")
        definition = f"enum {shape} {{ {', '.join(declared)} }}"
        return self.declare(shape, representation, definition, f"match self {{ {', '.join(arms)} }}")

    def parts_of(self, place: Place) -> Iterator[Place]:
        """The place and those inside it. An index is left as `@length@`, for `settled` to choose."""
        yield place
        shape = place.shape
        is_packed = place.is_packed or shape.is_packed
        if shape.kind in ("tuple", "struct"):
            for index, part in enumerate(shape.parts):
                yield from self.parts_of(Place(f"{place.text}.{index}", part, place.is_mutable, is_packed))
        elif shape.kind == "array":
            element = Place(f"{place.text}[@{shape.length}@]", shape.parts[0], place.is_mutable, is_packed)
            yield from self.parts_of(element)

    def places(self) -> list[Place]:
        return [part for whole in self.variables + self.constants for part in self.parts_of(whole)]

    def index(self, length: int) -> str:
        if self.chance(0.5):
            return str(self.random.randrange(length))
        return f"{self.scalar_variable()} as usize % {length}"

    def scalar_variable(self) -> str:
        names = [variable.text for variable in self.variables if variable.shape.kind == "int"]
        return self.random.choice(names) if names else "5u8"

    def settled(self, place: Place) -> Place:
        pieces = place.text.split("@")
        pieces[1::2] = [self.index(int(length)) for length in pieces[1::2]]
        return Place("".join(pieces), place.shape, place.is_mutable, place.is_packed)

    def number(self, shape: Shape) -> int:
        """Near 0, near a power of two, or anywhere."""
        near = self.random.choice([0, 0, 1 << shape.length - 1, 1 << self.random.randrange(shape.length), None])
        bits = self.random.getrandbits(shape.length) if near is None else near + self.random.randint(-2, 3)
        bits %= 1 << shape.length
        return bits - (bits >> shape.length - 1 << shape.length) if shape.is_signed else bits

    def literal(self, shape: Shape) -> str:
        if shape.kind == "int":
            return f"({self.number(shape)}{shape})"
        if shape.kind == "float":
            if self.chance(0.2):
                return f"{shape}::{self.random.choice(['MAX', 'MIN_POSITIVE', 'INFINITY', 'NAN', 'EPSILON'])}"
            return f"({self.random.choice([0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 0.1, 255.5, -3.75, 1e-4])}{shape})"
        return self.random.choice(["true", "false"] if shape == BOOL else ["'a'", "'\\0'", "'é'", "'\\u{10ffff}'"])

    def construct(self, shape: Shape, depth: int) -> str:
        if shape.is_scalar:
            return self.literal(shape)
        if shape.kind == "array":
            if self.chance(0.25):
                return f"[{self.expression(shape.parts[0], depth)}; {shape.length}]"
            depth = min(depth, 3 // shape.length)
            return f"[{', '.join(self.expression(shape.parts[0], depth) for _ in range(shape.length))}]"
        if shape.kind in ("tuple", "struct"):
            fields = "".join(f"{self.expression(part, depth)}, " for part in shape.parts)
            return f"{shape}({fields})" if shape.kind == "struct" else f"({fields})"
        index = self.random.randrange(len(shape.parts))
        name = variant_names(shape)[index]
        if shape.kind != "enum":
            name = f"<{shape}>::{name}"
        return with_fields(name, [self.expression(part, depth) for part in shape.parts[index].parts])

    def leaf(self, shape: Shape) -> str:
        places = self.places()
        matching = [place for place in places if place.shape == shape]
        borrowable = [place for place in matching if not place.is_packed]
        if len(borrowable) > 1 and self.chance(0.04):  # one pointer into either the stack or a static
            first, second = (self.settled(place).text for place in self.random.sample(borrowable, 2))
            return f"(*if {self.scalar_variable()} & 1 == 0 {{ &{first} }} else {{ &{second} }})"
        if matching and self.chance(0.85):
            return self.settled(self.random.choice(matching)).read()
        numbers = [place for place in places if place.shape.kind == "int"]
        if numbers and shape.kind in ("int", "float", "bool") and self.chance(0.7):
            source = self.settled(self.random.choice(numbers)).read()
            return f"({source} & {self.random.choice([1, 2, 5])} != 0)" if shape == BOOL else f"({source} as {shape})"
        return self.construct(shape, 0)

    def operation(self, shape: Shape, depth: int) -> str | None:
        choices = [known for known in PRODUCERS.get(shape, ()) if known.is_const or not self.is_const]
        if not choices:
            return None
        weights = [
            (3 if known.is_operator else 1) * (1 if known.operands[0] in self.scalars else 0.05) for known in choices
        ]
        chosen = self.random.choices(choices, weights)[0]
        return chosen.template.format(*(self.expression(operand, depth) for operand in chosen.operands))

    def patterns(self, shape: Shape) -> list[tuple[str, list[Place]]]:
        """Those of a `match` that leaves nothing out, each with what it binds."""
        if shape.kind == "int":
            low, high = sorted(self.number(shape) for _ in range(2))
            dense = self.random.sample(range(8), 3)
            return [(f"{dense[0]} | {dense[1]}", []), (f"{dense[2]}", []), (f"{low}..={high}", []), ("_", [])]
        arms = []
        for name, variant in zip(variant_names(shape), shape.parts, strict=True):
            bound = [Place(self.fresh("b"), part, is_mutable=False) for part in variant.parts]
            arms.append((with_fields(name, [place.text for place in bound]), bound))
        return arms

    def matchable_shape(self) -> Shape:
        enums = [shape for shape in self.shapes if shape.kind in ("enum", "option", "result")]
        return self.random.choice(enums) if enums and self.chance(0.75) else self.integer_shape()

    def match_expression(self, shape: Shape, depth: int) -> str:
        subject, arms = self.matchable_shape(), []
        value = self.expression(subject, depth)
        for pattern, bound in self.patterns(subject):
            outer, self.variables = self.variables, self.variables + bound
            arms.append(f"{pattern} => {self.expression(shape, max(depth - 1, 0))}")
            self.variables = outer
        return f"(match {value} {{ {', '.join(arms)} }})"

    def expression(self, shape: Shape, depth: int = 2) -> str:
        if depth == 0 or self.chance(0.15):
            return self.leaf(shape)
        roll, depth = self.random.random(), depth - 1
        functions = [function for function in self.pure_functions if function.result == shape]
        if roll < 0.08:
            condition, first, second = (self.expression(part, depth) for part in (BOOL, shape, shape))
            return f"(if {condition} {{ {first} }} else {{ {second} }})"
        if roll < 0.14:
            return self.match_expression(shape, depth)
        if roll < 0.3 and functions:
            function = self.random.choice(functions)
            return f"{function.name}({', '.join(self.expression(part, depth) for part in function.parameters)})"
        return self.operation(shape, depth) or self.construct(shape, depth)

    def small_count(self, limit: int) -> str:
        return f"({self.expression(self.random.choice([U8, USIZE, self.integer_shape()]), 1)} as usize % {limit})"
