//! A UCI engine with a quiescence search of your own. Try `cargo run --release --example own_config bench`.

use std::process::ExitCode;

use standpat::{Base, Config, Network, See, Variant};

struct Mine;

impl Config for Mine {
    const NAME: &'static str = "mine";
    const DESCRIPTION: &'static str = "The default, with a quiescence search of my own";
    const BASE: Base = Base::DEFAULT;
    const CHECK_PLIES: u8 = 1;
    const DELTA_MARGIN: Option<i32> = Some(250);
    const SEE: See = See::Swap;
    const DEPTH_LIMIT: Option<u8> = None;
    type Evaluator = Network;
}

fn main() -> ExitCode {
    standpat::uci_main(Variant::of::<Mine>())
}
