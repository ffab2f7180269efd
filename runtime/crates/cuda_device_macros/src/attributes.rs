//! The attributes that mark an item, or put calls of the catalog's `hint` rows at the start of a function.
use crate::tokens::{Error, Result, code, group_in, key_and_value, prepend, split_list, stream, word};
use crate::unroll;
use proc_macro::{Delimiter, Span, TokenStream, TokenTree};

fn has_keyword(item: &[TokenTree], keyword: &str) -> bool {
    item.iter().any(|token| word(token) == keyword)
}

/// An item that a `macro_rules` macro passed on comes in a group with no delimiters, and so can a function's body.
fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let open = |token| group_in(&token, Delimiter::None).map(|group| flatten(group.stream())).unwrap_or(vec![token]);
    tokens.into_iter().flat_map(open).collect()
}

fn start_body_with(function: TokenStream, statements: TokenStream) -> Result {
    let mut tokens = flatten(function);
    let body = tokens.last().and_then(|last| group_in(last, Delimiter::Brace)).filter(|_| has_keyword(&tokens, "fn"));
    let body = body.ok_or_else(|| Error::new(Span::call_site(), "this attribute goes on a function with a body"))?;
    if !statements.is_empty() {
        let last = tokens.len() - 1;
        tokens[last] = prepend(body, statements);
    }
    Ok(stream(&tokens))
}

/// An attribute for mirc. An editor checks the same code for the host, where that tool is unknown.
fn mark(attribute: &str, parts: &[TokenStream]) -> TokenStream {
    code(&format!("#[cfg_attr(target_os = \"cuda\", mirc::{attribute})]"), parts)
}

/// A call of a `hint` row with these constants.
pub fn hint(row: &str, constants: &[Vec<TokenTree>]) -> TokenStream {
    let arguments = constants.iter().map(|constant| code("const { ($0) as u32 },", &[stream(constant)])).collect();
    code(&format!("#[allow(unused_parens)] ::cuda_device::ops::hint::{row}($0);"), &[arguments])
}

pub fn kernel(options: TokenStream, item: TokenStream) -> Result {
    let mut marks = code("$0 #[allow(dead_code, static_mut_refs)]", &[mark("kernel", &[])]);
    let mut statements = TokenStream::new();
    let mut instances = TokenStream::new();
    for option in split_list(options) {
        match key_and_value(&option) {
            Some((key, name)) if key == "launch_context" => {
                statements.extend(code("let $0 = ::cuda_device::thread::LaunchContext::OF_KERNEL;", &[stream(name)]));
            }
            Some((key, _)) => {
                let known = "it takes types, `unchecked_indexing` and `launch_context = name`";
                return Err(Error::at(&option, format!("`#[kernel]` has no option `{key}`; {known}")));
            }
            None if word(&option[0]) == "unchecked_indexing" => marks.extend(mark("unchecked_indexing", &[])),
            None => instances.extend(code(if instances.is_empty() { "$0" } else { ", $0" }, &[stream(&option)])),
        }
    }
    if !instances.is_empty() {
        marks.extend(mark("instances($0)", &[instances]));
    }
    marks.extend([start_body_with(unroll::expand(item)?, statements)?]);
    Ok(marks)
}

pub fn device(item: TokenStream) -> Result {
    let mut tokens = flatten(unroll::expand(item)?);
    // Edition 2024 wants `unsafe` before an `extern` block.
    if let Some(start) = tokens.iter().position(|token| word(token) == "extern") {
        let is_safe_block = !has_keyword(&tokens, "fn") && !has_keyword(&tokens, "unsafe");
        tokens.splice(start..start, code(if is_safe_block { "unsafe" } else { "" }, &[]));
    }
    Ok(code("#[allow(static_mut_refs)] $0", &[stream(&tokens)]))
}

pub fn constant(item: TokenStream) -> Result {
    if !has_keyword(&flatten(item.clone()), "static") {
        return Err(Error::new(Span::call_site(), "`#[constant]` goes on a `static` of type `ConstantMemory<T>`"));
    }
    Ok(code("$0 $1", &[mark("constant", &[]), item]))
}

pub fn launch_bounds(bounds: TokenStream, item: TokenStream) -> Result {
    let bounds = split_list(bounds);
    if !matches!(bounds.len(), 1 | 2) {
        return Err(Error::new(
            Span::call_site(),
            "expected `launch_bounds(threads)` or `launch_bounds(threads, blocks)`",
        ));
    }
    let rows = ["max_threads_per_block", "min_blocks_per_multiprocessor"];
    start_body_with(item, rows.iter().zip(bounds).map(|(row, bound)| hint(row, &[bound])).collect())
}

/// A call of `row` with one to three sizes, and 1 for those left out.
fn shape_hint(row: &str, sizes: TokenStream) -> Result {
    let mut sizes = split_list(sizes);
    if !matches!(sizes.len(), 1..=3) {
        return Err(Error::new(Span::call_site(), "expected a shape such as `(16, 16, 1)`"));
    }
    sizes.resize(3, Vec::from_iter(code("1", &[])));
    Ok(hint(row, &sizes))
}

pub fn cluster_launch(shape: TokenStream, item: TokenStream) -> Result {
    start_body_with(item, shape_hint("required_cluster_shape", shape)?)
}

pub fn launch_contract(terms: TokenStream, item: TokenStream) -> Result {
    const FOR_THE_HOST: [&str; 6] =
        ["domain", "coordinates", "dynamic_shared", "dynamic_shared_range", "min_compute_capability", "requires"];
    let mut statements = TokenStream::new();
    for term in split_list(terms) {
        let (key, value) = key_and_value(&term).ok_or_else(|| Error::at(&term, "expected `key = value`"))?;
        if key == "block" {
            let sizes = group_in(&value[0], Delimiter::Parenthesis).map_or_else(|| stream(value), |list| list.stream());
            statements.extend(shape_hint("required_block_shape", sizes)?);
        } else if key == "dynamic_shared_alignment" {
            statements.extend(code("::cuda_device::DynamicSharedArray::<u8, { $0 }>::get();", &[stream(value)]));
        } else if !FOR_THE_HOST.contains(&&*key) {
            let known = FOR_THE_HOST.join(", ");
            return Err(Error::at(
                &term,
                format!("unknown key; the keys are block, dynamic_shared_alignment, {known}"),
            ));
        }
    }
    start_body_with(item, statements)
}
