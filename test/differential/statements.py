"""Random statements, one to a line. Each ends the borrows that it begins, so any may follow any other."""

from collections.abc import Callable, Sequence

from expressions import Expressions, Function, Place
from shapes import BOOL, USIZE, Shape, array_of

Lines = list[str]


class Statements(Expressions):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.budget = 0  # how many more statements the function may have
        self.loops: list[str] = []
        self.result: Shape | None = None  # of the function that `return` would leave
        self.procedures: list[Function] = []  # these take the log, then their first parameter by `&mut`
        self.is_async = False
        self.may_panic = self.chance(0.15)

    def block(self, bound: Sequence[Place] = (), most: int = 3, tail: Shape | None = None) -> Lines:
        outer, self.variables = self.variables, [*self.variables, *bound]
        lines = [line for _ in range(self.random.randint(1, most)) for line in self.statement()]
        if tail:
            lines.append(self.expression(tail))
        self.variables = outer
        return lines

    def inner_body(self, bound: Sequence[Place], result: Shape, is_async: bool = False) -> Lines:
        """Of a closure or `async` block, which `break` cannot leave."""
        saved = self.loops, self.result, self.is_async
        self.loops, self.result, self.is_async = [], result, is_async
        lines = self.block(bound, tail=result)
        self.loops, self.result, self.is_async = saved
        return lines

    def statement(self) -> Lines:
        self.budget -= 1
        kinds: list[tuple[float, Callable[[], Lines | None]]] = [(5, self.let), (8, self.assign), (1, self.leave)]
        kinds += [(1, self.destructure), (1, self.exchange)]
        if self.budget > 0:
            kinds += [(2, self.branch), (2, self.match), (1.5, self.counted_loop), (0.7, self.through_pointer)]
            kinds += [(1.2, self.aliases), (1, self.match_in_place), (0.6, self.labelled_block)]
        if not self.is_const:
            kinds += [(4, self.observe), (1.5, self.call), (0.7, self.slice_method), (0.6, self.projected_call)]
            kinds += [(3 * self.may_panic, self.risk), (8 * self.is_async, self.pause)]
        if not self.is_const and self.budget > 0:
            kinds += [(1, self.range_loop), (1.5, self.slice_loop), (1.2, self.closure), (1.2, self.destructors)]
            kinds += [(0.4, self.trait_object), (0.25, self.future), (0.1, self.heap)]
            kinds += [(0.5, self.iterator_chain), (0.6, self.generic_code)]
        while True:
            lines = self.random.choices([kind for _, kind in kinds], [weight for weight, _ in kinds])[0]()
            if lines:
                return lines

    def target(self, wanted: Callable[[Place], bool] = lambda place: True) -> Place | None:
        places = [place for place in self.places() if place.is_mutable and wanted(place)]
        return self.settled(self.random.choice(places)) if places else None

    def borrowable(self, kind: str | None = None) -> Place | None:
        return self.target(lambda place: not place.is_packed and kind in (None, place.shape.kind))

    def bind(self, shape: Shape, value: str) -> str:
        variable = Place(self.fresh("v"), shape)
        self.variables = [*self.variables, variable]
        return f"let mut {variable.text}: {shape} = {value};"

    def let(self) -> Lines:
        shape = self.shape()
        return [self.bind(shape, self.expression(shape, 3 if shape.is_scalar else 2))]

    def assign(self) -> Lines | None:
        place = self.target()
        if not place:
            return None
        signs = {"int": "+ - * ^ | & << >>", "float": "+ - * /", "bool": "^ | &"}.get(place.shape.kind)
        sign = self.random.choice(signs.split()) if signs and self.chance(0.5) else ""
        return [f"{place.text} {sign}= {self.expression(place.shape)};"]

    def observe(self) -> Lines:
        return [f"Value::note({self.expression(self.shape())}, log);"]

    def leave(self) -> Lines | None:
        if self.loops and self.chance(0.8):
            jump = f"{self.random.choice(['break', 'continue'])} {self.random.choice(self.loops)}"
        elif self.result:
            jump = f"return {self.expression(self.result, 1)}"
        else:
            return None
        return [f"if {self.expression(BOOL)} {{ {jump}; }}"]

    def branch(self) -> Lines:
        lines = [f"if {self.expression(BOOL)} {{", *self.block()]
        return [*lines, "} else {", *self.block(), "}"] if self.chance(0.5) else [*lines, "}"]

    def match(self) -> Lines:
        subject = self.matchable_shape()
        lines = [f"match ({{ {self.expression(subject)} }}) {{"]
        for pattern, bound in self.patterns(subject):
            if self.chance(0.2):
                lines += [f"{pattern} if {self.expression(BOOL, 1)} => {{", *self.block(bound, 1), "}"]
            lines += [f"{pattern} => {{", *self.block(bound, 2), "}"]
        return [*lines, "}"]

    def loop(self, header: str, bound: Sequence[Place]) -> Lines:
        self.loops = [*self.loops, self.fresh("'l")]
        lines = [f"{self.loops[-1]}: {header}", *self.block(bound), "}"]
        self.loops = self.loops[:-1]
        return lines

    def counted_loop(self) -> Lines:
        counter = Place(self.fresh("n"), self.integer_shape(), is_mutable=False)
        start = f"let mut {counter.text} = {self.small_count(7) if self.chance(0.6) else 4} as {counter.shape};"
        return [start, *self.loop(f"while {counter.text} > 0 {{ {counter.text} -= 1;", [counter])]

    def range_loop(self) -> Lines:
        counter = Place(self.fresh("i"), self.integer_shape(), is_mutable=False)
        start = self.fresh("s")
        end = f"{start}.{self.random.choice(['saturating_add', 'wrapping_add'])}({self.small_count(8)} as _)"
        adapter = self.random.choice(["", "", ".rev()", ".step_by(3)"])
        header = f"for {counter.text} in ({start}{self.random.choice(['..', '..='])}{end}){adapter} {{"
        return [f"let {start} = {self.expression(counter.shape, 1)};", *self.loop(header, [counter])]

    def some_slice(self) -> tuple[str, Shape, Lines]:
        """A mutable slice of a length that is known only at run time, in a copy that nothing else names."""
        arrays = [shape for shape in self.shapes if shape.kind == "array"]
        shape = self.random.choice(arrays) if arrays else array_of(self.integer_shape(), 5)
        name, count = self.fresh("s"), self.small_count(shape.length + 1)
        bounds = self.random.choice([f"..{count}", f"{count}..", ".."])
        lines = [f"let mut {name}_all = {self.expression(shape, 1)}; let {name} = &mut {name}_all[{bounds}];"]
        return name, shape.parts[0], lines

    def slice_loop(self) -> Lines:
        name, shape, lines = self.some_slice()
        x, y, i = self.fresh("x"), self.fresh("y"), self.fresh("i")
        item, other, index = Place(x, shape, False), Place(y, shape, False), Place(i, USIZE, False)
        limit = self.small_count(11)
        stride = f"{i} {self.random.choice(['+ 1', '- 1', '* 2', '^ 1', '+ 0'])}"
        forms = [
            (f"for &{x} in {name}.iter().rev() {{", [item]),
            (f"for ({i}, {x}) in {name}.iter_mut().enumerate() {{", [index, Place(f"(*{x})", shape)]),
            (f"for (&{x}, &{y}) in {name}.iter().zip({name}.iter().skip(1)) {{", [item, other]),
            (f"for {x} in {name}.windows(2) {{", [Place(f"{x}[1]", shape, False), Place(f"{x}[0]", shape, False)]),
            (f"for {x} in {name}.chunks_mut(2) {{", [Place(f"{x}[{x}.len() - 1]", shape)]),
            (f"for {i} in 0..{name}.len() {{", [index, Place(f"{name}[{i}]", shape)]),
            (f"for {i} in 0..{limit} {{ let Some(&{x}) = {name}.get({stride}) else {{ continue }};", [index, item]),
            (f"for {i} in 0..{limit} {{ if {stride} >= {name}.len() {{ break }}", [Place(f"{name}[{stride}]", shape)]),
        ]
        if self.may_panic:
            forms += [(f"for {i} in 0..{limit} {{ let {x} = {name}[{stride}];", [index, item])] * 4
        return [*lines, *self.loop(*self.random.choice(forms)), f"{name}_all.note(log);"]

    def slice_method(self) -> Lines:
        name, shape, lines = self.some_slice()
        at = f"{self.small_count(16)} % {name}.len()"
        action = self.random.choice(
            [
                f"{name}.reverse()",
                f"{name}.swap(0, {at})",
                f"{name}.fill({self.expression(shape, 1)})",
                f"{name}.copy_within({at}.., 0)",
                f"{name}.copy_within(..{at}, 1)",
                f"if let [first, .., last] = {name} {{ core::mem::swap(first, last) }}",
                f"if let [_, rest @ ..] = {name} {{ rest.len().note(log); rest.last().copied().note(log) }}",
            ]
        )
        return [*lines, f"if !{name}.is_empty() {{ {action}; }}", f"{name}_all.note(log);"]

    def risk(self) -> Lines:
        """Panics for some inputs."""
        if self.chance(0.5):
            shape = self.integer_shape()
            quotient = f"{self.expression(shape)} {self.random.choice('/%')} {self.expression(shape)}"
            return [self.bind(shape, quotient)]
        name, shape, lines = self.some_slice()
        at = self.small_count(self.random.randint(2, 6))
        return [*lines, self.random.choice([f"{name}[{at}].note(log);", f"{name}[{at}..].len().note(log);"])]

    def through_pointer(self) -> Lines | None:
        place = self.target()
        if not place:
            return None
        pointer, value = self.fresh("p"), self.expression(place.shape)
        copy = f"let {pointer}_new = {value}; let {pointer} = &raw mut {place.text};"
        size = f"size_of::<{place.shape}>()"
        write = self.random.choice(
            [
                f"{pointer}.write_unaligned({pointer}_new)",
                f"{pointer}.cast::<u8>().copy_from((&raw const {pointer}_new).cast(), {size})",
                f"{pointer}.wrapping_add(3).wrapping_byte_sub(3 * {size}).write_unaligned({pointer}_new)",
            ]
        )
        return [self.bind(place.shape, f"unsafe {{ {copy} let old = {pointer}.read_unaligned(); {write}; old }}")]

    def aliases(self) -> Lines | None:
        """Inside the block two variables are reached only through pointers, which may be equal."""
        whole = [variable for variable in self.variables if variable.is_mutable and variable.text.isalnum()]
        if not whole:
            return None
        first, name, outer = self.random.choice(whole), self.fresh("p"), self.variables
        start = (
            f"unsafe {{ let mut {name}_other = {self.expression(first.shape, 1)}; "
            f"let {name}_same = {self.expression(BOOL, 1)}; let {name} = &raw mut {first.text}; "
            f"let mut {name}b = if {name}_same {{ {name} }} else {{ &raw mut {name}_other }};"
        )
        pointees = [Place(f"(*{pointer})", first.shape) for pointer in (name, f"{name}b")]
        self.variables = [variable for variable in outer if variable != first]
        body = [*self.block(pointees * 3), f"{name}b = {name};", *self.block(pointees * 3, 1)]
        self.variables = outer
        return [start, *body, "}"]

    def match_in_place(self) -> Lines | None:
        """Changes an enum's fields where they lie."""
        whole = [variable for variable in self.variables if variable.is_mutable and variable.text.isalnum()]
        enums = [variable for variable in whole if variable.shape.kind in ("enum", "option", "result")]
        if not enums:
            return None
        subject, outer = self.random.choice(enums), self.variables
        self.variables = [variable for variable in outer if variable != subject]
        lines = [f"match &mut {subject.text} {{"]
        for pattern, bound in self.patterns(subject.shape):
            fields = [Place(f"(*{field.text})", field.shape) for field in bound]
            lines += [f"{pattern} => {{", *self.block(fields * 3, 2), "}"]
        self.variables = outer
        return [*lines, "}"]

    def labelled_block(self) -> Lines:
        shape, label = self.shape(), self.fresh("'b")
        early = f"if {self.expression(BOOL)} {{ break {label} {self.expression(shape, 1)}; }}"
        body = self.block(most=2, tail=shape)
        return [self.bind(shape, f"{label}: {{ {early}").removesuffix(";"), *body, "};"]

    def destructure(self) -> Lines | None:
        first, second = self.target(), self.target()
        if not first or not second:
            return None
        return [f"({first.text}, {second.text}) = ({self.expression(first.shape, 1)}, {self.leaf(second.shape)});"]

    def exchange(self) -> Lines | None:
        place = self.borrowable()
        if not place:
            return None
        action = self.random.choice(
            [
                f"core::mem::swap(&mut {place.text}, &mut other); other",
                f"core::mem::replace(&mut {place.text}, other)",
                f"let old = {place.text}; *(if flag {{ &mut {place.text} }} else {{ &mut other }}) = new; "
                "if flag { old } else { other }",
            ]
        )
        values = f"{self.expression(place.shape, 1)}, {self.expression(place.shape, 1)}, {self.expression(BOOL, 1)}"
        return [self.bind(place.shape, f"{{ let (mut other, new, flag) = ({values}); {action} }}")]

    def lambda_of(self, parameter: Shape, result: Shape, pattern: str = "") -> str:
        outer, name = self.variables, self.fresh("e")
        self.variables = [*outer, *[Place(name, parameter, False)] * 4]
        body = self.expression(result, 1)
        self.variables = outer
        return f"|{pattern}{name}| {body}"

    def iterator_chain(self) -> Lines:
        name, shape, lines = self.some_slice()
        chain = f"{name}.iter().copied()"
        for _ in range(self.random.randint(0, 2)):
            if self.chance(0.4):
                source, shape = shape, self.shape()
                chain += f".map({self.lambda_of(source, shape)})"
                continue
            test, count = self.lambda_of(shape, BOOL, "&"), self.small_count(4)
            adapters = [f"filter({test})", f"take_while({test})", f"skip_while({test})", f"skip({count})", "peekable()"]
            adapters += [f"chain([{self.expression(shape, 1)}])", "flat_map(|item| [item; 2])", "fuse()"]
            chain += "." + self.random.choice([*adapters, f"step_by({count} + 1)"])
        key = self.lambda_of(shape, self.integer_shape(), "&")
        ends = ["last()", "count()", f"nth({self.small_count(4)})", f"position({self.lambda_of(shape, BOOL)})"]
        return [*lines, f"{chain}.{self.random.choice([*ends, f'max_by_key({key})'])}.note(log);"]

    def generic_code(self) -> Lines:
        shape, other = self.shape(), self.shape()
        first, second, third = (self.expression(part, 1) for part in (shape, shape, other))
        value = self.random.choice(
            [
                f"recurse({self.small_count(4)}, {first}, &mut {{ {second} }})",
                f"Overlay::<_, {other}>::pass({first}, {third})",
                f"Either::choose({self.small_count(4)}, {first}, {third}).left_or({second})",
                f"both({self.expression(BOOL, 1)}.then_some({first}), Ok({third})).map_or({second}, |pair| pair.0)",
            ]
        )
        return [self.bind(shape, value)]

    def call(self) -> Lines | None:
        if not self.procedures:
            return None
        callee = self.random.choice(self.procedures)
        first = self.target(lambda place: place.shape == callee.parameters[0] and not place.is_packed)
        borrowed = first.text if first else f"{{ {self.expression(callee.parameters[0], 1)} }}"
        others = "".join(f"{self.expression(shape, 1)}, " for shape in callee.parameters[1:])
        spread = "".join(f", others.{index}" for index in range(len(callee.parameters) - 1))
        name = callee.name
        if self.chance(0.25):
            name = f"core::hint::black_box({name} as fn(&Log, &mut _{', _' * (len(callee.parameters) - 1)}) -> _)"
        value = f"{{ let others = ({others}); {name}(log, &mut {borrowed}{spread}) }}"
        place = self.target(lambda place: place.shape == callee.result)
        return [f"{place.text} = {value};" if place and self.chance(0.5) else self.bind(callee.result, value)]

    def projected_call(self) -> Lines | None:
        """The callee changes what the destination is reached by. Only custom MIR can say that."""
        whole = self.borrowable()
        if not whole:
            return None
        inner = [part for part in self.parts_of(Place("(*pointer)", whole.shape)) if not part.is_packed]
        destination, name = self.random.choice(inner), self.fresh("projected")
        pieces = destination.text.split("@")
        length = min(map(int, pieces[1::2]), default=1)
        pieces[1::2] = ["index"] * (len(pieces) // 2)
        by_index = len(pieces) > 1 and self.chance(0.7)
        changed, callee = ("index", "step_index") if by_index else ("pointer", "retarget")
        self.items.append(
            '#[custom_mir(dialect = "runtime", phase = "initial")] '
            f"fn {name}(first: *mut {whole.shape}, second: *mut {whole.shape}, start: usize, "
            f"value: {destination.shape}) {{ mir! {{ {{ let index = start; let pointer = first; "
            f"let changed = &mut {changed}; "
            f"Call({''.join(pieces)} = {callee}(changed, {f'{length}_usize' if by_index else 'second'}, value), "
            "ReturnTo(done), UnwindUnreachable()) } done = { Return() } } }"
        )
        inputs = f"{self.expression(whole.shape, 1)}, {self.small_count(length)}, {self.expression(destination.shape)}"
        return [
            f"{{ let (mut second, start, value) = ({inputs}); "
            f"{name}(&raw mut {whole.text}, &raw mut second, start, value); second.note(log); }}"
        ]

    def closure(self) -> Lines:
        parameter, result, name = Place(self.fresh("a"), self.shape(), False), self.shape(), self.fresh("c")
        caller = self.random.choice(["call(", "call_twice(", "call_wrapped::<2, _, _, _>(", "call_dyn(&mut "])
        lines = [f"let {name} = {self.expression(parameter.shape, 1)};"]
        outer = self.variables
        if caller == "call(":
            self.variables = [Place(variable.text, variable.shape, False) for variable in outer]
        # A `move` closure would take the references that slice loops bind.
        capture = "move " if self.chance(0.4) and all(variable.text.isalnum() for variable in outer) else ""
        body = self.inner_body([parameter], result)
        self.variables = outer
        header = f"{caller}{capture}|{parameter.text}: {parameter.shape}| -> {result} {{"
        return [*lines, self.bind(result, header).removesuffix(";"), *body, f"}}, {name});"]

    def noisy(self) -> str:
        return f"Noisy(log, {self.expression(self.random.choice(self.scalars), 1)})"

    def destructors(self) -> Lines:
        name, condition = self.fresh("d"), self.expression(BOOL, 1)
        first, second = self.noisy(), self.noisy()
        value, action = self.random.choice(
            [
                (first, f"drop({name})"),
                (first, f"core::mem::forget({name})"),
                (first, f"{name} = Noisy(log, {name}.1)"),
                (f"({first}, {second})", f"let _moved = {name}.{self.random.randrange(2)}"),
                (f"{self.expression(BOOL, 1)}.then(|| {first})", f"{name}.take()"),
                (f"[{first}, {first}]", f"let [_, _moved] = {name}"),
                (f"{{ let held = ({first}, {second}); move || drop(held.1) }}", f"{name}()"),
                (f"if {self.expression(BOOL, 1)} {{ Ok({first}) }} else {{ Err({second}) }}", f"{name}.ok()"),
            ]
        )
        start = f"{{ let mut {name} = {value};"
        return [start, *self.block(most=2), f"if {condition} {{ {action}; }}", *self.block(most=1), "}"]

    def trait_object(self) -> Lines:
        shape = self.shape()
        first, second = (f"Padded({self.expression(self.shape(), 1)}, {self.expression(shape, 1)})" for _ in "12")
        value = (
            f"{{ let (mut first, mut second) = ({first}, {second}); let object: &mut dyn Holder<{shape}> = "
            f"if {self.expression(BOOL, 1)} {{ &mut first }} else {{ &mut second }}; let old = object.get(); "
            f"object.put({self.expression(shape, 1)}); (object as &dyn Witness).tell(log); "
            f"(object as &dyn Source<{shape}>).get().note(log); old }}"
        )
        return [self.bind(shape, value)]

    def pause(self) -> Lines:
        return ["Pause(false).await;"]

    def future(self) -> Lines:
        polls = self.small_count(5)
        body = self.inner_body([], self.shape(), is_async=True)
        return [f"poll_at_most({polls} as u8, async {{", "Pause(false).await;", *body, "}).note(log);"]

    def heap(self) -> Lines:
        shape, count = self.shape(), self.small_count(7)
        if self.chance(0.5):
            boxed = f"Box::new(Padded({self.expression(self.shape(), 1)}, {self.expression(shape, 1)}))"
            return [f"({boxed} as Box<dyn Holder<{shape}>>).tell(log);"]
        grown = f"let mut list = Vec::new(); for _ in 0..{count} {{ list.push({self.expression(shape, 1)}); }}"
        return [f"{{ {grown} list.pop().note(log); list.len().note(log); }}"]
