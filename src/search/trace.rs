//! What the search does, as a config that listens hears it.

use super::{Depth, Ply, Score, Window};
use crate::chess::{Move, Position};

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A node of the main search, reached by `after`, or by a null move if that is `None`.
    Node {
        ply: Ply,
        depth: Depth,
        window: Window,
        after: Option<Move>,
    },
    /// A quiescence node, `plies` below the main search's horizon.
    Enter {
        position: Position,
        window: Window,
        plies: i32,
    },
    StandPat(Score),
    /// The move leads to the next `Enter`.
    Try(Move),
    Skip(Move, Skip),
    Leave(Score, Exit),
}

/// Why quiescence did not search a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Skip {
    LosingCapture,
    /// With the most that the capture could bring.
    Delta(Score),
    LateCapture,
    Underpromotion,
    UnsafeCheck,
    QuietEvasion,
}

/// Why a quiescence node returned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Draw,
    LastPly,
    Stalemate,
    Table,
    StandPat,
    DepthLimit,
    HangingPiece,
    Checkmate,
    Cutoff,
    NoMoreMoves,
    Stopped,
}
