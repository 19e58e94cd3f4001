//! The two macros that turn the declarations into types and into the table of knobs.

/// Declares an enum whose values a variant file spells as the given words.
macro_rules! choice {
    ($name:ident { $($value:ident = $word:literal),* $(,)? }) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum $name { $($value),* }

        impl Value for $name {
            const DOMAIN: Domain = Domain::Choice(&[$($word),*]);

            fn to_raw(self) -> i32 {
                self as i32
            }

            fn from_raw(raw: i32) -> Self {
                [$(Self::$value),*][raw as usize]
            }
        }

        // With the type's name, so that the build script can print knobs as Rust.
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}::{}", stringify!($name), [$(stringify!($value)),*][*self as usize])
            }
        }
    };
}

/// Declares `Knobs`, a struct per section, and `KNOBS`, which describes each field.
macro_rules! knobs {
    ($($section:ident { $($(#[doc = $meaning:literal])+ $key:ident: $type:ty = $base:expr => $rules:expr;)* })*) => {paste::paste! {
        /// A value for every knob. `Debug` prints it as a Rust expression.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Knobs { $(pub $section: [<$section:camel Knobs>]),* }

        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub struct [<$section:camel Knobs>] { $($(#[doc = $meaning])+ pub $key: $type),* }
        )*

        impl Knobs {
            /// Where a file with no `extends` starts: every technique off. These values never change.
            pub const BASE: Self = Self { $($section: [<$section:camel Knobs>] { $($key: $base),* }),* };
        }

        pub static KNOBS: &[Knob] = &[$($(
            Knob::new(
                concat!(stringify!($section), ".", stringify!($key)),
                concat!($($meaning),+),
                <$type as Value>::DOMAIN,
                $rules,
                |knobs| knobs.$section.$key.to_raw(),
                |knobs, raw| knobs.$section.$key = Value::from_raw(raw),
            ),
        )*)*];
    }};
}

pub(super) use {choice, knobs};
