//! The knobs that a config starts from.

use super::sentence::Sentence;
use crate::knobs::{Domain, Knob, Knobs, See, is_same_text};

/// The knobs that a [`Config`](crate::Config) starts from: a shipped variant's, with any changes.
///
/// `docs/knobs.md` lists the keys. In a constant, a mistake is a compile error that says what is allowed.
///
/// ```
/// use standpat::Base;
///
/// const RAZORED: Base = Base::variant("chal").with("pruning.razoring", "true").with("pruning.razoring_margin", "300");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Base {
    pub(super) knobs: Knobs,
    /// The variant that they come from.
    pub(super) parent: Option<&'static str>,
}

/// Each shipped variant's name and knobs.
mod shipped {
    use crate::knobs::*;

    include!(concat!(env!("OUT_DIR"), "/knobs.rs"));
}

pub(super) use shipped::*;

impl Base {
    /// The strongest variant's, which change as it improves.
    ///
    /// ```
    /// # use standpat::{Base, Config, See, Tapered};
    /// struct Mine;
    ///
    /// impl Config for Mine {
    ///     const NAME: &'static str = "mine";
    ///     const BASE: Base = Base::DEFAULT;
    ///     type Evaluator = Tapered;
    /// }
    ///
    /// assert_eq!(Mine::SEE, See::Swap);
    /// ```
    pub const DEFAULT: Self = Self::variant("default");

    /// Plain alpha-beta, with every technique off. It never changes.
    ///
    /// ```
    /// # use standpat::{Base, Config, See, Tapered};
    /// struct Mine;
    ///
    /// impl Config for Mine {
    ///     const NAME: &'static str = "mine";
    ///     const BASE: Base = Base::ALL_OFF;
    ///     type Evaluator = Tapered;
    /// }
    ///
    /// assert_eq!((Mine::SEE, Mine::DELTA_MARGIN), (See::None, None));
    /// ```
    pub const ALL_OFF: Self = Self { knobs: Knobs::BASE, parent: None };

    /// Those of `variants/NAME.toml`.
    ///
    /// # Panics
    /// If no such variant is shipped.
    ///
    /// ```
    /// # use standpat::{Base, Config, Tapered};
    /// struct Mine;
    ///
    /// impl Config for Mine {
    ///     const NAME: &'static str = "mine";
    ///     const BASE: Base = Base::variant("checks-2");
    ///     type Evaluator = Tapered;
    /// }
    ///
    /// assert_eq!(Mine::CHECK_PLIES, 2);
    /// ```
    pub const fn variant(name: &str) -> Self {
        let mut names = Sentence::new("there is no variant ").quoted(name).text("; there are");
        let mut rest = KNOBS_BY_NAME;
        while let [(shipped, knobs), later @ ..] = rest {
            if is_same_text(name, shipped) {
                return Self { knobs: **knobs, parent: Some(shipped) };
            }
            names = names.text(" ").text(shipped);
            rest = later;
        }
        names.fail()
    }

    /// Sets the knob `section.key` to a value, written as in a variant file but without quotes.
    ///
    /// # Panics
    /// If there is no such knob or value, or the knob is switched on before one that it needs.
    ///
    /// ```
    /// # use standpat::{Base, Config, Tapered};
    /// struct Mine;
    ///
    /// impl Config for Mine {
    ///     const NAME: &'static str = "mine";
    ///     const BASE: Base = Base::ALL_OFF.with("quiescence.depth_limit", "4");
    ///     type Evaluator = Tapered;
    /// }
    ///
    /// assert_eq!(Mine::DEPTH_LIMIT, Some(4));
    /// ```
    #[must_use]
    pub const fn with(mut self, key: &str, value: &str) -> Self {
        if is_same_text(key, "evaluation.evaluator") {
            panic!("the evaluator is a type; set Config::Evaluator instead");
        }
        let Some(knob) = Knob::find(key) else {
            Sentence::new("unknown knob ").quoted(key).text("; docs/knobs.md lists them, as section.key").fail()
        };
        let Some(raw) = knob.raw_of(value) else {
            with_choices(Sentence::new(key).text(" cannot be ").quoted(value).text("; it takes "), knob).fail()
        };
        self.knobs.set_raw(knob, raw);
        if knob.is_on(&self.knobs) && !knob.can_act(&self.knobs) {
            let cause = Sentence::new(key).text(" has no effect without ");
            with_list(cause, knob.rules.needs).text("; set that first").fail();
        }
        self
    }

    pub(super) const fn check_plies(&self) -> u8 {
        self.knobs.quiescence.check_plies as u8
    }

    pub(super) const fn delta_margin(&self) -> Option<i32> {
        let quiescence = &self.knobs.quiescence;
        if quiescence.delta_pruning { Some(quiescence.delta_margin) } else { None }
    }

    pub(super) const fn see(&self) -> See {
        self.knobs.quiescence.see
    }

    pub(super) const fn depth_limit(&self) -> Option<u8> {
        match self.knobs.quiescence.depth_limit {
            Some(limit) => Some(limit as u8),
            None => None,
        }
    }
}

const fn with_choices(start: Sentence, knob: &Knob) -> Sentence {
    let (low, high) = knob.rules.range;
    match knob.domain {
        Domain::Switch => start.text("true or false"),
        Domain::Number => start.number(low).text(" to ").number(high),
        Domain::Limit => start.number(low).text(" to ").number(high).text(", or none"),
        Domain::Choice(words) => with_list(start, words),
    }
}

const fn with_list(start: Sentence, words: &[&str]) -> Sentence {
    match words {
        [] => start,
        [last] => start.text(last),
        [word, later @ ..] => with_list(start.text(word).text(" or "), later),
    }
}
