//! Positions and moves as kernels/board.cu has them: turned, so that the side to move plays up the board.

use crate::chess::{Bitboard, Color, Move, MoveKind, PieceKind, Position, Square};

const TO_QUEEN: u16 = 6;
const TO_KNIGHT: u16 = 7;

#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Board {
    planes: [u64; 3],
    movers: u64,
    /// The card works it out.
    key: u64,
    castling: u16,
    en_passant: u16,
    halfmove_clock: u16,
    reversible_plies: u16,
}

impl Board {
    pub fn of(position: &Position) -> Self {
        let turned =
            |squares: Bitboard| if position.side() == Color::White { squares.0 } else { squares.0.swap_bytes() };
        let plane = |bit: usize| {
            let kinds = PieceKind::ALL.into_iter().filter(|&kind| (kind as usize + 1) >> bit & 1 == 1);
            kinds.fold(0, |squares, kind| squares | turned(position.all(kind)))
        };
        let [movers_rooks, .., opponents_rooks] = turned(position.castling_rooks()).to_le_bytes();
        Self {
            planes: [0, 1, 2].map(plane),
            movers: turned(position.colored(position.side())),
            key: 0,
            castling: u16::from_le_bytes([movers_rooks, opponents_rooks]),
            en_passant: position.en_passant_square().map_or(0, |square| seen_by_mover(position, square).index() as u16),
            halfmove_clock: position.halfmove_clock() as u16,
            reversible_plies: 0,
        }
    }
}

/// `None` if the card's move is not legal.
pub fn read_move(position: &Position, bits: u16) -> Option<Move> {
    let [from, to] = [bits, bits >> 6].map(|bits| seen_by_mover(position, Square::new(bits as u8)));
    let kind = match bits >> 12 {
        TO_QUEEN => MoveKind::Promotion(PieceKind::Queen),
        TO_KNIGHT => MoveKind::Promotion(PieceKind::Knight),
        _ if position.colored(position.side()).contains(to) => MoveKind::Castle,
        _ if position.all(PieceKind::Pawn).contains(from) && position.en_passant_square() == Some(to) => {
            MoveKind::EnPassant
        }
        _ => MoveKind::Normal,
    };
    Some(Move::new(from, to, kind)).filter(|&mv| position.is_legal(mv))
}

fn seen_by_mover(position: &Position, square: Square) -> Square {
    Square::at(square.file(), position.side().rank(square.rank()))
}
