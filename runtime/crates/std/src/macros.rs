/// Prints to the host's standard output, which the host sees once the launch has ended.
#[macro_export]
macro_rules! print {
    ($($argument:tt)*) => {
        $crate::io::_print($crate::format_args!($($argument)*))
    };
}

/// [`print!`], then a newline.
#[macro_export]
#[allow_internal_unstable(format_args_nl)]
macro_rules! println {
    () => {
        $crate::print!("\n")
    };
    ($($argument:tt)*) => {
        $crate::io::_print($crate::format_args_nl!($($argument)*))
    };
}

/// The same as [`print!`]: the GPU has one output stream.
#[macro_export]
macro_rules! eprint {
    ($($argument:tt)*) => {
        $crate::print!($($argument)*)
    };
}

/// The same as [`println!`]: the GPU has one output stream.
#[macro_export]
macro_rules! eprintln {
    ($($argument:tt)*) => {
        $crate::println!($($argument)*)
    };
}

/// Prints each expression with its position and its value, and gives the values back.
#[macro_export]
macro_rules! dbg {
    () => {
        $crate::println!("[{}:{}:{}]", $crate::file!(), $crate::line!(), $crate::column!())
    };
    ($value:expr $(,)?) => {
        $crate::io::_debug($crate::stringify!($value), $value)
    };
    ($($value:expr),+ $(,)?) => {
        ($($crate::dbg!($value)),+)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! thread_local {
    ($($declaration:tt)*) => {
        $crate::compile_error!("the GPU has no thread-local statics; keep the value in a local variable");
    };
}
