//! A config with its type erased, so that variants can be listed and chosen at run time.

use super::config::{Config, Stamped, check_name};
use crate::engine::Engine;
use crate::eval::{BoxedEvaluator, Evaluator};
use crate::knobs::Knobs;
use crate::search::Twin;

/// A search whose knobs were fixed at compile time.
///
/// ```
/// let chal = standpat::Variant::named("chal").expect("a shipped variant");
/// assert!(chal.description().contains("Chal"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    name: &'static str,
    description: &'static str,
    pub(crate) parent: Option<&'static str>,
    pub(crate) knobs: &'static Knobs,
    /// The network's file, if the evaluator is one.
    pub(crate) network: Option<&'static [u8]>,
    /// Set only in a `Family`, so that no other binary holds a twin.
    pub(super) own_evaluator: Option<OwnEvaluator>,
    engine: fn() -> Engine,
}

impl Variant {
    /// The variant that a config describes. A bad value in the config is a compile error here.
    ///
    /// ```
    /// # use standpat::{Config, Tapered, Variant};
    /// struct Mine;
    ///
    /// impl Config for Mine {
    ///     const NAME: &'static str = "mine";
    ///     type Evaluator = Tapered;
    /// }
    ///
    /// const MINE: Variant = Variant::of::<Mine>();
    /// assert_eq!(MINE.name(), "mine");
    /// ```
    pub const fn of<C: Config>() -> Self {
        const { check_name(C::NAME) };
        Self::sharing_search::<C, C>()
    }

    /// `C`, on the search of an equal config, which is then compiled only once.
    pub(super) const fn sharing_search<C: Config, Equal: Config>() -> Self {
        Self {
            name: C::NAME,
            description: C::DESCRIPTION,
            parent: C::BASE.parent,
            knobs: &Stamped::<C>::KNOBS,
            network: match C::Evaluator::BUILT_IN {
                Some(built_in) => built_in.network,
                None => None,
            },
            own_evaluator: None,
            engine: Stamped::<Equal>::engine,
        }
    }

    /// Its config's name; for a shipped variant, that of its file without `.toml`.
    ///
    /// ```
    /// # use standpat::Variant;
    /// assert_eq!(Variant::DEFAULT.name(), "default");
    /// ```
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What its config or file says of it.
    ///
    /// ```
    /// # use standpat::Variant;
    /// assert!(Variant::DEFAULT.description().contains("strongest"));
    /// ```
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// A fresh engine, with one thread and 16 MiB of hash.
    ///
    /// ```
    /// # use standpat::{Control, Game, Limits, Position, Variant};
    /// let game = Game::new(Position::start());
    /// let report = Variant::DEFAULT.engine().search(&game, &Limits::nodes(100), &Control::default(), &mut |_| {});
    /// assert!(report.best_move().is_some());
    /// ```
    pub fn engine(&self) -> Engine {
        (self.engine)()
    }
}

/// The ways to use an evaluator from another crate, whose type the lab does not know.
#[derive(Clone, Copy, Debug)]
pub struct OwnEvaluator {
    type_name: &'static str,
    pub twin: fn(Knobs) -> Engine,
    pub boxed: fn() -> BoxedEvaluator,
}

impl OwnEvaluator {
    pub fn of<E: Evaluator + Default + Clone>() -> Self {
        Self {
            type_name: std::any::type_name::<E>(),
            twin: |knobs| Engine::new(Twin::new(knobs), E::default()),
            boxed: || BoxedEvaluator::new(E::default()),
        }
    }
}

impl PartialEq for OwnEvaluator {
    fn eq(&self, other: &Self) -> bool {
        self.type_name == other.type_name
    }
}
