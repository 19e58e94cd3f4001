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

// Without the lab, some of what it reads from the other modules has no reader.
#![cfg_attr(not(feature = "lab"), allow(dead_code, unused_imports))]

mod chess;
mod engine;
mod eval;
mod knobs;
#[cfg(feature = "lab")]
mod lab;
mod platform;
mod random;
#[cfg(feature = "lab")]
#[allow(dead_code, unused_imports)]
mod referee;
mod search;
mod tablebase;
mod text;
#[cfg(feature = "lab")]
mod train;
mod uci;
mod variants;

pub use chess::{Color, Ending, FenError, Game, Move, MoveError, Position, Rules};
pub use engine::{Engine, ResourceError};
pub use search::{Bound, Clock, Control, Limits, Line, Progress, Report, Score};
pub use variants::Variant;

/// For this package's own binaries, benches and fuzz targets. It is no part of the API, and may change.
#[doc(hidden)]
pub mod internal;
