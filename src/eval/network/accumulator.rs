//! The hidden layer along the search's line. A move only notes what changed, until the layer is asked for.

use super::Weights;
use super::inputs::{View, is_mirrored};
use super::kernels::{Kernels, Row};
use crate::chess::{Color, Move, MoveKind, Piece, PieceKind, Position, Square};
use crate::platform::memory::boxed_array;

/// One for each value of a `u8`, which is more than any line needs.
const LEVELS: usize = 256;

type Placed = (Piece, Square);

#[derive(Clone, Copy)]
enum State {
    Current,
    /// The level before, with this change.
    Moved {
        from: Placed,
        to: Placed,
        victim: Option<Placed>,
    },
    /// To be summed afresh: at the root, after castling or en passant, or when a king has changed wings.
    Unknown,
}

#[derive(Clone)]
pub struct Accumulators<const WIDTH: usize> {
    views: Box<[[Row<WIDTH>; 2]; LEVELS]>,
    states: Box<[State; LEVELS]>,
    top: u8,
}

impl<const WIDTH: usize> Accumulators<WIDTH> {
    pub fn new() -> Self {
        Self { views: boxed_array([Row::ZERO; 2]), states: boxed_array(State::Unknown), top: 0 }
    }

    pub fn start(&mut self) {
        (self.top, self.states[0]) = (0, State::Unknown);
    }

    #[inline(always)]
    pub fn push(&mut self, before: &Position, mv: Move) {
        let (piece, from, to) = (before.mover(mv), mv.from(), mv.to());
        let changes_wings = piece.kind() == PieceKind::King && is_mirrored(from) != is_mirrored(to);
        let moved = |landed| State::Moved {
            from: (piece, from),
            to: (landed, to),
            victim: before.piece_on(to).map(|victim| (victim, to)),
        };
        self.top += 1;
        self.states[usize::from(self.top)] = match mv.kind() {
            MoveKind::Normal if !changes_wings => moved(piece),
            MoveKind::Promotion(kind) => moved(Piece::new(piece.color(), kind)),
            _ => State::Unknown,
        };
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// The hidden layer at the end of the line, where `position` is, by colour.
    #[inline(always)]
    pub fn current(
        &mut self,
        kernels: impl Kernels,
        weights: &Weights<WIDTH>,
        position: &Position,
    ) -> &[Row<WIDTH>; 2] {
        let top = usize::from(self.top);
        let views = [Color::White, Color::Black].map(|side| View::new(side, position.king(side)));
        let mut base = top;
        while let State::Moved { .. } = self.states[base] {
            base -= 1;
        }
        if let State::Unknown = self.states[base] {
            self.sum_afresh(kernels, weights, position, views);
        } else {
            for level in base + 1..top + 1 {
                self.apply_change(kernels, weights, level, views);
            }
        }
        &self.views[top]
    }

    #[inline(always)]
    fn sum_afresh(&mut self, kernels: impl Kernels, weights: &Weights<WIDTH>, position: &Position, views: [View; 2]) {
        for (sum, view) in self.views[usize::from(self.top)].iter_mut().zip(views) {
            let mut total = weights.biases;
            for square in position.occupied() {
                if let Some(piece) = position.piece_on(square) {
                    total = kernels.combine(&total, &weights.inputs[view.input(piece, square)], []);
                }
            }
            *sum = total;
        }
        self.states[usize::from(self.top)] = State::Current;
    }

    #[inline(always)]
    fn apply_change(&mut self, kernels: impl Kernels, weights: &Weights<WIDTH>, level: usize, views: [View; 2]) {
        let State::Moved { from, to, victim } = std::mem::replace(&mut self.states[level], State::Current) else {
            return;
        };
        for (side, view) in views.into_iter().enumerate() {
            let row = |(piece, square): Placed| &weights.inputs[view.input(piece, square)];
            let before = &self.views[level - 1][side];
            self.views[level][side] = match victim {
                None => kernels.combine(before, row(to), [row(from)]),
                Some(victim) => kernels.combine(before, row(to), [row(from), row(victim)]),
            };
        }
    }
}
