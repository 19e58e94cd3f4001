//! The flags that `datagen` and `learn` share.

use anyhow::Result;

use crate::lab::launch::open_tablebases;
use crate::tablebase::Tablebases;

#[derive(clap::Args)]
pub struct SelfPlayFlags {
    /// The share of the games that start from an ending, with 8 to 16 pieces [default: 0].
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u64).range(..=100))]
    pub endings: Option<u64>,
    /// The share of the openings whose moves are chosen by their scores, and not at random [default: 90; in `learn`, 0 until the champion has seen 200 million positions].
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u64).range(..=100))]
    pub sound_openings: Option<u64>,
    /// Take a game's result from the Syzygy tablebases in this folder, as soon as they know it.
    #[arg(long, value_name = "DIR")]
    syzygy: Option<String>,
}

impl SelfPlayFlags {
    pub fn tablebases(&self) -> Result<Option<Tablebases>> {
        self.syzygy.as_deref().map(open_tablebases).transpose()
    }
}
