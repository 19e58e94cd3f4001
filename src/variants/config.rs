//! The trait that the search is generic over, and the checks that make a bad config a compile error.

use std::marker::PhantomData;

use super::Base;
use super::sentence::Sentence;
use crate::engine::Engine;
use crate::eval::Evaluator;
use crate::knobs::{EvaluatorKind, Knobs, See};
use crate::search::SearchConfig;

/// A search, fixed at compile time. The compiler folds every value into the code, so a technique that is off
/// costs nothing.
///
/// Four constants are the axes of quiescence search, which plays out captures at the end of each line. Each
/// defaults to its value in [`BASE`](Self::BASE), as does every other knob.
///
/// ```
/// use standpat::{Base, Config, Control, Game, Limits, Position, See, Tapered, Variant};
///
/// struct Sharp;
///
/// impl Config for Sharp {
///     const NAME: &'static str = "sharp";
///     const DESCRIPTION: &'static str = "Chal's search, with more checks";
///     const BASE: Base = Base::variant("chal");
///     const CHECK_PLIES: u8 = 2;
///     const DELTA_MARGIN: Option<i32> = None;
///     const SEE: See = See::PinAware;
///     const DEPTH_LIMIT: Option<u8> = Some(6);
///     type Evaluator = Tapered;
/// }
///
/// let mut engine = Variant::of::<Sharp>().engine();
/// let report = engine.search(&Game::new(Position::start()), &Limits::depth(3), &Control::default(), &mut |_| {});
/// assert!(report.best_move().is_some());
/// ```
///
/// A value out of range fails the build, here with `Config::CHECK_PLIES cannot be 7; it takes 0 to 4`:
///
/// ```compile_fail,E0080
/// struct Endless;
///
/// impl standpat::Config for Endless {
///     const NAME: &'static str = "endless";
///     const CHECK_PLIES: u8 = 7;
///     type Evaluator = standpat::Tapered;
/// }
///
/// const ENDLESS: standpat::Variant = standpat::Variant::of::<Endless>();
/// ```
pub trait Config: 'static {
    /// What UCI and the lab call it: letters, digits, `-`, `_` and `.`.
    const NAME: &'static str;

    /// One line, for `describe` and the lab's `list`.
    const DESCRIPTION: &'static str = "";

    /// Every knob that is not set below.
    const BASE: Base = Base::DEFAULT;

    /// For how many quiescence plies quiet checks are searched too: 0 to 4.
    const CHECK_PLIES: u8 = Self::BASE.check_plies();

    /// Delta pruning skips a capture when the evaluation, the victim and this many centipawns together stay
    /// below alpha: 0 to 2000, or `None` for no such pruning.
    const DELTA_MARGIN: Option<i32> = Self::BASE.delta_margin();

    /// How captures that lose material are recognised, to be skipped.
    const SEE: See = Self::BASE.see();

    /// The quiescence ply at which a side that is not in check stops capturing: 0 to 64, or `None` for no limit.
    const DEPTH_LIMIT: Option<u8> = Self::BASE.depth_limit();

    /// What scores a position: [`Network`](crate::Network), [`Handcrafted`](crate::Handcrafted),
    /// [`Tapered`](crate::Tapered), or one's own. Each thread gets a clone.
    type Evaluator: Evaluator + Default + Clone;
}

/// The search's view of a config. It holds no data: every knob is in the code.
pub struct Stamped<C>(PhantomData<fn() -> C>);

impl<C: Config> Stamped<C> {
    pub const KNOBS: Knobs = knobs_of::<C>();

    pub fn engine() -> Engine {
        Self::engine_with(C::Evaluator::default())
    }

    pub fn engine_with(evaluator: C::Evaluator) -> Engine {
        Engine::new(Self(PhantomData), evaluator)
    }
}

impl<C> Clone for Stamped<C> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

impl<C: Config> SearchConfig for Stamped<C> {
    type Evaluator = C::Evaluator;

    #[inline(always)]
    fn knobs(&self) -> &Knobs {
        &Self::KNOBS
    }
}

/// Panics, and so fails the build, on a value that is not allowed.
pub(super) const fn knobs_of<C: Config>() -> Knobs {
    let mut knobs = C::BASE.knobs;
    knobs.evaluation.evaluator = match C::Evaluator::BUILT_IN {
        Some(built_in) => built_in.kind,
        None => EvaluatorKind::Own,
    };
    let quiescence = &mut knobs.quiescence;
    quiescence.check_plies = in_range("CHECK_PLIES", "quiescence.check_plies", C::CHECK_PLIES as i32);
    quiescence.see = C::SEE;
    quiescence.delta_pruning = C::DELTA_MARGIN.is_some();
    if let Some(margin) = C::DELTA_MARGIN {
        quiescence.delta_margin = in_range("DELTA_MARGIN", "quiescence.delta_margin", margin);
    }
    quiescence.depth_limit = None;
    if let Some(limit) = C::DEPTH_LIMIT {
        quiescence.depth_limit = Some(in_range("DEPTH_LIMIT", "quiescence.depth_limit", limit as i32));
        // As in a variant file, checks that are only inherited may lie idle.
        if C::CHECK_PLIES > limit && C::CHECK_PLIES != C::BASE.check_plies() {
            let cause = Sentence::new("Config::CHECK_PLIES is past DEPTH_LIMIT; use 0 to ");
            cause.number(limit as i32).text(", or raise the limit").fail();
        }
    }
    knobs
}

const fn in_range(constant: &str, key: &str, value: i32) -> i32 {
    let knob = crate::knobs::Knob::find(key).expect("each axis is a knob");
    let (low, high) = knob.rules.range;
    if value < low || value > high {
        let cause = Sentence::new("Config::").text(constant).text(" cannot be ").number(value);
        cause.text("; it takes ").number(low).text(" to ").number(high).fail();
    }
    value
}

/// The lab's players are written `NAME,KEY=VALUE`, and UCI's words end at spaces.
pub(super) const fn check_name(name: &str) {
    let mut is_plain = !name.is_empty();
    let mut rest = name.as_bytes();
    while let [byte, later @ ..] = rest {
        is_plain &= byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.');
        rest = later;
    }
    if !is_plain {
        let cause = Sentence::new("Config::NAME cannot be ").quoted(name);
        cause.text("; use letters, digits, \"-\", \"_\" and \".\"").fail();
    }
}
