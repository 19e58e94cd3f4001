//! What the search keeps for each ply of the line that it is on.

use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;

use super::depth::MAX_PLY;
use super::ordering::{HistoryContext, PieceTo};
use super::{Depth, Ply, Score};
use crate::chess::{Move, PieceKind};
use crate::eval::Signals;
use crate::platform::memory::boxed_array;

/// Blank frames before the root, so that looking back needs no test.
const LOOK_BACK: usize = 6;
/// Covers every `Ply`, so that indexing needs no bounds check.
const FRAMES: usize = 256 + LOOK_BACK;

#[derive(Clone, Default)]
pub struct Frame {
    /// The move being searched from here; `None` for a null move.
    pub mv: Option<Move>,
    pub victim: Option<PieceKind>,
    pub piece_to: PieceTo,
    /// That move's place among those of a node of the main search, from 1.
    pub move_count: i32,
    pub is_table_move: bool,
    pub context: HistoryContext,
    /// The node is on the principal variation, or has been.
    pub was_pv: bool,
    /// Whether that move is extended.
    pub extended: bool,
    /// What it is being reduced by.
    pub reduction: Depth,
    /// Double extensions on the line, up to and with that move.
    pub double_extensions: u8,
    /// `None` in check.
    pub evaluation: Option<Score>,
    pub killers: [Option<Move>; 2],
    /// The move that the next search at this ply must leave out.
    pub excluded: Option<Move>,
    pub evaluated: Evaluated,
}

impl Frame {
    #[inline(always)]
    pub fn add_killer(&mut self, mv: Move) {
        if self.killers[0] != Some(mv) {
            self.killers = [Some(mv), self.killers[0]];
        }
    }
}

/// The last position evaluated with signals at a ply. A parent looks at it before the node itself does.
#[derive(Clone, Copy, Default)]
pub struct Evaluated {
    pub key: u64,
    pub score: Score,
    pub signals: Signals,
}

pub struct Stack {
    frames: Box<[Frame; FRAMES]>,
    lines: Box<[ArrayVec<Move, MAX_PLY>; MAX_PLY + 1]>,
}

impl Stack {
    pub fn new() -> Self {
        Self { frames: boxed_array(Frame::default()), lines: boxed_array(ArrayVec::new()) }
    }

    /// Deeper frames are reset by the nodes above them.
    pub fn start(&mut self) {
        self[Ply::ROOT].killers = [None; 2];
    }

    /// The frame up to six plies before `ply`.
    #[inline(always)]
    pub fn before(&self, ply: Ply, plies: usize) -> &Frame {
        &self.frames[ply.index() + LOOK_BACK - plies]
    }

    /// The moves one and two plies before `ply`.
    #[inline(always)]
    pub fn last_moves(&self, ply: Ply) -> [PieceTo; 2] {
        [self.before(ply, 1).piece_to, self.before(ply, 2).piece_to]
    }

    /// Whether one of the two moves that led to `ply` was extended.
    #[inline(always)]
    pub fn recently_extended(&self, ply: Ply) -> bool {
        self.before(ply, 1).extended || self.before(ply, 2).extended
    }

    /// The principal variation from `ply` on.
    pub fn line(&self, ply: Ply) -> &[Move] {
        &self.lines[ply.index()]
    }

    #[inline(always)]
    pub fn clear_line(&mut self, ply: Ply) {
        self.lines[ply.index()].clear();
    }

    /// Makes the line at `ply` this move, then the next ply's line.
    pub fn extend_line(&mut self, ply: Ply, mv: Move) {
        if let [line, rest, ..] = &mut self.lines[ply.index()..] {
            line.clear();
            line.push(mv);
            line.extend(rest.iter().copied().take(MAX_PLY - 1));
        }
    }
}

impl Index<Ply> for Stack {
    type Output = Frame;

    #[inline(always)]
    fn index(&self, ply: Ply) -> &Frame {
        self.before(ply, 0)
    }
}

impl IndexMut<Ply> for Stack {
    #[inline(always)]
    fn index_mut(&mut self, ply: Ply) -> &mut Frame {
        &mut self.frames[ply.index() + LOOK_BACK]
    }
}
