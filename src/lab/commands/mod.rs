//! The commands, each with its flags, its help, and its work. `flags`, `launch` and `settings` are shared.

mod ablate;
mod audit;
mod compare;
mod datagen;
mod duel;
mod explain;
mod export;
mod flags;
mod inspect;
mod knobs;
mod launch;
mod learn;
mod merge;
mod ratings;
mod report;
mod resume;
mod screen;
mod settings;
mod speed;
mod stats;
mod study;
mod suite;
mod sweep;
mod tournament;
mod train;
mod tune;
mod wdl;

use anyhow::Result;

use super::output::Output;
use super::system::pool::Pool;

macro_rules! commands {
    ($($module:ident::$name:ident),* $(,)?) => {
        #[derive(clap::Subcommand)]
        pub enum Command { $($name($module::$name)),* }

        impl Command {
            pub fn run(self, pool: &Pool) -> Result<Output> {
                match self { $(Self::$name(command) => command.run(pool)),* }
            }
        }
    };
}

commands![
    inspect::List,
    knobs::Knobs,
    compare::Compare,
    duel::Match,
    ablate::Ablate,
    sweep::Sweep,
    screen::Screen,
    tournament::Tournament,
    study::Study,
    suite::Suite,
    speed::Speed,
    audit::Audit,
    explain::Explain,
    report::Report,
    resume::Resume,
    merge::Merge,
    stats::Stats,
    ratings::Ratings,
    inspect::Book,
    tune::Tune,
    learn::Learn,
    datagen::Datagen,
    export::Export,
    train::Train,
    train::Fit,
    wdl::Wdl,
    inspect::Completions,
];
