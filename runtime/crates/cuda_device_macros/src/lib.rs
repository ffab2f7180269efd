//! The attributes and macros of `cuda_device`, which exports them all.
mod attributes;
mod printf;
mod ptx;
mod tokens;
mod unroll;

use proc_macro::{Span, TokenStream};
use tokens::{Error, code};

/// On an error the item stays, so that its uses report nothing more.
fn rewrite(item: TokenStream, with: impl FnOnce(TokenStream) -> tokens::Result) -> TokenStream {
    with(item.clone()).unwrap_or_else(|error| code("$0; $1", &[error.into_tokens(), item]))
}

/// Makes the function an entry of the PTX, under its own name.
///
/// Its options are types, as in `#[kernel(f32, i32)]`, for each of which a generic kernel gets an entry `NAME_TYPE`;
/// `unchecked_indexing`, which drops the bounds checks of `slice[i]`; and `launch_context = name`, which binds what
/// `index_1d_u32` takes.
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, item: TokenStream) -> TokenStream {
    rewrite(item, |item| attributes::kernel(options, item))
}

/// Lets a function that is no kernel use `#[unroll]`. Otherwise helpers need no attribute.
#[proc_macro_attribute]
pub fn device(_: TokenStream, item: TokenStream) -> TokenStream {
    rewrite(item, attributes::device)
}

/// Groups kernels. The module stays as it is.
#[proc_macro_attribute]
pub fn cuda_module(_: TokenStream, item: TokenStream) -> TokenStream {
    item
}

/// `#[launch_bounds(threads)]` or `#[launch_bounds(threads, blocks)]`: the kernel's blocks have at most `threads`
/// threads, and it gets few enough registers that `blocks` of them fit on a multiprocessor.
#[proc_macro_attribute]
pub fn launch_bounds(bounds: TokenStream, item: TokenStream) -> TokenStream {
    rewrite(item, |item| attributes::launch_bounds(bounds, item))
}

/// States how the kernel is to be launched. The driver enforces `block = (x, y, z)`, and `dynamic_shared_alignment`
/// aligns that memory. The other keys are the host's to check; no generated code relies on them.
#[proc_macro_attribute]
pub fn launch_contract(terms: TokenStream, item: TokenStream) -> TokenStream {
    rewrite(item, |item| attributes::launch_contract(terms, item))
}

/// `#[cluster_launch(x, y, z)]`: the kernel's blocks run in clusters of this shape. Needs sm_90.
#[proc_macro_attribute]
pub fn cluster_launch(shape: TokenStream, item: TokenStream) -> TokenStream {
    rewrite(item, |item| attributes::cluster_launch(shape, item))
}

/// Puts a `ConstantMemory` static in constant memory, where the host finds it under its own name.
#[proc_macro_attribute]
pub fn constant(_: TokenStream, item: TokenStream) -> TokenStream {
    rewrite(item, attributes::constant)
}

/// On a `for`, `while` or `loop` in a `#[kernel]` or `#[device]` function: unrolls it fully, or as `#[unroll(N)]` by N.
#[proc_macro_attribute]
pub fn unroll(_: TokenStream, item: TokenStream) -> TokenStream {
    rewrite(item, |_| Err(Error::new(Span::call_site(), unroll::MISPLACED)))
}

/// Changes nothing: mirc finds out which functions synchronise.
#[proc_macro_attribute]
pub fn convergent(_: TokenStream, item: TokenStream) -> TokenStream {
    item
}

/// Changes nothing: mirc finds out which functions have no effects.
#[proc_macro_attribute]
pub fn pure(_: TokenStream, item: TokenStream) -> TokenStream {
    item
}

/// Changes nothing: mirc finds out which functions only read.
#[proc_macro_attribute]
pub fn readonly(_: TokenStream, item: TokenStream) -> TokenStream {
    item
}

/// Prints through the GPU's `printf`, with none of `core::fmt` in the kernel, and gives what `printf` returns.
///
/// A specifier is `{[argument][:[<|>][+][#][0][width][.precision][x|X|o|e|E|p]]}`. Numbers look as they do in C, so a
/// float has six decimals unless the specifier says otherwise.
#[proc_macro]
pub fn gpu_printf(input: TokenStream) -> TokenStream {
    printf::expand(input).unwrap_or_else(Error::into_tokens)
}

/// Inline PTX in CUDA's notation, for an `unsafe` block.
///
/// ```ignore
/// ptx_asm!("mad.lo.u32 %0, %1, %2, %%laneid;", out("=r") sum, in("r") a, in("n") 3);
/// ```
///
/// The constraints are `h`, `r`, `l` and `q` for integers of 16 to 128 bits, `f` and `d` for floats, `n` for an integer
/// constant and `C` for a byte-string constant. The code is taken to touch any memory, unless
/// `options(register_only)` says that it only computes its outputs; `may_diverge` adds that no other lane takes part.
#[proc_macro]
pub fn ptx_asm(input: TokenStream) -> TokenStream {
    ptx::expand(input).unwrap_or_else(Error::into_tokens)
}
