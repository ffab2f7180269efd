//! `gpu_printf!`. C's conversions depend on the arguments' types, so a generic function's constant joins the format.
use crate::tokens::{Error, Result, code, fresh_name, key_and_value, split_list, stream, string_value};
use proc_macro::{Ident, TokenStream, TokenTree};

const MOST_VALUES: usize = 32;
const LONGEST_CONVERSION: usize = 3;

struct Hole {
    /// The C format since the last hole, up to this one's conversion.
    before: String,
    style: char,
    argument: usize,
}

struct Arguments {
    values: Vec<TokenStream>,
    names: Vec<Option<String>>,
    next: usize,
}

impl Arguments {
    fn find(&mut self, name: &str, literal: &[TokenTree]) -> Result<usize> {
        if name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            return Ok(self.find_named(name, literal));
        }
        let position = if name.is_empty() { Some(self.next) } else { name.parse().ok() };
        self.next += usize::from(name.is_empty());
        let missing = || Error::at(literal, format!("no argument was given for `{{{name}}}`"));
        position.filter(|&position| position < self.values.len()).ok_or_else(missing)
    }

    fn find_named(&mut self, name: &str, literal: &[TokenTree]) -> usize {
        self.names.iter().position(|known| known.as_deref() == Some(name)).unwrap_or_else(|| {
            self.values.push(TokenTree::from(Ident::new(name, literal[0].span())).into());
            self.names.push(Some(name.to_owned()));
            self.values.len() - 1
        })
    }
}

/// C's flags, width and precision, and the style, for what follows the colon of a specifier.
fn translate(specifier: &str) -> Option<(String, char)> {
    let (layout, style) = match specifier.strip_suffix(['x', 'X', 'o', 'e', 'E', 'p', '?']) {
        Some(layout) => (layout, specifier.chars().last().filter(|&style| style != '?').unwrap_or(' ')),
        None => (specifier, ' '),
    };
    let alignment = if layout.starts_with('<') { "-" } else { "" };
    let layout = layout.strip_prefix(['<', '>']).unwrap_or(layout);
    let sizes = layout.trim_start_matches('+').trim_start_matches('#');
    let is_plain = sizes.splitn(2, '.').all(|number| number.bytes().all(|digit| digit.is_ascii_digit()));
    is_plain.then(|| (format!("%{alignment}{layout}"), style))
}

/// The holes, and the C format after the last.
fn read_format(literal: &[TokenTree], arguments: &mut Arguments) -> Result<(Vec<Hole>, String)> {
    let text = string_value(literal).ok_or_else(|| Error::at(literal, "expected a format in a string literal"))?;
    let (mut holes, mut pending) = (Vec::new(), String::new());
    let mut rest = &*text;
    while let Some(special) = rest.find(['{', '}', '%', '\0']) {
        pending += &rest[..special];
        rest = &rest[special..];
        if let Some(after) = rest.strip_prefix('%') {
            pending += "%%";
            rest = after;
        } else if rest.starts_with("{{") || rest.starts_with("}}") {
            pending += &rest[..1];
            rest = &rest[2..];
        } else {
            let stray = || Error::at(literal, "a format cannot hold a NUL or a lone brace; write `{{` or `}}`");
            let inside;
            (inside, rest) = rest.strip_prefix('{').and_then(|open| open.split_once('}')).ok_or_else(stray)?;
            let (name, specifier) = inside.split_once(':').unwrap_or((inside, ""));
            let is_name = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            let unknown = || Error::at(literal, format!("`gpu_printf!` has no `{{{inside}}}`; `println!` may have it"));
            let (layout, style) = translate(specifier).filter(|_| is_name).ok_or_else(unknown)?;
            let before = std::mem::take(&mut pending) + &layout;
            holes.push(Hole { before, style, argument: arguments.find(name, literal)? });
        }
    }
    Ok((holes, pending + rest))
}

pub fn expand(input: TokenStream) -> Result {
    let items = split_list(input);
    let (literal, given) = items.split_first().ok_or_else(|| Error::at(&[], "expected a format"))?;
    let split = |item: &Vec<TokenTree>| key_and_value(item).map_or((None, stream(item)), |(k, v)| (Some(k), stream(v)));
    let (names, values) = given.iter().map(split).unzip();
    let mut arguments = Arguments { values, names, next: 0 };
    let (holes, tail) = read_format(literal, &mut arguments)?;
    if let Some(unused) = (0..given.len()).find(|&i| holes.iter().all(|hole| hole.argument != i)) {
        return Err(Error::at(&given[unused], "the format never uses this argument"));
    }
    if holes.len() > MOST_VALUES {
        return Err(Error::at(literal, format!("the GPU's `printf` shows at most {MOST_VALUES} values")));
    }
    let each_hole = |write: &dyn Fn(usize, &Hole) -> String| -> String {
        holes.iter().enumerate().map(|(i, hole)| write(i, hole) + ",").collect()
    };
    let generics = each_hole(&|i, hole| format!("A{i}: ::cuda_device::printf::Argument<{:?}> + ?Sized", hole.style));
    let parameters = each_hole(&|i, _| format!("__value{i}: &A{i}"));
    let pieces = each_hole(&|i, hole| format!("{:?}, A{i}::CONVERSION", hole.before));
    let words = each_hole(&|i, _| format!("A{i}::to_word(__value{i})"));
    let passed = each_hole(&|_, hole| format!("__values.{}", hole.argument));
    let capacity = holes.iter().map(|hole| hole.before.len() + LONGEST_CONVERSION).sum::<usize>() + tail.len() + 1;
    let name = fresh_name("printf");
    let source = format!(
        "match ($0) {{ __values => {{
            #[inline(always)]
            fn {name}<{generics}>({parameters}) -> i32 {{
                let __format = const {{ &::cuda_device::printf::join::<{capacity}>(&[{pieces} {tail:?}]) }};
                unsafe {{ ::cuda_device::printf::print(__format, &[{words}]) }}
            }}
            {name}({passed})
        }} }}"
    );
    Ok(code(&source, &[arguments.values.into_iter().map(|value| code("&($0),", &[value])).collect()]))
}
