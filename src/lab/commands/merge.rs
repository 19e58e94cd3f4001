//! `merge`: joining shards into one run.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::launch::conclude;
use crate::lab::output::Output;
use crate::lab::runner::shard::Shard;
use crate::lab::runner::{LogReader, Plan, Run, choose_folder};
use crate::lab::system::console::warn;
use crate::lab::system::pool::Pool;

/// Join the shards of a run into a new run, in the order of the openings.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab merge shard-1 shard-2 shard-3 --out whole")]
pub struct Merge {
    /// Every shard's folder, in any order. They are only read.
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The new run's folder [default: a new one in runs/].
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Merge {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let make_folder = choose_folder(self.out.as_deref())?;
        let mut shards = self.open_all()?;
        // Damage is found before anything is written.
        for folder in &self.shards {
            LogReader::open(folder)?.standings()?;
        }
        let plan = Plan { shard: Shard::WHOLE, ..shards[0].1.plan.clone() };
        let mut run = Run::create(make_folder("merge")?, plan)?;
        while !run.standings.is_complete() && !pool.interrupt.is_stopped() {
            let (round, _) = run.standings.plan.slot(run.standings.pairs);
            let turn = (round % shards.len() as u64) as usize;
            let (folder, log) = &mut shards[turn];
            let Some(pair) = log.next_pair()? else {
                warn(&format!("{} is unfinished, so the merged run ends at its first missing pair", folder.display()));
                break;
            };
            run.record(&pair)?;
        }
        Ok(conclude(&run))
    }

    /// In the order of their numbers.
    fn open_all(&self) -> Result<Vec<(&PathBuf, LogReader)>> {
        let mut shards: Vec<_> =
            self.shards.iter().map(|folder| Ok((folder, LogReader::open(folder)?))).collect::<Result<_>>()?;
        shards.sort_by_key(|(_, log)| log.plan.shard.number);
        for ((one, earlier), (other, later)) in shards.iter().zip(&shards[1..]) {
            let names = format!("{} and {}", one.display(), other.display());
            earlier.plan.check_sibling(&later.plan).with_context(|| format!("{names} are not shards of one run"))?;
            if earlier.plan.shard == later.plan.shard {
                bail!("{names} are both shard {}/{}", later.plan.shard.number, later.plan.shard.of);
            }
            if earlier.plan.players[0].cpu != later.plan.players[0].cpu {
                warn(&format!("{names} were timed on different processors"));
            }
        }
        let of = shards[0].1.plan.shard.of;
        match (1..=of).find(|&number| shards.iter().all(|(_, log)| log.plan.shard.number != number)) {
            Some(missing) => bail!("shard {missing}/{of} is missing"),
            None => Ok(shards),
        }
    }
}
