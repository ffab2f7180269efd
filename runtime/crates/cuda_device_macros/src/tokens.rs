//! Reading and writing token streams.
use proc_macro::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use std::sync::atomic::{AtomicU32, Ordering};

pub struct Error {
    span: Span,
    message: String,
}

pub type Result<T = TokenStream> = std::result::Result<T, Error>;

impl Error {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }

    pub fn at(tokens: &[TokenTree], message: impl Into<String>) -> Self {
        Self::new(tokens.first().map_or_else(Span::call_site, TokenTree::span), message)
    }

    pub fn into_tokens(self) -> TokenStream {
        let message = Group::new(Delimiter::Parenthesis, TokenTree::from(Literal::string(&self.message)).into());
        let call: [TokenTree; 3] =
            [Ident::new("compile_error", self.span).into(), Punct::new('!', Spacing::Alone).into(), message.into()];
        call.into_iter()
            .map(|mut token| {
                token.set_span(self.span);
                token
            })
            .collect()
    }
}

/// The tokens of `source`, with `parts[N]` for each `$N`. The parts keep their spans, and so their lines.
pub fn code(source: &str, parts: &[TokenStream]) -> TokenStream {
    substitute(source.parse().expect("a template is Rust"), parts)
}

fn substitute(template: TokenStream, parts: &[TokenStream]) -> TokenStream {
    let mut tokens = template.into_iter();
    let mut filled = Vec::new();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) => filled.push(with_contents(&group, substitute(group.stream(), parts))),
            _ if is_punct(&token, '$') => {
                let number = tokens.next().and_then(|number| number.to_string().parse::<usize>().ok());
                filled.extend(parts[number.expect("a number follows `$`")].clone());
            }
            _ => filled.push(token),
        }
    }
    filled.into_iter().collect()
}

pub fn with_contents(group: &Group, contents: TokenStream) -> TokenTree {
    let mut changed = Group::new(group.delimiter(), contents);
    changed.set_span(group.span());
    changed.into()
}

pub fn stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

pub fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

/// The identifier or keyword; empty for any other token.
pub fn word(token: &TokenTree) -> String {
    if let TokenTree::Ident(name) = token { name.to_string() } else { String::new() }
}

pub fn group_in(token: &TokenTree, delimiter: Delimiter) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

/// Splits a list of expressions at its commas, but not at those of a `::<A, B>`.
pub fn split_list(list: TokenStream) -> Vec<Vec<TokenTree>> {
    let mut items = vec![Vec::new()];
    let mut depth = 0;
    for token in list {
        let item: &mut Vec<TokenTree> = items.last_mut().expect("there is always an item");
        let follows = |character| item.last().is_some_and(|last| is_punct(last, character));
        if is_punct(&token, '<') && (depth > 0 || follows(':')) {
            depth += 1;
        } else if is_punct(&token, '>') && depth > 0 && !follows('-') {
            depth -= 1;
        }
        if depth == 0 && is_punct(&token, ',') { items.push(Vec::new()) } else { item.push(token) }
    }
    items.retain(|item| !item.is_empty());
    items
}

/// Splits `name = value`.
pub fn key_and_value(item: &[TokenTree]) -> Option<(String, &[TokenTree])> {
    match item {
        [TokenTree::Ident(key), equals, value @ ..] if is_punct(equals, '=') && !is_punct(value.first()?, '=') => {
            Some((key.to_string(), value))
        }
        _ => None,
    }
}

/// Puts statements at the start of a block, after its inner attributes.
pub fn prepend(block: &Group, statements: TokenStream) -> TokenTree {
    let mut tokens: Vec<TokenTree> = block.stream().into_iter().collect();
    let is_inner_attribute = |three: &&[TokenTree]| is_punct(&three[0], '#') && is_punct(&three[1], '!');
    let start = 3 * tokens.chunks_exact(3).take_while(is_inner_attribute).count();
    tokens.splice(start..start, statements);
    with_contents(block, tokens.into_iter().collect())
}

/// A name that no other expansion in this crate has, since MIR text cannot tell some items of one name apart.
pub fn fresh_name(stem: &str) -> String {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    format!("__{stem}_{}", COUNT.fetch_add(1, Ordering::Relaxed))
}

/// The value of a string literal, if that is all that the tokens are.
pub fn string_value(tokens: &[TokenTree]) -> Option<String> {
    let spelling = match tokens {
        [TokenTree::Literal(literal)] => literal.to_string(),
        [only] => return string_value(&Vec::from_iter(group_in(only, Delimiter::None)?.stream())),
        _ => return None,
    };
    let (is_raw, quoted) = spelling.strip_prefix('r').map_or((false, &*spelling), |raw| (true, raw.trim_matches('#')));
    let text = quoted.strip_prefix('"')?.strip_suffix('"')?;
    if is_raw { Some(text.to_owned()) } else { unescape(text) }
}

fn unescape(mut text: &str) -> Option<String> {
    let mut value = String::new();
    while let Some((plain, escape)) = text.split_once('\\') {
        value += plain;
        let (letter, rest) = escape.split_at_checked(1)?;
        let from_hexadecimal = |digits: &str| char::from_u32(u32::from_str_radix(&digits.replace('_', ""), 16).ok()?);
        let character;
        (character, text) = match letter {
            "\n" => (None, rest.trim_ascii_start()),
            "n" => (Some('\n'), rest),
            "r" => (Some('\r'), rest),
            "t" => (Some('\t'), rest),
            "0" => (Some('\0'), rest),
            "x" => rest.split_at_checked(2).map(|(digits, rest)| (from_hexadecimal(digits), rest))?,
            "u" => rest.get(1..)?.split_once('}').map(|(digits, rest)| (from_hexadecimal(digits), rest))?,
            _ => (letter.chars().next(), rest),
        };
        value.extend(character);
    }
    Some(value + text)
}
