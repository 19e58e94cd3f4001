//! The commands. Each file has one command's flags and help, and hands the work on.

mod ablate;
mod audit;
mod book;
mod compare;
mod completions;
pub mod config_file;
mod datagen;
mod duel;
mod explain;
mod export;
mod fastchess;
mod help;
mod knobs;
mod learn;
mod list;
mod loss;
mod merge;
mod openbench;
mod ratings;
mod report;
mod resume;
mod runs;
mod scale;
mod screen;
mod self_play_flags;
mod speed;
mod sprt_flags;
mod stats;
mod study;
mod suite;
mod sweep;
mod tournament;
mod train;
mod tune;
mod wdl;
mod weigh;

use anyhow::Result;
use clap::CommandFactory;

use self::help::Group;
use crate::lab::output::Output;
use crate::lab::system::pool::Pool;
use crate::variants::Family;

const AFTER_HELP: &str = "\
A player is a variant (chessml), a variant file (mine.toml), a UCI engine (cmd=PATH) or a git revision of the engine in
this folder (rev=HEAD; rev=. is the working tree), with settings after commas:
  default,quiescence.check_plies=2
  cmd=stockfish,option.Hash=16,tc=1+0.01,name=SF
  rev=.,define.MARGIN=90,feature.razoring=true,make.ARCH=avx2

Exit codes: 0 done, or the SPRT passed; 1 it failed; 3 it is undecided; 2 error; 130 interrupted.

Example: standpat-lab match default,quiescence.see=none default --games 1000";

/// Measures what a search feature is worth.
#[derive(clap::Parser)]
#[command(name = "standpat-lab", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print the answer as one JSON object.
    #[arg(long, global = true, help_heading = "For any command")]
    pub json: bool,
    /// Games or searches at a time [default: all cores].
    #[arg(long, global = true, value_name = "N", help_heading = "For any command")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub jobs: Option<u16>,
    /// Take players and flags from this TOML file. A flag on the command line wins.
    #[arg(long, global = true, value_name = "FILE", help_heading = "For any command")]
    config: Option<std::path::PathBuf>,
}

/// What every command may use.
pub struct Lab {
    /// The variants that are known by name.
    pub family: Family,
    pub pool: Pool,
}

impl Cli {
    /// The parser, with the commands listed in their groups.
    pub fn grouped() -> clap::Command {
        help::with_groups(Self::command(), GROUPS)
    }
}

/// Declares each command once, under the heading that `--help` lists it by.
macro_rules! commands {
    ($($heading:literal => [$($module:ident::$name:ident),* $(,)?])*) => {
        #[derive(clap::Subcommand)]
        pub enum Command { $($($name($module::$name),)*)* }

        impl Command {
            pub fn run(self, lab: &Lab) -> Result<Output> {
                match self { $($(Self::$name(command) => command.run(lab),)*)* }
            }
        }

        const GROUPS: &[Group] = &[$(Group { heading: $heading, commands: &[$(stringify!($name)),*] }),*];
    };
}

commands! {
    "Who is stronger? (any UCI engine)" => [duel::Match, tournament::Tournament, speed::Speed, suite::Suite, fastchess::Fastchess]
    "Is a change worth its cost? (any UCI engine)" => [
        compare::Compare,
        scale::Scale,
        ablate::Ablate,
        sweep::Sweep,
        screen::Screen,
        tune::Tune,
        study::Study,
    ]
    "Runs, games and figures (any UCI engine)" => [
        runs::Runs,
        report::Report,
        resume::Resume,
        merge::Merge,
        stats::Stats,
        ratings::Ratings,
        book::Book,
    ]
    "Inside our own search" => [list::List, knobs::Knobs, explain::Explain, audit::Audit, openbench::Openbench]
    "Training our own evaluation" => [learn::Learn, datagen::Datagen, train::Train, loss::Loss, train::Fit, export::Export, wdl::Wdl]
    "The lab itself" => [completions::Completions]
}
