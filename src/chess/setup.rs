//! Checking a described position before it is searched.

use thiserror::Error;

use super::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use super::{Bitboard, Color, Piece, Position, Rules, Square, zobrist};
use crate::platform::cpu;

/// Why a position was refused.
///
/// ```
/// # use standpat::{FenError, Position, Rules};
/// assert_eq!(Position::from_fen("8/8/8 w - -", Rules::Standard), Err(FenError::RankCount(3)));
/// ```
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum FenError {
    /// It has too few fields, or too many.
    #[error("a FEN has 4 to 6 fields, not {0}")]
    FieldCount(usize),
    /// The board does not have eight ranks.
    #[error("the board has {0} ranks, not 8")]
    RankCount(usize),
    /// This rank is too short or too long.
    #[error("rank {0} does not have 8 squares")]
    RankLength(u8),
    /// The board has this character, which means nothing.
    #[error("{0:?} on the board is neither a piece (PNBRQK, pnbrqk) nor a digit from 1 to 8")]
    BoardCharacter(char),
    /// The side to move is neither White nor Black.
    #[error("the side to move is {0:?}, not w or b")]
    Side(String),
    /// The castling field has this character, which means nothing.
    #[error("{0:?} is no castling right; use KQkq, file letters, or -")]
    Castling(char),
    /// The en passant field is no square.
    #[error("the en passant field is {0:?}, not a square or -")]
    EnPassant(String),
    /// A move counter is no number.
    #[error("the move counter {0:?} is not a whole number of 0 or more")]
    Counter(String),
    /// A side has this many kings.
    #[error("{0} has {1} kings, not 1")]
    KingCount(Color, i32),
    /// A side has this many pieces.
    #[error("{0} has {1} pieces; the most is 16")]
    TooManyPieces(Color, i32),
    /// A pawn stands on this square, where none can.
    #[error("a pawn stands on {0}, on the first or last rank")]
    PawnOnBackRank(String),
    /// This side is in check, though it has just moved.
    #[error("{0} is in check but not to move, so the king can be taken")]
    KingCanBeTaken(Color),
}

/// A position as somebody described it, not yet checked.
#[derive(Clone, Debug)]
pub struct Setup {
    pub board: [Option<Piece>; 64],
    pub side: Color,
    pub castling_rooks: Bitboard,
    pub en_passant: Option<Square>,
    pub halfmove_clock: u16,
    pub fullmove: u16,
}

impl Setup {
    pub const EMPTY: Self = Self {
        board: [None; 64],
        side: Color::White,
        castling_rooks: Bitboard::EMPTY,
        en_passant: None,
        halfmove_clock: 0,
        fullmove: 1,
    };

    /// Refuses what cannot be searched safely, and drops rights that cannot be real.
    pub fn validate(&self, rules: Rules) -> Result<Position, FenError> {
        // Every position descends from one made here, so no search runs before this.
        cpu::detect();
        let mut position = Position {
            by_kind: [Bitboard::EMPTY; 6],
            by_color: [Bitboard::EMPTY; 2],
            board: [None; 64],
            key: if self.side == Color::Black { zobrist::BLACK_TO_MOVE } else { 0 },
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            castling: Bitboard::EMPTY,
            en_passant: None,
            side: self.side,
            halfmove_clock: self.halfmove_clock,
            fullmove: self.fullmove.max(1),
        };
        for square in Bitboard::FULL {
            if let Some(piece) = self.board[square] {
                position.put(piece.color(), piece, square);
            }
        }
        position.check_placement()?;
        position.find_checks(self.side);
        for rook in self.castling_rooks & Bitboard::BACK_RANKS {
            position.grant_castling(rook, rules);
        }
        if let Some(target) = self.en_passant.filter(|&target| position.was_skipped(target)) {
            position.offer_en_passant(target);
        }
        Ok(position)
    }
}

impl Position {
    /// The start of a standard game.
    ///
    /// ```
    /// # use standpat::Position;
    /// assert_eq!(Position::start().to_string(), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
    /// ```
    pub fn start() -> Self {
        Self::chess960_start(518)
    }

    /// The Chess960 start position with this Scharnagl number, taken modulo 960.
    pub(crate) fn chess960_start(number: usize) -> Self {
        const KNIGHTS: [(usize, usize); 10] =
            [(0, 0), (0, 1), (0, 2), (0, 3), (1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (3, 3)];
        let number = number % 960;
        let bishops = [number % 4 * 2 + 1, number / 4 % 4 * 2];
        let mut free_files: Vec<usize> = (0..8).filter(|file| !bishops.contains(file)).collect();
        let mut back_rank = [Bishop; 8];
        let (first, second) = KNIGHTS[number / 96];
        for (nth, kind) in
            [(number / 16 % 6, Queen), (first, Knight), (second, Knight), (0, Rook), (0, King), (0, Rook)]
        {
            back_rank[free_files.remove(nth)] = kind;
        }
        let mut setup = Setup { castling_rooks: Bitboard::BACK_RANKS, ..Setup::EMPTY };
        for color in Color::ALL {
            for (file, kind) in (0..).zip(back_rank) {
                setup.board[Square::at(file, color.rank(0))] = Some(Piece::new(color, kind));
                setup.board[Square::at(file, color.rank(1))] = Some(Piece::new(color, Pawn));
            }
        }
        setup.validate(Rules::Chess960).expect("every start position is legal")
    }

    /// Chess960 if a castling right could not exist in standard chess.
    pub(crate) fn rules(&self) -> Rules {
        let is_standard = self.castling.into_iter().all(|rook| self.castles_as_standard(rook));
        if is_standard { Rules::Standard } else { Rules::Chess960 }
    }

    fn castles_as_standard(&self, rook: Square) -> bool {
        matches!(rook.file(), 0 | 7) && self.king(Color::from_white(rook.rank() == 0)).file() == 4
    }

    fn check_placement(&self) -> Result<(), FenError> {
        for color in Color::ALL {
            match (self.pieces(color, King).count(), self.colored(color).count()) {
                (1, ..=16) => {}
                (1, count) => return Err(FenError::TooManyPieces(color, count)),
                (count, _) => return Err(FenError::KingCount(color, count)),
            }
        }
        if let Some(square) = (self.all(Pawn) & Bitboard::BACK_RANKS).into_iter().next() {
            return Err(FenError::PawnOnBackRank(square.to_string()));
        }
        if self.is_attacked(self.king(!self.side), self.side, self.occupied()) {
            return Err(FenError::KingCanBeTaken(!self.side));
        }
        Ok(())
    }

    fn grant_castling(&mut self, rook: Square, rules: Rules) {
        let color = Color::from_white(rook.rank() == 0);
        let king = self.king(color);
        let at_home =
            self.pieces(color, Rook).contains(rook) && king.rank() == rook.rank() && !matches!(king.file(), 0 | 7);
        let wing_taken = (self.castling & self.colored(color)).into_iter().any(|other| (other > king) == (rook > king));
        if at_home && !wing_taken && (rules == Rules::Chess960 || self.castles_as_standard(rook)) {
            self.castling |= rook.bitboard();
            self.key ^= zobrist::CASTLING[rook];
        }
    }

    /// Whether the last move can have been a pawn's double step over `target`.
    fn was_skipped(&self, target: Square) -> bool {
        let forward = self.side.forward();
        target.rank() == self.side.rank(5)
            && self.pieces(!self.side, Pawn).contains(target.offset(-forward))
            && self.board[target].is_none()
            && self.board[target.offset(forward)].is_none()
    }
}
