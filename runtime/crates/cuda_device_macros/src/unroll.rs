//! `#[unroll]`, which stable Rust does not allow on a loop: the function's attribute turns it into a call in the loop.
use crate::attributes::hint;
use crate::tokens::{Error, Result, code, group_in, is_punct, prepend, stream, with_contents, word};
use proc_macro::{Delimiter, TokenStream, TokenTree};

pub const MISPLACED: &str = "`#[unroll]` goes on a `for`, `while` or `loop` in a `#[kernel]` or `#[device]` function";

pub fn expand(item: TokenStream) -> Result {
    Ok(rewrite(item.clone())?.unwrap_or(item))
}

/// None if the tokens hold no `#[unroll]`.
fn rewrite(tokens: TokenStream) -> Result<Option<TokenStream>> {
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut is_changed = false;
    let mut position = 0;
    while position < tokens.len() {
        if let Some(factor) = factor_at(&tokens[position..]) {
            let attribute: Vec<TokenTree> = tokens.drain(position..position + 2).collect();
            let body = position + find_body(&tokens[position..]).ok_or_else(|| Error::at(&attribute, MISPLACED))?;
            if let TokenTree::Group(block) = &tokens[body] {
                tokens[body] = prepend(block, hint("unroll_this_loop", &[factor]));
            }
            is_changed = true;
            continue;
        }
        if let TokenTree::Group(group) = &tokens[position] {
            if let Some(contents) = rewrite(group.stream())? {
                tokens[position] = with_contents(group, contents);
                is_changed = true;
            }
        }
        position += 1;
    }
    Ok(is_changed.then(|| stream(&tokens)))
}

/// The factor, if the tokens start with the attribute.
fn factor_at(tokens: &[TokenTree]) -> Option<Vec<TokenTree>> {
    let brackets = tokens.get(1).filter(|_| is_punct(&tokens[0], '#'))?;
    match &Vec::from_iter(group_in(brackets, Delimiter::Bracket)?.stream())[..] {
        [.., name] if word(name) == "unroll" => Some(Vec::from_iter(code("0", &[]))),
        [.., name, TokenTree::Group(factor)] if word(name) == "unroll" => Some(Vec::from_iter(factor.stream())),
        _ => None,
    }
}

/// The position of the body of the loop that the tokens start with, after any attributes and label.
fn find_body(tokens: &[TokenTree]) -> Option<usize> {
    let mut start = 0;
    while is_punct(tokens.get(start)?, '#') || is_punct(&tokens[start], '\'') {
        start += if is_punct(&tokens[start], '#') { 2 } else { 3 };
    }
    let keyword = word(&tokens[start]);
    if !matches!(&*keyword, "for" | "while" | "loop") {
        return None;
    }
    // The loop's head can hold braces too: in a pattern, after a keyword that wants them, or as an operand.
    let mut is_in_pattern = keyword == "for";
    let mut blocks_owed = 0;
    for position in start + 1..tokens.len() {
        let (previous, token) = (&tokens[position - 1], &tokens[position]);
        match &*word(token) {
            "let" => is_in_pattern = true,
            "in" => is_in_pattern = false,
            _ if is_in_pattern => is_in_pattern = !is_punct(token, '=') || is_punct(previous, '.'),
            "if" if word(previous) == "else" => {}
            "const" if is_punct(previous, '*') || word(previous) == "raw" => {}
            "if" | "else" | "match" | "unsafe" | "const" | "loop" | "async" => blocks_owed += 1,
            _ if group_in(token, Delimiter::Brace).is_none() => {}
            _ if blocks_owed > 0 => blocks_owed -= 1,
            _ if !wants_operand(previous) => return Some(position),
            _ => {}
        }
    }
    None
}

fn wants_operand(token: &TokenTree) -> bool {
    match token {
        TokenTree::Punct(punct) => !matches!(punct.as_char(), '.' | '?' | '>'),
        _ => matches!(&*word(token), "in" | "while"),
    }
}
