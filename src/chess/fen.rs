//! Reading and writing FEN, with X-FEN and Shredder castling fields.

use std::fmt::{self, Write};

use super::{Bitboard, Color, FenError, Piece, PieceKind, Position, Rules, Setup, Square};

impl Position {
    /// Reads a FEN of four to six fields. Castling rights and an en passant square that cannot be
    /// real under `rules` are dropped.
    ///
    /// ```
    /// # use standpat::{Position, Rules};
    /// let position = Position::from_fen("4k3/8/8/8/8/8/8/4K2R w KQ -", Rules::Standard)?;
    /// assert_eq!(position.to_string(), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_fen(fen: &str, rules: Rules) -> Result<Self, FenError> {
        Self::from_fields(&fen.split_whitespace().collect::<Vec<_>>(), rules)
    }

    pub(crate) fn from_fields(fields: &[&str], rules: Rules) -> Result<Self, FenError> {
        let [board, side, castling, en_passant, ref counters @ ..] = *fields else {
            return Err(FenError::FieldCount(fields.len()));
        };
        if counters.len() > 2 {
            return Err(FenError::FieldCount(fields.len()));
        }
        let board = read_board(board)?;
        let setup = Setup {
            board,
            side: match side {
                "w" | "W" => Color::White,
                "b" | "B" => Color::Black,
                _ => return Err(FenError::Side(side.into())),
            },
            castling_rooks: read_castling(castling, &board)?,
            en_passant: match en_passant {
                "-" => None,
                _ => Some(Square::parse(en_passant).ok_or_else(|| FenError::EnPassant(en_passant.into()))?),
            },
            halfmove_clock: counters.first().map_or(Ok(0), |text| read_counter(text))?,
            fullmove: counters.get(1).map_or(Ok(1), |text| read_counter(text))?,
        };
        setup.validate(rules)
    }

    /// `K` or `Q` for a wing's outermost rook, as X-FEN has it, and else the rook's file.
    fn castling_letter(&self, color: Color, rook: Square, is_shredder: bool) -> char {
        let kingside = rook > self.king(color);
        let letter = match !is_shredder && outermost_rook(&self.board, color, kingside) == Some(rook) {
            true if kingside => 'k',
            true => 'q',
            false => rook.file_letter(),
        };
        if color == Color::White { letter.to_ascii_uppercase() } else { letter }
    }
}

fn read_board(text: &str) -> Result<[Option<Piece>; 64], FenError> {
    let rank_count = text.split('/').count();
    if rank_count != 8 {
        return Err(FenError::RankCount(rank_count));
    }
    let mut board = [None; 64];
    for (rank, row) in (0..8).rev().zip(text.split('/')) {
        let mut file = 0;
        for letter in row.chars() {
            if file >= 8 {
                return Err(FenError::RankLength(rank + 1));
            } else if let '1'..='8' = letter {
                file += letter as u8 - b'0';
            } else {
                board[Square::at(file, rank)] =
                    Some(Piece::from_letter(letter).ok_or(FenError::BoardCharacter(letter))?);
                file += 1;
            }
        }
        if file != 8 {
            return Err(FenError::RankLength(rank + 1));
        }
    }
    Ok(board)
}

fn read_castling(text: &str, board: &[Option<Piece>; 64]) -> Result<Bitboard, FenError> {
    let mut rooks = Bitboard::EMPTY;
    for letter in text.chars().filter(|&letter| letter != '-') {
        let color = Color::from_white(letter.is_ascii_uppercase());
        let rook = match letter.to_ascii_lowercase() {
            'k' => outermost_rook(board, color, true),
            'q' => outermost_rook(board, color, false),
            file @ 'a'..='h' => Some(Square::at(file as u8 - b'a', color.rank(0))),
            _ => return Err(FenError::Castling(letter)),
        };
        rooks |= rook.map_or(Bitboard::EMPTY, Square::bitboard);
    }
    Ok(rooks)
}

/// The first rook met when walking from a corner towards the king.
fn outermost_rook(board: &[Option<Piece>; 64], color: Color, kingside: bool) -> Option<Square> {
    (0..8)
        .map(|step| Square::at(if kingside { 7 - step } else { step }, color.rank(0)))
        .take_while(|&square| board[square] != Some(Piece::new(color, PieceKind::King)))
        .find(|&square| board[square] == Some(Piece::new(color, PieceKind::Rook)))
}

/// Counters beyond 16 bits change nothing in play, so they saturate.
fn read_counter(text: &str) -> Result<u16, FenError> {
    if !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(FenError::Counter(text.into()));
    }
    Ok(text.parse().unwrap_or(u16::MAX))
}

/// Writes X-FEN, which is plain FEN for standard chess. `{:#}` writes Shredder-FEN, which names every rook by its file.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in (0..8).rev() {
            for run in self.board[rank * 8..][..8].chunk_by(|a, b| a.is_none() && b.is_none()) {
                f.write_char(run[0].map_or((b'0' + run.len() as u8) as char, Piece::letter))?;
            }
            f.write_char(if rank == 0 { ' ' } else { '/' })?;
        }
        f.write_str(if self.side == Color::White { "w " } else { "b " })?;
        for color in Color::ALL {
            for rook in
                (0..8).rev().map(|file| Square::at(file, color.rank(0))).filter(|&rook| self.castling.contains(rook))
            {
                f.write_char(self.castling_letter(color, rook, f.alternate()))?;
            }
        }
        f.write_str(if self.castling.is_empty() { "- " } else { " " })?;
        match self.en_passant {
            Some(square) => write!(f, "{square}")?,
            None => f.write_char('-')?,
        }
        write!(f, " {} {}", self.halfmove_clock, self.fullmove)
    }
}
