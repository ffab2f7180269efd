"""Every operation on scalars. None panics or has a result that Rust leaves open, with overflow checks off."""

from collections.abc import Iterator
from dataclasses import dataclass

from shapes import (
    BOOL,
    CHAR,
    FLOATS,
    I8,
    INTEGERS,
    SCALARS,
    U8,
    U32,
    Shape,
    array_of,
    integer,
    option_of,
    tuple_of,
)


@dataclass(frozen=True)
class Operation:
    template: str  # `{0}`, `{1}` and `{2}` stand for operands that need no parentheses
    operands: tuple[Shape, ...]
    result: Shape
    is_const: bool = True  # may stand in a `const fn`
    is_operator: bool = False


def methods(names: str, operands: tuple[Shape, ...], result: Shape, is_const: bool = True) -> Iterator[Operation]:
    arguments = ", ".join(f"{{{index}}}" for index in range(1, len(operands)))
    for name in names.split():
        yield Operation(f"{{0}}.{name}({arguments})", operands, result, is_const)


def operators(signs: str, operands: tuple[Shape, ...], result: Shape) -> Iterator[Operation]:
    for sign in signs.split():
        template = f"({{0}} {sign} {{1}})" if len(operands) == 2 else f"({sign}{{0}})"
        yield Operation(template, operands, result, is_operator=True)


def prefixed(prefix: str, names: str) -> str:
    return " ".join(prefix + name for name in names.split())


def integer_operations(t: Shape) -> Iterator[Operation]:
    unsigned, signed = integer("u" + t.name[1:]), integer("i" + t.name[1:])
    one, two, counted = (t,), (t, t), (t, U32)
    maybe, flagged = option_of(t), tuple_of(t, BOOL)
    yield from operators("+ - * & | ^", two, t)
    yield from operators("!", one, t)
    for amount in dict.fromkeys((t, U32, I8)):
        yield from operators("<< >>", (t, amount), t)
    for name in ("wrapping_div", "wrapping_rem", "saturating_div", "wrapping_div_euclid", "wrapping_rem_euclid"):
        yield Operation(f"{{0}}.{name}(match {{1}} {{{{ 0 => 7, other => other }}}})", two, t)
    for sign in "/%":
        yield Operation(f"({{0}} {sign} (({{1}} | 2) & !1))", two, t, is_operator=True)
    yield from methods(prefixed("wrapping_", "add sub mul") + " " + prefixed("saturating_", "add sub mul"), two, t)
    yield from methods(prefixed("checked_", "add sub mul div rem div_euclid rem_euclid"), two, maybe)
    yield from methods(prefixed("overflowing_", "add sub mul"), two, flagged)
    yield from methods("midpoint", two, t)
    yield from methods("min max", two, t, is_const=False)
    yield from methods("abs_diff", two, unsigned)
    yield from methods("wrapping_neg swap_bytes reverse_bits to_be", one, t)
    yield from methods("checked_neg", one, maybe)
    yield from methods("overflowing_neg", one, flagged)
    yield from methods("count_ones count_zeros leading_zeros trailing_zeros leading_ones trailing_ones", one, U32)
    yield from methods("checked_ilog2 checked_ilog10", one, option_of(U32))
    yield from methods("rotate_left rotate_right wrapping_shl wrapping_shr unbounded_shl unbounded_shr", counted, t)
    yield from methods("checked_shl checked_shr", counted, maybe)
    yield from methods("overflowing_shl overflowing_shr", counted, flagged)
    for name, result in (("wrapping_pow", t), ("saturating_pow", t), ("checked_pow", maybe)):
        yield Operation(f"{{0}}.{name}({{1}} % 9)", counted, result)
    yield from methods("to_le_bytes to_be_bytes", one, array_of(U8, t.length // 8))
    yield Operation(f"{t}::from_be_bytes({{0}}.to_le_bytes())", one, t)
    if t.is_signed:
        yield from operators("-", one, t)
        yield from methods("abs", one, t, is_const=False)  # in a constant, `core` checks for overflow
        yield from methods("wrapping_abs saturating_abs saturating_neg signum", one, t)
        yield from methods("checked_abs checked_isqrt", one, maybe)
        yield from methods("unsigned_abs", one, unsigned)
        yield from methods("is_negative is_positive", one, BOOL)
        yield from methods("saturating_add_unsigned saturating_sub_unsigned", (t, unsigned), t)
        yield from methods("checked_add_unsigned checked_sub_unsigned", (t, unsigned), maybe)
    else:
        yield from methods("isqrt", one, t)
        yield from methods("is_power_of_two", one, BOOL)
        yield from methods("checked_next_power_of_two", one, maybe)
        yield from methods("checked_next_multiple_of", two, maybe)
        yield from methods("saturating_add_signed", (t, signed), t)
        yield from methods("checked_add_signed", (t, signed), maybe)
        yield from methods("carrying_add borrowing_sub", (t, t, BOOL), flagged, is_const=False)
        yield from methods("carrying_mul", (t, t, t), tuple_of(t, t), is_const=False)
        yield Operation("{0}.div_ceil({1} | 1)", two, t)


def float_operations(t: Shape) -> Iterator[Operation]:
    bits, one, two = integer(f"u{t.length}"), (t,), (t, t)
    yield from operators("+ - * / %", two, t)
    yield from operators("-", one, t)
    yield from methods("abs signum recip next_up next_down", one, t)
    yield from methods("floor ceil trunc round round_ties_even fract sqrt", one, t, is_const=False)
    yield from methods("rem_euclid div_euclid", two, t, is_const=False)
    yield from methods("is_nan is_finite is_infinite is_normal is_subnormal", one, BOOL)
    for name in ("min", "max"):  # the sum gives a zero one sign
        yield Operation(f"({{0}}.{name}({{1}}) + 0.0)", two, t)
    settled = f"(match {{0}} {{{{ x if x != x => {t}::NAN, x => x }}}})"
    yield Operation(f"{{1}}.copysign({settled})", two, t)
    yield Operation(f"{settled}.to_bits()", one, bits)
    yield Operation(f"(match {t}::from_bits({{0}}) {{{{ x if x != x => 1.0, x => x }}}})", (bits,), t)
    yield Operation("{0}.clamp(-2.5, 255.0)", one, t)
    if t.length > 16:  # on the host, that of `f16` rounds twice
        yield from methods("mul_add", (t, t, t), t, is_const=False)


def other_operations() -> Iterator[Operation]:
    for t in SCALARS:
        yield from operators("== != < <= > >=", (t, t), BOOL)
        yield Operation("{0}.partial_cmp(&{1}).map(|order| order as i8)", (t, t), option_of(I8), is_const=False)
        targets = INTEGERS + FLOATS if t.kind in ("int", "float") else INTEGERS
        yield from (Operation(f"({{0}} as {to})", (t,), to, is_operator=True) for to in targets if to != t)
    yield from operators("& | ^ && ||", (BOOL, BOOL), BOOL)
    yield from operators("!", (BOOL,), BOOL)
    yield Operation("({0} as char)", (U8,), CHAR)
    yield Operation("char::from_u32({0})", (U32,), option_of(CHAR))
    yield Operation("{0}.to_digit(16)", (CHAR,), option_of(U32))
    yield from methods("to_ascii_uppercase", (CHAR,), CHAR)


OPERATIONS = [
    *(operation for t in INTEGERS for operation in integer_operations(t)),
    *(operation for t in FLOATS for operation in float_operations(t)),
    *other_operations(),
]


def constant_operands(shape: Shape) -> list[str]:
    """Those for which compilers have special code."""
    if shape.kind == "int":
        values = ["1", "2", "7", "10", f"{shape.length - 1}", "-1i8", "-8i8", f"1u128 << {shape.length - 1}"]
    else:
        values = ["0.0", "-1.0", "2.0", "3.0"] if shape.kind == "float" else []
    return [f"(const {{ ({value}) as {shape} }})" for value in values]


def sweep_program(number: int) -> str:
    """One operation on every pair of edge values: the lane picks the first, a loop the second."""
    operation = OPERATIONS[number]
    first, *others = operation.operands
    result, names = operation.result, ["a", "b", "c"]
    lines = ["pub fn run(lane: u32, log: &Log) {", f"let a = {first}::edge(lane);"]
    lines += [f"let mut turn = 0; while turn < {32 ** len(others)} {{"]
    for index, shape in enumerate(others):
        lines.append(f"let {names[index + 1]} = {shape}::edge(lane + (turn >> {5 * index}));")
    lines += [f"let result = {operation.template.format(*names)};", "result.note(log);"]
    if result.kind in ("int", "float"):
        bits = "result" if result.kind == "int" else "result.to_bits()"
        lines.append(f"if result == result {{ note_stored({bits} as u8, {bits} as u16, {bits} as u32, log); }}")
    if result.kind == "int" and result.length < 64:  # a register's upper bits must not leak into either extension
        lines.append(f"(result as {'u' if result.is_signed else 'i'}{result.length}).note(log);")
    if len(others) == 1 and others[0].kind in ("int", "float"):  # what is known of a range changes the code
        for narrow in ("u8", "i8"):
            small = f"({narrow}::edge(turn) as {others[0]})"
            lines.append(f"{operation.template.format('a', small)}.note(log);")
        lines.append(f"{operation.template.format(f'(i8::edge(lane) as {first})', 'b')}.note(log);")
    lines.append("turn += 1; }")
    if len(others) == 1:
        lines += [f"{operation.template.format('a', value)}.note(log);" for value in constant_operands(others[0])]
    return "\n".join([*lines, "}"])
