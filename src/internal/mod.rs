//! Doors into the private modules.

#[cfg(feature = "lab")]
pub mod fuzzing;

pub use crate::chess::perft::perft;
use crate::chess::{MoveList, movegen};
pub use crate::engine::bench::positions as bench_positions;
pub use crate::eval::{Evaluator, Handcrafted, Signals, Tapered};
pub use crate::search::see;
pub use crate::uci::{Family, main as uci};
pub use crate::variants::stamped;
use crate::{Engine, Game, Position, Score};

pub fn legal_moves(position: &Position) -> MoveList {
    position.legal_moves()
}

pub fn noisy_moves(position: &Position) -> MoveList {
    let mut moves = MoveList::new();
    position.generate::<{ movegen::NOISY }>(&mut moves);
    moves
}

/// The evaluator of variants that name no network of their own.
pub fn network() -> impl Evaluator {
    crate::Network::default()
}

pub fn quiesce(engine: &mut Engine, game: &Game) -> Score {
    engine.quiesce(game)
}

/// The whole of an engine binary.
#[doc(hidden)]
#[macro_export]
macro_rules! engine_main {
    ($variant:ident) => {
        fn main() -> std::process::ExitCode {
            $crate::uci_main($crate::internal::stamped::$variant)
        }
    };
}
