//! What scores positions for the search.

use super::Signals;
use crate::chess::{Move, Position};
use crate::knobs::EvaluatorKind;

/// Scores positions along the line that a search is on. Only [`evaluate`](Self::evaluate) is required.
///
/// ```
/// use standpat::{Evaluator, PieceKind, Position, Rules};
///
/// struct PawnCount;
///
/// impl Evaluator for PawnCount {
///     fn evaluate(&mut self, position: &Position) -> i32 {
///         let pawns = |color| position.pieces(color, PieceKind::Pawn).count();
///         100 * (pawns(position.side()) - pawns(!position.side()))
///     }
/// }
///
/// let position = Position::from_fen("4k3/8/8/8/8/8/4P3/4K3 b - - 0 1", Rules::Standard)?;
/// assert_eq!(PawnCount.evaluate(&position), -100);
/// # Ok::<(), standpat::FenError>(())
/// ```
///
/// An evaluator that updates its state move by move follows the line through [`start`](Self::start),
/// [`push`](Self::push) and [`pop`](Self::pop).
pub trait Evaluator: Send + 'static {
    /// Centipawns for the side to move, in the position that the calls below have led to. The search clamps
    /// it to ±20,000 and may store it, so it should depend on the position alone.
    ///
    /// ```
    /// # use standpat::{Evaluator, Position, Rules, Tapered};
    /// let queen_down = Position::from_fen("3qk3/8/8/8/8/8/8/4K3 w - -", Rules::Standard)?;
    /// let mut evaluator = Tapered::default();
    /// evaluator.start(&queen_down);
    /// assert!(evaluator.evaluate(&queen_down) < -500);
    /// # Ok::<(), standpat::FenError>(())
    /// ```
    fn evaluate(&mut self, position: &Position) -> i32;

    /// A new line starts at `root`.
    ///
    /// ```
    /// # use standpat::{Evaluator, Network, Position};
    /// let mut network = Network::default();
    /// network.start(&Position::start());
    /// assert!(network.evaluate(&Position::start()).abs() < 100);
    /// ```
    #[inline(always)]
    fn start(&mut self, _root: &Position) {}

    /// The line grows by a move, to 127 at most. Null moves, which only change the side to move, are not reported.
    ///
    /// ```
    /// # use standpat::{Evaluator, Game, Network, Position};
    /// let start = Position::start();
    /// let mut game = Game::new(start.clone());
    /// game.play_uci("e2e4")?;
    /// let (mut followed, mut fresh) = (Network::default(), Network::default());
    /// followed.start(&start);
    /// followed.push(&start, start.parse_uci("e2e4")?);
    /// fresh.start(game.position());
    /// assert_eq!(followed.evaluate(game.position()), fresh.evaluate(game.position()));
    /// # Ok::<(), standpat::MoveError>(())
    /// ```
    #[inline(always)]
    fn push(&mut self, _before: &Position, _mv: Move) {}

    /// The last move is taken back.
    ///
    /// ```
    /// # use standpat::{Evaluator, Network, Position};
    /// let start = Position::start();
    /// let mut network = Network::default();
    /// network.start(&start);
    /// let score = network.evaluate(&start);
    /// network.push(&start, start.parse_san("e4")?);
    /// network.pop();
    /// assert_eq!(network.evaluate(&start), score);
    /// # Ok::<(), standpat::MoveError>(())
    /// ```
    #[inline(always)]
    fn pop(&mut self) {}

    /// The search is waiting for memory: a good time for work that `evaluate` would do anyway, for this
    /// position or those after it.
    ///
    /// ```
    /// # use standpat::{Evaluator, Network, Position};
    /// let start = Position::start();
    /// let mut network = Network::default();
    /// network.start(&start);
    /// let score = network.evaluate(&start);
    /// network.prepare(&start);
    /// assert_eq!(network.evaluate(&start), score);
    /// ```
    #[inline(always)]
    fn prepare(&mut self, _position: &Position) {}

    /// An evaluator that finds the signals anyway shares the work.
    #[doc(hidden)]
    fn evaluate_with_signals(&mut self, position: &Position) -> (i32, Signals) {
        (self.evaluate(position), Signals::of(position))
    }

    /// `None` for every evaluator of another crate.
    #[doc(hidden)]
    const BUILT_IN: Option<BuiltIn> = None;
}

/// How the twin makes one of this crate's evaluators.
#[derive(Clone, Copy)]
pub struct BuiltIn {
    pub kind: EvaluatorKind,
    pub network: Option<&'static [u8]>,
}

/// Any evaluator behind a pointer, for a search that need not be compiled for each.
pub struct BoxedEvaluator(Box<dyn Methods>);

impl BoxedEvaluator {
    pub fn new(evaluator: impl Evaluator) -> Self {
        Self(Box::new(evaluator))
    }
}

/// `Evaluator` without its constant, which `dyn` does not allow.
trait Methods: Send {
    fn dyn_evaluate(&mut self, position: &Position) -> i32;
    fn dyn_evaluate_with_signals(&mut self, position: &Position) -> (i32, Signals);
    fn dyn_start(&mut self, root: &Position);
    fn dyn_push(&mut self, before: &Position, mv: Move);
    fn dyn_pop(&mut self);
}

impl<E: Evaluator> Methods for E {
    fn dyn_evaluate(&mut self, position: &Position) -> i32 {
        self.evaluate(position)
    }

    fn dyn_evaluate_with_signals(&mut self, position: &Position) -> (i32, Signals) {
        self.evaluate_with_signals(position)
    }

    fn dyn_start(&mut self, root: &Position) {
        self.start(root);
    }

    fn dyn_push(&mut self, before: &Position, mv: Move) {
        self.push(before, mv);
    }

    fn dyn_pop(&mut self) {
        self.pop();
    }
}

impl Evaluator for BoxedEvaluator {
    fn evaluate(&mut self, position: &Position) -> i32 {
        self.0.dyn_evaluate(position)
    }

    fn evaluate_with_signals(&mut self, position: &Position) -> (i32, Signals) {
        self.0.dyn_evaluate_with_signals(position)
    }

    fn start(&mut self, root: &Position) {
        self.0.dyn_start(root);
    }

    fn push(&mut self, before: &Position, mv: Move) {
        self.0.dyn_push(before, mv);
    }

    fn pop(&mut self) {
        self.0.dyn_pop();
    }
}
