//! Going on with a run, once it is clear that nothing in it has changed.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::extension::{self, More};
use super::planning::rules_of;
use super::{open_tablebases, play};
use crate::lab::experiments;
use crate::lab::players::Player;
use crate::lab::players::lineup::{self, Demands};
use crate::lab::runs::arena::Equipment;
use crate::lab::runs::{Plan, Run};
use crate::lab::system::console::warn;
use crate::lab::system::deadline;
use crate::lab::system::pool::Pool;
use crate::variants::Family;

#[derive(Clone, Copy, Default)]
pub struct Resumption<'a> {
    /// Where the run's book is now, if it has moved.
    pub moved_book: Option<&'a Path>,
    pub more: Option<More>,
}

/// Plays what the run lacks.
pub fn resume(
    folder: PathBuf,
    Resumption { moved_book, more }: Resumption,
    family: &Family,
    pool: &Pool,
) -> Result<Run> {
    let mut run = Run::reopen(folder, experiments::begin, &pool.interrupt)?;
    let plan = &run.standings.plan;
    if moved_book.is_some() && plan.book.is_none() {
        warn("--book has no effect, since this run's openings are not from a book");
    }
    let amendment = more.map(|more| extension::amendment(&run.standings, more)).transpose()?.flatten();
    let question = &plan.question;
    if amendment.is_none() && run.standings.is_over() && question.lacking_tree_depth(&run.standings).is_none() {
        // A kill may have come between the last game and the saving.
        let _claim = question.claim()?;
        question.save(&run.standings, &run.folder)?;
        return Ok(run);
    }
    let equipment = equip(plan, moved_book, family, pool)?;
    let mut time_before_pause = None;
    match (amendment, more) {
        (Some(amendment), _) => run.amend(amendment)?,
        (None, Some(More::Time(time))) => time_before_pause = Some(time),
        (None, _) => {}
    }
    deadline::within(time_before_pause, pool, |pool| play(&mut run, &equipment, pool, &mut |_, _, _| Ok(())))?;
    Ok(run)
}

fn equip(plan: &Plan, moved_book: Option<&Path>, family: &Family, pool: &Pool) -> Result<Equipment> {
    let book = plan.book.as_ref().map(|record| record.read(moved_book)).transpose()?;
    let further_books: Vec<_> = plan.further_books.iter().map(|record| record.read(None)).collect::<Result<_>>()?;
    let players: Vec<_> =
        plan.players.iter().map(|identity| Player::recall(identity, family)).collect::<Result<_>>()?;
    let rules = rules_of(book.iter().chain(&further_books));
    let demands = Demands { rules, is_timed: plan.is_timed(), patience: plan.patience(), limits: &[] };
    let identities = lineup::identify(&players, &demands, pool)?;
    pool.map(plan.players.iter().zip(&players).zip(&identities), |((then, player), now), _| {
        match then.change_in(player, now)? {
            Some(change) => bail!("player {:?} has changed since the run began: {change}", then.name),
            None => Ok(()),
        }
    })?;
    let tablebases = plan.syzygy.as_deref().map(open_tablebases).transpose()?;
    Ok(Equipment { players, book, further_books, tablebases, venue: None })
}
