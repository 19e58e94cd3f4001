//! A lab in which your configs play beside the shipped ones. Try
//! `cargo run --profile lab --features lab --example own_lab -- match mine,quiescence.see=none mine --games 200`.

use std::process::ExitCode;

use standpat::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use standpat::{Base, Config, Evaluator, Family, Network, Position};

struct Mine;

impl Config for Mine {
    const NAME: &'static str = "mine";
    const DESCRIPTION: &'static str = "The default, with razoring and a ply of quiet checks";
    const BASE: Base = Base::DEFAULT.with("pruning.razoring", "true");
    const CHECK_PLIES: u8 = 1;
    type Evaluator = Network;
}

#[derive(Clone, Default)]
struct Material;

impl Evaluator for Material {
    fn evaluate(&mut self, position: &Position) -> i32 {
        let us = position.side();
        let lead = |kind| position.pieces(us, kind).count() - position.pieces(!us, kind).count();
        100 * lead(Pawn) + 320 * lead(Knight) + 330 * lead(Bishop) + 500 * lead(Rook) + 900 * lead(Queen)
    }
}

struct Materialist;

impl Config for Materialist {
    const NAME: &'static str = "materialist";
    const DESCRIPTION: &'static str = "Chal's search, counting material";
    const BASE: Base = Base::variant("chal");
    type Evaluator = Material;
}

fn main() -> ExitCode {
    standpat::lab_main(Family::shipped().with::<Mine>().with::<Materialist>())
}
