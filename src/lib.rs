//! A family of UCI chess engines, stamped at compile time from one generic search.
//!
//! Pick a [`Variant`], give its [`Engine`] a [`Game`] and [`Limits`], and read the [`Report`]:
//!
//! ```
//! use standpat::{Control, Game, Limits, Position, Progress, Rules, Variant};
//!
//! let position = Position::from_fen("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", Rules::Standard)?;
//! let mut engine = Variant::named("chessml").expect("a shipped variant").engine();
//! let report = engine.search(&Game::new(position.clone()), &Limits::depth(4), &Control::default(), &mut |progress| {
//!     if let Progress::Lines(report) = progress {
//!         println!("{} after {} nodes", report.score(), report.nodes);
//!     }
//! });
//! assert_eq!(report.score().mate_in(), Some(1));
//! assert_eq!(report.best_move().map(|mv| position.to_san(mv)).as_deref(), Some("Ra8#"));
//! # Ok::<(), standpat::FenError>(())
//! ```
//!
//! A search of one's own is a [`Config`], perhaps with an [`Evaluator`] of one's own. [`uci_main`] makes it a
//! chess engine, and `lab_main` (with the `lab` feature) plays it against the [`Family`].
//!
//! A [`Control`] stops a search from any thread:
//!
//! ```
//! use standpat::{Control, Game, Limits, Position, Variant};
//!
//! let control = Control::default();
//! let search = std::thread::spawn({
//!     let (mut engine, control) = (Variant::DEFAULT.engine(), control.clone());
//!     move || engine.search(&Game::new(Position::start()), &Limits::default(), &control, &mut |_| {})
//! });
//! control.stop();
//! assert!(search.join().unwrap().best_move().is_some());
//! ```

#![deny(missing_docs)]
// Without the lab, some of what it reads from the other modules has no reader.
#![cfg_attr(not(feature = "lab"), allow(dead_code, unused_imports))]

mod chess;
#[cfg(feature = "lab")]
mod cli;
mod engine;
mod eval;
#[cfg(feature = "lab")]
mod inspect;
mod knobs;
#[cfg(feature = "lab")]
mod lab;
#[cfg(feature = "lab")]
mod learn;
mod pgn;
mod platform;
mod random;
mod search;
mod tablebase;
mod text;
mod uci;
mod variants;

use std::process::ExitCode;

pub use chess::{
    Bitboard, Color, Ending, FenError, Game, Move, MoveError, MoveKind, Piece, PieceKind, Position, Rules, Square,
    Squares,
};
pub use engine::{Engine, ResourceError};
pub use eval::{Evaluator, Handcrafted, Tapered};
pub use knobs::See;
pub use search::{Bound, Clock, Control, Limits, Line, Progress, Report, Score};
pub use variants::{Base, Config, Family, Network, Variant};

/// The whole of a UCI engine's `main`. It reads standard input, or takes one command as arguments, such as
/// `bench` or `describe --json`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     standpat::uci_main(standpat::Variant::DEFAULT)
/// }
/// ```
pub fn uci_main(variant: Variant) -> ExitCode {
    uci::main(variant)
}

/// The whole of a lab's `main`: every command of `standpat-lab`, with the family's variants as players.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     standpat::lab_main(standpat::Family::shipped())
/// }
/// ```
#[cfg(feature = "lab")]
pub fn lab_main(family: Family) -> ExitCode {
    cli::main(family)
}

/// For this package's own binaries, benches and fuzz targets. It is no part of the API, and may change.
#[doc(hidden)]
pub mod internal;
