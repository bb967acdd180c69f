//! A program that names all that release 1 made public, and must keep compiling. Later releases may add to it.
//!
//! A function is given the type of a pointer or, if it is generic, is called with the least that it asked for.

#![allow(dead_code, reason = "it is checked by compiling")]
#![allow(clippy::needless_match, clippy::type_complexity, reason = "variants and signatures are spelt out")]

/// The type has each trait.
macro_rules! implements {
    ($type:ty: $($bound:path),+) => {
        const _: () = {
            const fn check<T: $($bound +)+>() {}
            check::<$type>();
        };
    };
}

/// The struct has these fields, and may have more.
macro_rules! fields {
    ($type:ty { $($field:ident: $kind:ty),+ $(,)? }) => {
        $(const _: fn($type) -> $kind = |it| it.$field;)+
    };
}

/// A literal of these fields alone makes the struct.
macro_rules! literal {
    ($type:ident { $($field:ident: $kind:ty),+ $(,)? }) => {
        const _: fn($($kind),+) -> $type = |$($field),+| $type { $($field),+ };
    };
}

mod alien;
mod benchmarks;
mod extractors;
mod learning;
mod reading;
mod rules;
mod scene;

/// States the type of a variant's content.
fn is<T>(it: T) -> T {
    it
}
