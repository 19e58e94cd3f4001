//! A UCI engine with an evaluator of your own. Try `cargo run --release --example own_evaluator bench`.

use std::process::ExitCode;

use standpat::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use standpat::{Color, Config, Evaluator, Position, Variant};

/// Material, and a little for each step that a piece has come forward.
#[derive(Clone, Default)]
struct Material;

impl Evaluator for Material {
    fn evaluate(&mut self, position: &Position) -> i32 {
        worth(position, position.side()) - worth(position, !position.side())
    }
}

fn worth(position: &Position, color: Color) -> i32 {
    let mut total = 0;
    for (kind, centipawns) in [(Pawn, 100), (Knight, 320), (Bishop, 330), (Rook, 500), (Queen, 900)] {
        for square in position.pieces(color, kind) {
            total += centipawns + 3 * i32::from(square.seen_by(color).rank());
        }
    }
    total
}

struct Materialist;

impl Config for Materialist {
    const NAME: &'static str = "materialist";
    const DESCRIPTION: &'static str = "The default's search, counting material";
    type Evaluator = Material;
}

fn main() -> ExitCode {
    standpat::uci_main(Variant::of::<Materialist>())
}
