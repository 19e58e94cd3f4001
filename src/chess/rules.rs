//! Standard chess, or Chess960.

/// Which castling rights can be real, and how castling is written.
///
/// ```
/// # use standpat::{Position, Rules};
/// let fen = "4k3/8/8/8/8/8/8/1K4R1 w G -";
/// assert!(Position::from_fen(fen, Rules::Chess960)?.parse_san("O-O").is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// The king castles from the e-file with a rook in the corner.
    #[default]
    Standard,
    /// The king and rooks may start on any file.
    Chess960,
}
