//! Scores, with all mate arithmetic, and the windows and bounds that go with them.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use static_assertions::const_assert;

use super::depth::{MAX_PLY, Ply};

/// Centipawns for the side to move, or a mate.
///
/// ```
/// # use standpat::{Control, Game, Limits, Position, Rules, Variant};
/// let position = Position::from_fen("6k1/5ppp/8/8/8/8/8/R3K3 w - -", Rules::Standard)?;
/// let game = Game::new(position);
/// let report = Variant::DEFAULT.engine().search(&game, &Limits::depth(3), &Control::default(), &mut |_| {});
/// assert_eq!(report.score().to_string(), "mate 1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

const MATE: i32 = 32_000;
/// Room for a mate that the table found beyond the deepest ply.
const LONGEST_MATE: i32 = 4 * MAX_PLY as i32;
/// A win that is certain, with no distance to mate: a tablebase's.
const KNOWN_WIN: i32 = 30_000;
const MOST_CENTIPAWNS: i32 = 20_000;
const_assert!(MATE + LONGEST_MATE < i16::MAX as i32);

impl Score {
    pub(crate) const DRAW: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(MATE + 1);

    /// An evaluation, kept clear of the decisive scores.
    #[inline(always)]
    pub(crate) fn estimate(centipawns: i32) -> Self {
        Self(centipawns.clamp(-MOST_CENTIPAWNS, MOST_CENTIPAWNS))
    }

    #[inline(always)]
    pub(crate) const fn mate_at(ply: Ply) -> Self {
        Self(MATE - ply.index() as i32)
    }

    #[inline(always)]
    pub(crate) const fn mated_at(ply: Ply) -> Self {
        Self(-Self::mate_at(ply).0)
    }

    pub(crate) const fn known_win_at(ply: Ply) -> Self {
        Self(KNOWN_WIN - ply.index() as i32)
    }

    /// The inverse of `mate_in`, as far as a `Ply` reaches.
    pub(crate) fn mate_in_moves(moves: i32) -> Self {
        let ply = |plies: i64| Ply(plies.min(u8::MAX.into()) as u8);
        if moves > 0 {
            Self::mate_at(ply(2 * i64::from(moves) - 1))
        } else {
            Self::mated_at(ply(-2 * i64::from(moves)))
        }
    }

    /// The score as a number. For a mate it is beyond ±30,000.
    ///
    /// ```
    /// # use standpat::{Control, Game, Limits, Position, Variant};
    /// let game = Game::new(Position::start());
    /// let report = Variant::DEFAULT.engine().search(&game, &Limits::depth(3), &Control::default(), &mut |_| {});
    /// assert!(report.score().centipawns().abs() < 200);
    /// ```
    #[inline(always)]
    pub const fn centipawns(self) -> i32 {
        self.0
    }

    /// Moves until mate; negative or zero if the side to move is the one mated.
    ///
    /// ```
    /// # use standpat::{Control, Game, Limits, Position, Rules, Variant};
    /// let position = Position::from_fen("6k1/5ppp/8/8/8/8/8/R3K3 w - -", Rules::Standard)?;
    /// let game = Game::new(position);
    /// let report = Variant::DEFAULT.engine().search(&game, &Limits::depth(3), &Control::default(), &mut |_| {});
    /// assert_eq!(report.score().mate_in(), Some(1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn mate_in(self) -> Option<i32> {
        self.plies_to_mate().map(|plies| self.0.signum() * ((plies + 1) / 2))
    }

    #[inline(always)]
    pub(crate) fn plies_to_mate(self) -> Option<i32> {
        Some(MATE - self.0.abs()).filter(|&plies| plies <= LONGEST_MATE)
    }

    #[inline(always)]
    pub(crate) const fn is_decisive(self) -> bool {
        self.0.abs() >= KNOWN_WIN - LONGEST_MATE
    }

    #[inline(always)]
    pub(crate) const fn is_loss(self) -> bool {
        self.0 <= -(KNOWN_WIN - LONGEST_MATE)
    }

    /// For the table: a distance counted from this node, which another path may reach at another ply.
    #[inline(always)]
    pub(crate) fn to_stored(self, ply: Ply) -> i16 {
        (self.0 + self.distance_sign() * ply.index() as i32) as i16
    }

    #[inline(always)]
    pub(crate) fn from_stored(stored: i16, ply: Ply) -> Self {
        let score = Self(stored.into());
        score - score.distance_sign() * ply.index() as i32
    }

    #[inline(always)]
    fn distance_sign(self) -> i32 {
        if self.is_decisive() { self.0.signum() } else { 0 }
    }

    /// So many hundredths of the way to `other`.
    #[inline(always)]
    pub(crate) fn toward(self, other: Self, hundredths: i32) -> Self {
        self + (other - self) * hundredths / 100
    }

    #[inline(always)]
    pub(crate) fn midpoint(self, other: Self) -> Self {
        Self((self.0 + other.0) / 2)
    }
}

/// As UCI writes it: `cp 25` or `mate -3`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mate_in() {
            Some(moves) => write!(f, "mate {moves}"),
            None => write!(f, "cp {}", self.0),
        }
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;

    #[inline(always)]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

/// How a score relates to the true one.
///
/// ```
/// # use standpat::{Bound, Control, Game, Limits, Position, Variant};
/// let game = Game::new(Position::start());
/// let report = Variant::DEFAULT.engine().search(&game, &Limits::depth(3), &Control::default(), &mut |_| {});
/// assert_eq!(report.lines[0].bound, Bound::Exact);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bound {
    /// The truth is at least this.
    Lower = 1,
    /// The truth is at most this.
    Upper = 2,
    /// It is the truth.
    Exact = 3,
}

impl Bound {
    /// Whether `score`, with this bound, tells on which side of `threshold` the truth lies.
    #[inline(always)]
    pub(crate) fn settles(self, score: Score, threshold: Score) -> bool {
        self != if score >= threshold { Self::Upper } else { Self::Lower }
    }
}

/// The scores that matter at a node: those above alpha and below beta.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// The zero window that asks whether the score reaches `beta`.
    #[inline(always)]
    pub fn reaching(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }

    #[inline(always)]
    pub fn bound_of(self, score: Score) -> Bound {
        if score >= self.beta {
            Bound::Lower
        } else if score > self.alpha {
            Bound::Exact
        } else {
            Bound::Upper
        }
    }

    /// Whether the score is above beta by a number of centipawns. Beside a mate, the gap means nothing.
    #[inline(always)]
    pub(crate) fn is_overshot_by(self, score: Score) -> bool {
        score > self.beta && !score.is_decisive() && !self.beta.is_decisive()
    }
}

/// The same window, as the opponent sees it.
impl Neg for Window {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}
