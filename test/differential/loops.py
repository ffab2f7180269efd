"""Random kernels of the kind that the optimizer works hardest on: nests of loops over slice parameters.

Each lane has a count `m`, a stride `s` and a base `b` of its own, and its own part of `out`. Indices are unchecked by
design: `edges.py` finds the bases at which they just fit and just do not.
"""

import random

ELEMENTS = ["u8", "u16", "i32", "u32", "u64", "f32", "f32", "f64"]
Lines = list[str]


class Kernel:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.element = self.random.choice(ELEMENTS)
        self.counters: list[str] = []  # each is an expression of type `usize`
        self.values: list[str] = []  # each is an element that an iterator gave
        self.labels: list[str] = []
        self.names = 0

    def pick(self, *choices: object) -> str:
        return str(self.random.choice(choices))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def bound(self) -> str:
        usual = ["m", "m", "m", "n", "n", self.pick(2, 3, 4, 5, 8, 16, 17) + "usize"]
        rare = ["m.min(n)", "(m * 2 + 1)", "(m / 4 * 4)", "m.div_ceil(3)", "x.len().saturating_sub(b)", "y.len()"]
        if self.counters:
            rare = [*rare[:4], self.counters[-1], f"m.saturating_sub({self.counters[-1]})"]
        return self.pick(*(usual if self.chance(0.7) else rare))

    def index(self, sliced: str) -> str:
        terms = ["b"] if self.chance(0.15 if sliced == "out" else 0.75) else []
        for position, counter in enumerate(reversed(self.counters)):
            if self.chance(0.9 if position == 0 else 0.6):
                scales = ["", "", " * 2"] if sliced == "out" else ["", "", "", " * 2", " * 4", " * s", " * n"]
                terms.append(counter + self.pick(*scales))
        if self.chance(0.35) or not terms:
            terms.append(self.pick("1usize", "2usize", "3usize", "7usize", "k", "s", "lane % 4"))
        plain = " + ".join(terms)
        if self.chance(0.7):
            return plain
        return self.pick(
            f"{plain} - {self.pick(1, 2)}",
            f"{sliced}.len() - 1 - ({plain})",
            f"m + 3 - ({plain})" if "b" not in terms else plain.replace("b", "b + 20", 1).replace(" + i", " - i", 1),
            f"({plain}) % {sliced}.len()",
            f"({plain}) & 15",
            f"({plain}) / 2",
            f"({plain}).min({sliced}.len() - 1)",
            f"({plain}).saturating_sub(2)",
            f"({plain}) as u32 as usize",
            f"(({plain}) as i32 - 1) as usize",
            f"({plain} + 250) as u8 as usize",
            f"y[({plain}) % y.len()] as usize",
        )

    def load(self) -> str:
        if self.values and self.chance(0.6):
            return self.pick(*self.values)
        sliced = self.pick("x", "x", "x", "y", "y", "out")
        at = self.index(sliced)
        return self.pick(
            *[f"{sliced}[{at}]"] * 6,
            f"{sliced}.get({at}).copied().unwrap_or(3 as T)",
            f"(if ({at}) < {sliced}.len() {{ {sliced}[{at}] }} else {{ 1 as T }})",
            f"{sliced}[{at}..][..2][1]",
        )

    def value(self) -> str:
        first, second = self.load(), self.load()
        counted = f"{first} + ({self.pick(*self.counters, 'k')} % 100) as T"
        return self.pick(first, first, f"{first} * {second}", f"{first} + {second}", f"{first}.max({second})", counted)

    def condition(self) -> str:
        counter = self.pick(*self.counters, "k")
        return self.pick(
            f"{counter} {self.pick('<', '>=', '==', '!=', '>')} {self.bound()}",
            f"{counter} {self.pick('> 0', '% 2 == 0', '% 3 != 1', '+ 1 < m')}",
            f"({self.index('x')}) {self.pick('<', '<', '<=', '>=')} {self.pick('x.len()', 'y.len()')}",
            f"{self.load()} {self.pick('>', '<')} {self.pick(3, 15, 28)} as T",
        )

    def simple_statement(self) -> str:
        slot = self.pick(*self.counters, "k") + self.pick(" % 8", " & 7", " % 8", "")
        jumps = ["return", *(f"{jump} {label}" for jump in ("break", "continue") for label in self.labels)]
        # Halving keeps a float finite, and makes the order of the terms matter.
        return self.pick(
            *[f"sum = sum / 2 as T + {self.value()};"] * 4,
            *[f"out[{self.index('out')}] = ({self.value()}).min(99 as T);"] * 4,
            f"out[{self.index('out')}] += x[{self.index('x')}];",
            f"let item = {self.load()}; let at = {self.index('out')}; out.get_mut(at).map(|slot| *slot = item);",
            f"local[{slot}] += x[{self.index('x')}];",
            f"(sum, local[0]) = (local[0], {self.load()});",
            f"k += {self.pick(1, 2)};",
            f"if {self.condition()} {{ {self.pick(*jumps)}; }}",
        )

    def counted_header(self, label: str) -> str:
        kind, name = self.pick("usize", "usize", "usize", "u32", "i32", "u16"), self.fresh("i")
        low = self.pick(0, 0, 0, 1, 2, "lane % 3", *self.counters[-1:])
        low, high, step = f"(({low}) as {kind})", f"({self.bound()} as {kind})", self.pick(1, 1, 2, 3, 4, "s.min(5)")
        self.counters.append(f"({name} as usize)" if kind != "usize" else name)
        adapter = self.pick("", "", "", "", ".rev()", f".step_by({step})", f".rev().step_by({step})", ".skip(1)")
        advance = f"let {name} = next_{name}; next_{name} += usize::max({step}, 1) as {kind};"
        return self.pick(
            *[f"{label}: for {name} in ({low}{self.pick('..', '..', '..=')}{high}){adapter} {{"] * 5,
            f"let mut next_{name} = {low}; {label}: while next_{name} {self.pick('<', '<=', '+ 2 <')} {high} {{ {advance}",
            f"let mut {name} = {high}; {label}: while {name} > {low} {{ {name} -= 1;",
            f"let mut {name} = 0 as {kind}; {label}: while {name} != {high} {{ {name} += 1;",
        )

    def source(self) -> str:
        """An iterator over elements."""
        sliced, count, width = self.pick("x", "y"), self.bound(), self.pick(2, 3, 4)
        part = self.pick(f"{sliced}[b..b + {count}]", f"{sliced}[b..][..{count}]", f"{sliced}[..{count}]")
        return self.pick(
            *[f"{part}.iter().copied()"] * 2,
            f"{part}.iter().rev().copied()",
            f"{sliced}.iter().skip(b).step_by({self.pick(1, 2, 's')}).take({count}).copied()",
            f"{part}.iter().zip({self.pick('x', 'y', '&y[1..]')}).map(|(p, q)| p * q)",
            f"{part}.chunks_exact({width}).map(|chunk| chunk[0] + chunk[{int(width) - 1}])",
            f"{part}.chunks({width}).map(|chunk| chunk[chunk.len() - 1])",
            f"{part}.windows({width}).map(|window| window[0] + window[1])",
            f"{part}.iter().chain(&y[..3]).copied()",
            f"{part}.iter().copied().filter(|&item| item > 9 as T)",
            f"{part}.chunks_exact({width}).flatten().copied()",
            f"(0..{count}).flat_map(|row| (0..{width}).map(move |column| {sliced}[b + row * s + column]))",
        )

    def iterator_header(self, label: str) -> str:
        source, counter, item = self.source(), self.fresh("i"), self.fresh("v")
        self.counters.append(counter)
        self.values.append(item)
        return f"{label}: for ({counter}, {item}) in {source}.enumerate() {{"

    def loop(self, depth: int) -> Lines:
        saved, label = (list(self.counters), list(self.values), self.labels), self.fresh("'l")
        header = self.counted_header(label) if self.chance(0.7) else self.iterator_header(label)
        self.labels = [*self.labels, label]
        lines = [header, *self.block(depth + 1), "}"]
        self.counters, self.values, self.labels = saved
        return lines

    def statement(self, depth: int) -> Lines:
        roll = self.random.random()
        if roll < (0.75, 0.3, 0.1, 0)[depth]:
            return self.loop(depth)
        if roll > 0.92 and depth < 3:
            return [f"if {self.condition()} {{", *self.block(depth + 1), "}"]
        if roll > 0.84 and depth < 2:
            source = self.source()
            fold = f"sum = {source}.fold(sum, |total, item| total / 2 as T + item);"
            return [self.pick(fold, f"for (slot, item) in out.iter_mut().zip({source}) {{ *slot += item; }}")]
        return [self.simple_statement()]

    def block(self, depth: int) -> Lines:
        return [line for _ in range(self.random.choice([1, 1, 2, 2, 3])) for line in self.statement(depth)]


def random_kernel(seed: int) -> str:
    """The lines of a function body that names `T`, `x`, `y`, `out`, `lane`, `n`, `m`, `s` and `b`."""
    kernel = Kernel(seed)
    body = kernel.loop(0) + (kernel.statement(0) if kernel.chance(0.4) else [])
    start = [f"type T = {kernel.element};", "let (mut sum, mut local, mut k) = (0 as T, [0 as T; 8], 0usize);"]
    end = ["out[PART - 2] = (k % 100) as T;", "out[PART - 1] = local.iter().fold(sum, |total, &item| total + item);"]
    return "\n".join(start + body + end)
