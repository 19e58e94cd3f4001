//! `resume`: going on with a run.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::launch::{conclude, finish};
use crate::lab::games::book::Book;
use crate::lab::output::Output;
use crate::lab::player::{Identity, Player, cast};
use crate::lab::runner::{BookRecord, Run};
use crate::lab::system::pool::Pool;

/// Continue a run that was stopped, or print a finished one's result again.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab resume runs/match-1")]
pub struct Resume {
    /// The run's folder.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Where the run's book is now, if it has moved.
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

impl Resume {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let run = Run::reopen(self.folder)?;
        if run.standings.is_complete() {
            return Ok(conclude(&run));
        }
        let plan = &run.standings.plan;
        let book = plan.book.as_ref().map(|record| same_book(record, self.book.as_deref())).transpose()?;
        let players: Vec<_> = plan.players.iter().map(recall).collect::<Result<_>>()?;
        for (then, now) in plan.players.iter().zip(cast::identify(&players, plan.is_timed(), book.as_ref(), pool)?) {
            if let Some(change) = then.change(&now) {
                bail!("player {:?} has changed since the run began: {change}", then.name);
            }
        }
        finish(run, &players, book.as_ref(), pool)
    }
}

fn recall(identity: &Identity) -> Result<Player> {
    let mut player = Player { name: identity.name.clone(), ..Player::parse(&identity.spec)? };
    if identity.twin {
        player.become_twin();
    }
    Ok(player)
}

fn same_book(record: &BookRecord, moved_to: Option<&Path>) -> Result<Book> {
    let path = moved_to.unwrap_or(Path::new(&record.path));
    let book = Book::read(path).context("the run's book (if it has moved, give --book)")?;
    ensure!(book.sha256 == record.sha256, "the book {} has changed since the run began", path.display());
    Ok(book)
}
