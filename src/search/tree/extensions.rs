//! Moves that cost less than a ply.

use super::node::{Candidate, Node};
use crate::chess::{Move, PieceKind, Position};
use crate::search::{Depth, SearchConfig, Searcher};

/// Bishop for knight is still an even trade.
const EVEN_TRADE: i32 = 50;

impl<C: SearchConfig> Searcher<C> {
    /// The extension of the move just played, which is also noted on the stack.
    #[inline(always)]
    pub(in crate::search) fn extend(
        &mut self,
        node: &Node,
        candidate: Candidate,
        child: &Position,
        singular: Depth,
    ) -> Depth {
        if self.knobs().evaluates_moves() {
            self.evaluate_with_signals(child, node.ply.next());
        }
        let extension = if singular == Depth::ZERO { self.extension(node, candidate.mv, child) } else { singular };
        let frame = &mut self.stack[node.ply];
        frame.extended = extension > Depth::ZERO;
        frame.double_extensions += u8::from(extension > Depth::ONE);
        extension
    }

    /// Lines stop growing at twice the iteration's depth, or the search might never end.
    #[inline(always)]
    pub(in crate::search) fn may_extend(&self, node: &Node) -> bool {
        (node.ply.index() as i32) < 2 * self.root_depth
    }

    /// The reasons add up, to a ply at most.
    #[inline(always)]
    fn extension(&self, node: &Node, mv: Move, child: &Position) -> Depth {
        if !self.may_extend(node) {
            return Depth::ZERO;
        }
        let forcing = [
            self.is_single_reply(node),
            self.threatens_mate(node),
            self.is_recapture(node, mv),
            self.reaches_seventh(node, mv),
        ];
        let quarters = self.knobs().extensions.quarters * forcing.into_iter().map(i32::from).sum::<i32>();
        let by_signals = self.king_pressure(node) + self.passed_pawns(node);
        (self.check_extension(child) + Depth::quarters(quarters) + by_signals).min(Depth::ONE)
    }

    /// A check has few replies, so the extra ply is cheap.
    #[inline(always)]
    fn check_extension(&self, child: &Position) -> Depth {
        if self.knobs().extensions.check && child.in_check() { Depth::ONE } else { Depth::ZERO }
    }

    #[inline(always)]
    fn is_single_reply(&self, node: &Node) -> bool {
        self.knobs().extensions.single_reply && node.position.in_check() && node.position.count_moves() == 1
    }

    #[inline(always)]
    fn threatens_mate(&self, node: &Node) -> bool {
        self.knobs().extensions.mate_threat && self.signals(node.ply.next()).mate_threat
    }

    /// An even trade uses two plies and changes little, which would push threats over the horizon.
    #[inline(always)]
    fn is_recapture(&self, node: &Node, mv: Move) -> bool {
        if !self.knobs().extensions.recapture {
            return false;
        }
        let last = self.stack.before(node.ply, 1);
        let is_even = |(lost, won): (PieceKind, PieceKind)| (lost.value() - won.value()).abs() <= EVEN_TRADE;
        last.mv.is_some_and(|last| last.to() == mv.to())
            && last.victim.zip(node.position.victim(mv)).is_some_and(is_even)
    }

    #[inline(always)]
    fn reaches_seventh(&self, node: &Node, mv: Move) -> bool {
        self.knobs().extensions.pawn_to_seventh
            && node.position.mover(mv).kind() == PieceKind::Pawn
            && mv.to().rank() == node.position.side().rank(6)
    }

    /// A growing attack is worth more than the evaluation can tell.
    #[inline(always)]
    fn king_pressure(&self, node: &Node) -> Depth {
        if self.knobs().extensions.king_pressure { self.earned_by(self.pressure_rise(node)) } else { Depth::ZERO }
    }

    /// So is a pawn that gets away.
    #[inline(always)]
    fn passed_pawns(&self, node: &Node) -> Depth {
        if self.knobs().extensions.passed_pawns { self.earned_by(self.passer_rise(node)) } else { Depth::ZERO }
    }

    #[inline(always)]
    fn earned_by(&self, rise: i32) -> Depth {
        Depth::quarters(rise.max(0) / self.knobs().extensions.rise_per_quarter)
    }

    /// How much the move just played raised the pressure on the enemy king.
    #[inline(always)]
    pub(in crate::search) fn pressure_rise(&self, node: &Node) -> i32 {
        let them = !node.position.side();
        self.signals(node.ply.next()).king_danger[them] - self.signals(node.ply).king_danger[them]
    }

    /// How much it raised the mover's passed-pawn score.
    #[inline(always)]
    pub(in crate::search) fn passer_rise(&self, node: &Node) -> i32 {
        let us = node.position.side();
        self.signals(node.ply.next()).passed_pawns[us] - self.signals(node.ply).passed_pawns[us]
    }
}
