//! Standard chess, or Chess960.

/// Which castling rights can be real, and how castling is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// The king castles from the e-file with a rook in the corner.
    #[default]
    Standard,
    /// The king and rooks may start on any file.
    Chess960,
}
