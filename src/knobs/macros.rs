//! The two macros that turn the declarations into types and into the table of knobs.

/// Declares an enum whose values a variant file spells as the given words. Values after a `;` have no spelling.
macro_rules! choice {
    ($(#[$attribute:meta])* $name:ident {
        $($(#[doc = $doc:literal])* $value:ident = $word:literal),* $(,)?
        $(; $(#[doc = $unspelled_doc:literal])* $unspelled:ident)?
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum $name {
            $($(#[doc = $doc])* $value,)*
            $($(#[doc = $unspelled_doc])* $unspelled)?
        }

        impl Raw<$name> {
            pub const DOMAIN: Domain = Domain::Choice(&[$($word),*]);

            pub const fn of(value: $name) -> i32 {
                value as i32
            }

            pub const fn value(raw: i32) -> $name {
                [$($name::$value,)* $($name::$unspelled)?][raw as usize]
            }
        }

        // With the type's name, so that the build script can print knobs as Rust.
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let names = [$(stringify!($value),)* $(stringify!($unspelled))?];
                write!(f, "{}::{}", stringify!($name), names[*self as usize])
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

        /// What is known about one knob.
        pub struct Knob {
            /// `section.key`
            pub name: &'static str,
            pub meaning: &'static str,
            pub domain: Domain,
            pub rules: Rules,
            pub get: fn(&Knobs) -> i32,
            /// Takes only what `parse` or `get` gave.
            pub set: fn(&mut Knobs, i32),
            field: Field,
        }

        #[derive(Clone, Copy)]
        enum Field { $($([<$section:camel $key:camel>]),*),* }

        pub static KNOBS: &[Knob] = &[$($(
            Knob {
                name: concat!(stringify!($section), ".", stringify!($key)),
                meaning: concat!($($meaning),+).trim_ascii(),
                domain: Raw::<$type>::DOMAIN,
                rules: $rules,
                get: |knobs| Raw::<$type>::of(knobs.$section.$key),
                set: |knobs, raw| knobs.$section.$key = Raw::<$type>::value(raw),
                field: Field::[<$section:camel $key:camel>],
            },
        )*)*];

        impl Knobs {
            /// Where a file with no `extends` starts: every technique off. These values never change.
            pub const BASE: Self = Self { $($section: [<$section:camel Knobs>] { $($key: $base),* }),* };

            /// `Knob::get` for a constant, which cannot call through a pointer.
            pub const fn raw(&self, knob: &Knob) -> i32 {
                match knob.field {
                    $($(Field::[<$section:camel $key:camel>] => Raw::<$type>::of(self.$section.$key),)*)*
                }
            }

            /// `Knob::set` for a constant.
            pub const fn set_raw(&mut self, knob: &Knob, raw: i32) {
                match knob.field {
                    $($(Field::[<$section:camel $key:camel>] => self.$section.$key = Raw::<$type>::value(raw),)*)*
                }
            }
        }
    }};
}

pub(super) use {choice, knobs};
