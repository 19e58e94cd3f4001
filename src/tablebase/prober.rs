//! The `pyrrhic-rs` crate, in our types.

use std::path::PathBuf;

use pyrrhic_rs::{DtzProbeValue, EngineAdapter, TableBases, WdlProbeResult};

use super::Outcome;
use crate::chess::{Bitboard, Color, Move, PieceKind, Position, Square, attacks};

pub struct Prober(TableBases<Attacks>);

impl Prober {
    pub fn open(folders: &[PathBuf]) -> Result<Self, String> {
        let names: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
        // The crate splits its list at colons on every system.
        if let Some(name) = names.iter().find(|name| name.contains(':')) {
            return Err(format!("{name} has a colon; keep the tables on the engine's drive, and leave out its letter"));
        }
        TableBases::new(names.join(":")).map(Self).map_err(|error| format!("the tables cannot be opened ({error:?})"))
    }

    pub fn outcome(&self, position: &Position) -> Option<Outcome> {
        let ([white, black], [pawns, knights, bishops, rooks, queens, kings], en_passant, turn) = parts(position);
        self.0
            .probe_wdl(white, black, kings, queens, rooks, bishops, knights, pawns, en_passant, turn)
            .ok()
            .map(outcome)
    }

    /// Each move's outcome under the position's fifty-move count, and the plies until that count starts afresh.
    pub fn moves(&self, position: &Position) -> Option<Vec<(Move, Outcome, i32)>> {
        let ([white, black], [pawns, knights, bishops, rooks, queens, kings], en_passant, turn) = parts(position);
        let count = position.halfmove_clock().min(100) as u32;
        let probed =
            self.0.probe_root(white, black, kings, queens, rooks, bishops, knights, pawns, count, en_passant, turn);
        let (probed, legal) = (probed.ok()?, position.legal_moves());
        let ours = |value: &DtzProbeValue| {
            let DtzProbeValue::DtzResult(theirs) = value else { return None };
            let named = (Square::new(theirs.from_square), Square::new(theirs.to_square), theirs.promotion as usize);
            let is_named =
                |mv: &&Move| (mv.from(), mv.to(), mv.promotion().unwrap_or(PieceKind::Pawn) as usize) == named;
            Some((*legal.iter().find(is_named)?, outcome(theirs.wdl), theirs.dtz.into()))
        };
        probed.moves[..probed.num_moves].iter().map(ours).collect()
    }
}

fn parts(position: &Position) -> ([u64; 2], [u64; 6], u32, bool) {
    (
        Color::ALL.map(|color| position.colored(color).0),
        PieceKind::ALL.map(|kind| position.all(kind).0),
        position.en_passant().map_or(0, |square| square.index() as u32),
        position.side() == Color::White,
    )
}

fn outcome(result: WdlProbeResult) -> Outcome {
    match result {
        WdlProbeResult::Loss => Outcome::Loss,
        WdlProbeResult::BlessedLoss => Outcome::BlessedLoss,
        WdlProbeResult::Draw => Outcome::Draw,
        WdlProbeResult::CursedWin => Outcome::CursedWin,
        WdlProbeResult::Win => Outcome::Win,
    }
}

#[derive(Clone)]
struct Attacks;

impl EngineAdapter for Attacks {
    fn pawn_attacks(color: pyrrhic_rs::Color, square: u64) -> u64 {
        attacks::pawn(Color::from_white(color == pyrrhic_rs::Color::White), Square::new(square as u8)).0
    }

    fn knight_attacks(square: u64) -> u64 {
        attacks::knight(Square::new(square as u8)).0
    }

    fn bishop_attacks(square: u64, occupied: u64) -> u64 {
        attacks::bishop(Square::new(square as u8), Bitboard(occupied)).0
    }

    fn rook_attacks(square: u64, occupied: u64) -> u64 {
        attacks::rook(Square::new(square as u8), Bitboard(occupied)).0
    }

    fn queen_attacks(square: u64, occupied: u64) -> u64 {
        Self::bishop_attacks(square, occupied) | Self::rook_attacks(square, occupied)
    }

    fn king_attacks(square: u64) -> u64 {
        attacks::king(Square::new(square as u8)).0
    }
}
