//! The shipped variants: a `Config` for each file in `variants/`. The build script writes the macros' calls.
#![allow(missing_docs, non_snake_case, non_camel_case_types)]

use paste::paste;
use static_assertions::{assert_eq_size, const_assert};

use super::config::Stamped;
use super::{Base, Config, Variant};
use crate::chess::{Move, Position};
use crate::eval::{self, BuiltIn, Evaluator, Handcrafted, Tapered};
use crate::knobs::{EvaluatorKind, See};

// Constants and inlined functions, not statics: a binary then holds only the searches that it names.
impl Variant {
    /// The strongest variant.
    ///
    /// ```
    /// # use standpat::Variant;
    /// assert_eq!(Variant::DEFAULT.name(), Variant::ALL[0].name());
    /// ```
    pub const DEFAULT: Self = VARIANT_DEFAULT;
    /// Every shipped variant, the default first.
    ///
    /// ```
    /// # use standpat::Variant;
    /// assert!(Variant::ALL.iter().any(|variant| variant.name() == "chessml"));
    /// ```
    pub const ALL: &'static [Self] = ALL;

    /// The variant from `variants/NAME.toml`.
    ///
    /// ```
    /// # use standpat::Variant;
    /// assert!(Variant::named("chal").is_some() && Variant::named("other").is_none());
    /// ```
    #[inline]
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|variant| variant.name() == name).copied()
    }
}

/// `default`'s stamped search, which is faster than the twin, with another network of the shipped one's width.
#[cfg(feature = "lab")]
pub(crate) fn default_with_network(file: &[u8]) -> Option<crate::engine::Engine> {
    let network: Box<dyn std::any::Any> = Box::new(Network(eval::Network::load(file).ok()?));
    // It is the variant's file that says which evaluator `default` has.
    Some(Stamped::<VariantDefaultConfig>::engine_with(*network.downcast().ok()?))
}

/// The braces hold the file's values. `$equal` is the first variant with the same values, perhaps this one.
macro_rules! variant {
    ($id:ident searches as $equal:ident, extends $parent:expr, { $($item:item)* }) => {paste! {
        struct [<$id:camel Config>];

        impl Config for [<$id:camel Config>] {
            const BASE: Base = Base { knobs: super::base::[<$id:upper _KNOBS>], parent: $parent };
            $($item)*
        }

        // No data: every knob is in the code. Quiet checks end. A reduction leaves a ply to search.
        assert_eq_size!(Stamped<[<$id:camel Config>]>, ());
        const_assert!([<$id:camel Config>]::CHECK_PLIES < 5);
        const_assert!(Stamped::<[<$id:camel Config>]>::KNOBS.reductions.depth > 1);

        pub const [<$id:upper>]: Variant = Variant::sharing_search::<[<$id:camel Config>], [<$equal:camel Config>]>();

        #[test]
        fn [<$id _visits_the_nodes_of_its_twin>]() {
            assert_eq!(*[<$id:upper>].knobs, super::base::[<$id:upper _KNOBS>]);
            super::tests::assert_twin_agrees([<$id:upper>]);
        }
    }};
}

/// An evaluator type for each network file, so that a config can name its network.
macro_rules! network {
    ($name:ident, $width:expr, $file:ident) => {
        /// The shipped efficiently updatable neural network (NNUE), which is the strongest evaluator.
        ///
        /// ```
        /// # use standpat::{Evaluator, Network, Position, Rules};
        /// let position = Position::from_fen("4k3/pppp4/8/8/8/8/PPPP4/3QK3 w - -", Rules::Standard)?;
        /// let mut network = Network::default();
        /// network.start(&position);
        /// assert!(network.evaluate(&position) > 300);
        /// # Ok::<(), standpat::FenError>(())
        /// ```
        #[derive(Clone)]
        pub struct $name(eval::Network<$width>);

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self(eval::Network::embedded($file))
            }
        }

        impl Evaluator for $name {
            const BUILT_IN: Option<BuiltIn> = Some(BuiltIn { kind: EvaluatorKind::Network, network: Some($file) });

            #[inline(always)]
            fn evaluate(&mut self, position: &Position) -> i32 {
                self.0.evaluate(position)
            }

            #[inline(always)]
            fn prepare(&mut self, position: &Position) {
                self.0.prepare(position);
            }

            #[inline(always)]
            fn start(&mut self, root: &Position) {
                self.0.start(root);
            }

            #[inline(always)]
            fn push(&mut self, before: &Position, mv: Move) {
                self.0.push(before, mv);
            }

            #[inline(always)]
            fn pop(&mut self) {
                self.0.pop();
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/family.rs"));
