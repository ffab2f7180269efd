pub mod cmath {
    //! libdevice's functions, under the names of C's maths library.

    macro_rules! libdevice {
        ($parameters:tt $($single:ident $double:ident),*) => {$(
            libdevice!(@declare $single f32 $parameters);
            libdevice!(@declare $double f64 $parameters);
        )*};
        (@declare $name:ident $float:ident ($($parameter:ident),*)) => {
            unsafe extern "C" {
                #[link_name = concat!("__nv_", stringify!($name))]
                pub safe fn $name($($parameter: $float),*) -> $float;
            }
        };
    }

    libdevice!((x) cbrtf cbrt, tanf tan, asinf asin, acosf acos, atanf atan, expm1f expm1, log1pf log1p);
    libdevice!((x) sinhf sinh, coshf cosh, tanhf tanh, asinhf asinh, acoshf acosh, atanhf atanh);
    libdevice!((x) tgammaf tgamma, lgammaf lgamma, erff erf, erfcf erfc);
    libdevice!((x, y) fdimf fdim, hypotf hypot, atan2f atan2);
}
