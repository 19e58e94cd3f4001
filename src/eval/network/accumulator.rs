//! The hidden layer along the search's line. A move only notes what changed, until the layer is asked for.

use super::inputs::{View, is_mirrored};
use super::kernels::Kernels;
use super::rows::{Block, Rows, Width};
use super::snapshots::Snapshots;
use super::weights::Weights;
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
    /// To be taken from the snapshots: at the root, after castling or en passant, or when a king has changed wings.
    Unknown,
}

#[derive(Clone)]
pub struct Accumulators<W> {
    /// For each colour's view, a row for each level.
    sums: [Rows<W>; 2],
    states: Box<[State; LEVELS]>,
    top: u8,
    snapshots: Snapshots<W>,
}

impl<W: Width> Accumulators<W> {
    pub fn new(weights: &Weights<W>) -> Self {
        Self {
            sums: Color::ALL.map(|_| Rows::zeroed(weights.width, LEVELS)),
            states: boxed_array(State::Unknown),
            top: 0,
            snapshots: Snapshots::new(weights),
        }
    }

    pub fn start(&mut self) {
        self.top = 0;
        self.states[0] = State::Unknown;
    }

    #[inline(always)]
    pub fn push(&mut self, before: &Position, mv: Move) {
        let piece = before.mover(mv);
        let (from, to) = (mv.from(), mv.to());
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

    /// One side's hidden layer at the end of the line, as `update` left it.
    #[inline(always)]
    pub fn hidden_layer(&self, side: Color) -> &[Block] {
        self.sums[side].row(self.top.into())
    }

    /// Works out the hidden layer at the end of the line, where `position` is.
    #[inline(always)]
    pub fn update(&mut self, kernels: impl Kernels, weights: &Weights<W>, position: &Position) {
        let top = usize::from(self.top);
        let view = |side| View::new(side, position.king(side));
        let views = [view(Color::White), view(Color::Black)];
        let mut base = top;
        while let State::Moved { .. } = self.states[base] {
            base -= 1;
        }
        if let State::Unknown = self.states[base] {
            self.refresh(kernels, weights, position);
        } else {
            for level in base + 1..top + 1 {
                self.apply_change(kernels, weights, level, views);
            }
        }
    }

    #[inline(always)]
    fn refresh(&mut self, kernels: impl Kernels, weights: &Weights<W>, position: &Position) {
        let top = usize::from(self.top);
        for side in Color::ALL {
            self.sums[side].row_mut(top).copy_from_slice(self.snapshots.sum(kernels, weights, position, side));
        }
        self.states[top] = State::Current;
    }

    #[inline(always)]
    fn apply_change(&mut self, kernels: impl Kernels, weights: &Weights<W>, level: usize, views: [View; 2]) {
        let State::Moved { from, to, victim } = std::mem::replace(&mut self.states[level], State::Current) else {
            return;
        };
        for side in 0..2 {
            let row = |(piece, square): Placed| weights.inputs.row(views[side].input(piece, square));
            let (before, after) = self.sums[side].row_and_next(level - 1);
            match victim {
                None => combine(kernels, after, before, row(to), [row(from)]),
                Some(victim) => combine(kernels, after, before, row(to), [row(from), row(victim)]),
            }
        }
    }
}

/// `result = base + added - removed`, in one pass.
#[inline(always)]
fn combine<const N: usize>(
    kernels: impl Kernels,
    result: &mut [Block],
    base: &[Block],
    added: &[Block],
    removed: [&[Block]; N],
) {
    for index in 0..base.len() {
        let mut block = kernels.add(&base[index], &added[index]);
        for row in 0..N {
            block = kernels.subtract(&block, &removed[row][index]);
        }
        result[index] = block;
    }
}
