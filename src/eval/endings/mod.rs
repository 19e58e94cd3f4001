//! What theory knows of endings, and self-play teaches a network badly.

pub mod corner_drive;
pub mod draws;
mod king_and_pawn;
