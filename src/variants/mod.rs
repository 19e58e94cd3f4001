//! The stamped family: a config type for each file in `variants/`.

pub mod describe;
mod twin;

pub use self::twin::EngineSpec;
use crate::engine::Engine;
use crate::knobs::Knobs;

/// A search whose knobs were fixed at compile time.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    name: &'static str,
    description: &'static str,
    pub(crate) parent: Option<&'static str>,
    pub(crate) knobs: &'static Knobs,
    /// The network's file, if the evaluator is one.
    pub(crate) network: Option<&'static [u8]>,
    engine: fn() -> Engine,
}

// Constants and inlined functions, not statics: a binary then holds only the searches that it names.
impl Variant {
    /// The strongest variant.
    pub const DEFAULT: Self = stamped::VARIANT_DEFAULT;
    /// Every variant, the default first.
    pub const ALL: &'static [Self] = stamped::ALL;

    /// The variant from `variants/NAME.toml`.
    #[inline]
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|variant| variant.name == name).copied()
    }

    /// Its file's name, without `.toml`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What its file says of it.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// A fresh engine, with one thread and 16 MiB of hash.
    pub fn engine(&self) -> Engine {
        (self.engine)()
    }
}

/// The build script writes the one call of this.
macro_rules! family {
    (members { $($member:ident $fields:tt)* } $custom:ident $custom_fields:tt) => {paste! {
        $(stamp!($member $fields);)*
        stamp!($custom $custom_fields);
        pub(super) const ALL: &[Variant] = &[$([<$member:upper>]),*];
    }};
}

macro_rules! stamp {
    ($id:ident { $name:literal, $description:literal, $parent:expr, $evaluator:ty, $new_evaluator:expr, $network:expr, $knobs:expr }) => {
        paste! {
            #[derive(Clone)]
            struct [<$id:camel Config>];

            impl [<$id:camel Config>] {
                const KNOBS: Knobs = $knobs;

                #[inline]
                fn engine() -> Engine {
                    Engine::new(Self, $new_evaluator)
                }
            }

            impl Config for [<$id:camel Config>] {
                type Evaluator = $evaluator;

                #[inline(always)]
                fn knobs(&self) -> &Knobs {
                    &Self::KNOBS
                }
            }

            // No data: every knob is in the code. Quiet checks end. A reduction leaves a ply to search.
            assert_eq_size!([<$id:camel Config>], ());
            const_assert!([<$id:camel Config>]::KNOBS.quiescence.check_plies < 5);
            const_assert!([<$id:camel Config>]::KNOBS.reductions.depth > 1);

            pub const [<$id:upper>]: Variant = Variant {
                name: $name,
                description: $description,
                parent: $parent,
                knobs: &[<$id:camel Config>]::KNOBS,
                network: $network,
                engine: [<$id:camel Config>]::engine,
            };

            #[test]
            fn [<$id _visits_the_nodes_of_its_twin>]() {
                super::tests::assert_twin_agrees([<$id:upper>]);
            }
        }
    };
}

#[allow(non_snake_case, non_camel_case_types)]
pub mod stamped {
    use paste::paste;
    use static_assertions::{assert_eq_size, const_assert};

    use super::Variant;
    use crate::engine::Engine;
    use crate::eval::*;
    use crate::knobs::*;
    use crate::search::Config;

    include!(concat!(env!("OUT_DIR"), "/family.rs"));
}

#[cfg(test)]
mod tests;
