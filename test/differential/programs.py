"""Whole random programs: the text of a module with `pub fn run(lane: u32, log: &Log)`."""

from expressions import Function, Place
from shapes import Shape
from statements import Statements


class Program(Statements):
    def define(self, header: str, parameters: list[Place], result: Shape, statements: int) -> None:
        self.variables, self.result, self.budget = [], result, statements
        inlining = self.random.choice(["", "", "#[inline(never)] ", "#[inline(always)] "])
        body = self.block(parameters, statements, tail=result)
        self.items += [f"{inlining}{header} -> {result} {{", *body, "}"]
        self.variables, self.result = [], None

    def parameters(self, least: int) -> tuple[list[Place], str]:
        places = [Place(self.fresh("a"), shape) for shape in self.fields(least, 3)]
        return places, ", ".join(f"mut {place.text}: {place.shape}" for place in places)

    def add_pure_function(self) -> None:
        """It is called at run time, and at compile time for a constant or static."""
        self.is_const = True
        name, result, (places, declared) = self.fresh("pure"), self.shape(), self.parameters(1)
        self.define(f"const fn {name}({declared})", places, result, 4)
        self.pure_functions.append(Function(name, tuple(place.shape for place in places), result))
        value = f"{name}({', '.join(self.construct(place.shape, 0) for place in places)})"
        constant = Place(self.fresh("K"), result, is_mutable=False)
        self.items.append(f"{self.random.choice(['const', 'static'])} {constant.text}: {result} = {value};")
        self.constants.append(constant)
        self.is_const = False

    def add_procedure(self) -> None:
        name, first, result, (places, declared) = self.fresh("f"), self.shape(), self.shape(), self.parameters(0)
        header = f"fn {name}(log: &Log, first_place: &mut {first}, {declared})"
        self.define(header, [Place("(*first_place)", first), *places], result, 4)
        self.procedures.append(Function(name, (first, *(place.shape for place in places)), result))

    def add_entry(self) -> None:
        self.budget = self.random.choice([2, 4, 6, 10])
        lines = [self.bind(shape, f"{shape}::input(lane, {self.random.getrandbits(24)})") for shape in self.scalars]
        lines += [self.bind(shape, self.construct(shape, 0)) for shape in self.shapes[-2:]]
        while self.budget > 0:
            lines += self.statement()
        lines += [f"{place.text}.note(log);" for place in self.variables + self.constants]
        self.items += ["pub fn run(lane: u32, log: &Log) {", *lines, "}"]


def random_program(seed: int) -> str:
    program = Program(seed)
    for _ in range(program.random.randint(1, 4)):
        program.add_shape()
    if program.chance(0.35):
        program.add_pure_function()
    if program.chance(0.4):
        program.add_procedure()
    program.add_entry()
    return "\n".join(program.items)
