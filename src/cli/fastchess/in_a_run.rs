//! Playing the pairs into an ordinary run, on which `resume` and `report` work.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::console::Console;
use super::contest::Contest;
use super::reporter::{Reporter, Stop};
use super::schedule::ScheduledGame;
use super::settings::{BookOrder, Tournament};
use crate::lab::experiments::estimates::Estimates;
use crate::lab::experiments::setup::{Setup, SpeedsUse};
use crate::lab::experiments::{self, Question, duel, tournament};
use crate::lab::games::openings::{Opening, Order};
use crate::lab::launch::flags::MOST_GAMES;
use crate::lab::launch::{self, RunFlags};
use crate::lab::output::{Output, printable};
use crate::lab::players::Player;
use crate::lab::players::limit::Limit;
use crate::lab::runs::{Pair, Standings};
use crate::lab::system::console::{remark, warn};
use crate::lab::system::pool::Pool;

/// Returns the run's own summary.
pub fn play(contest: &Contest, console: &Console, reporter: &mut Reporter, pool: &Pool) -> Result<Output> {
    let Contest { settings, players, test, .. } = contest;
    let hosts = if settings.tournament == Tournament::Gauntlet { settings.gauntlet_seeds } else { players.len() };
    // Every engine has a limit of its own.
    let (setup, question) = match <[Player; 2]>::try_from(players.clone()) {
        Ok(players) => (duel::setup(players, Limit::NONE, test.map(|test| test.sprt)), Question::Match),
        Err(players) => (tournament::setup(players, hosts, Limit::NONE), Question::Tournament),
    };
    // Their engines are not restarted between games, as measuring speeds would need.
    let setup = Setup { speeds_use: SpeedsUse::Ignored, ..setup };
    let venue = contest.venue(console.log.as_ref())?;
    let (mut run, mut equipment) = launch::start(setup, question, &flags_of(contest, venue.pins_jobs()), pool)?;
    equipment.venue = Some(venue);
    reporter.open_files()?;
    let played = launch::play(&mut run, &equipment, pool, &mut |standings, _, pair| {
        report(contest, reporter, standings, pair)?;
        if reporter.stop == Some(Stop::Warned) || reporter.stop == Some(Stop::Crashed) {
            bail!(Stopped);
        }
        Ok(())
    });
    played.or_else(|error| if error.is::<Stopped>() { Ok(()) } else { Err(error) })?;
    reporter.scoreboard.void = void_pairings(&run.standings);

    let output = experiments::summarize(&run.standings);
    for caution in output.json["cautions"].as_array().into_iter().flatten() {
        warn(&printable(caution.as_str().unwrap_or_default()));
    }
    remark(&format!("The run is in {}.", run.folder.display()));
    Ok(output)
}

#[derive(Debug, thiserror::Error)]
#[error("the games were stopped")]
struct Stopped;

fn report(contest: &Contest, reporter: &mut Reporter, standings: &Standings, pair: &Pair) -> Result<()> {
    if pair.games.iter().any(|game| game.ending.is_forfeit()) {
        reporter.scoreboard.void = void_pairings(standings);
    }
    let opening = Opening::at(pair.position()?);
    let [first, second] = contest.schedule.pairings[pair.pairing];
    let numbers = 2 * standings.results.pairs - 1..;
    for ((played, players), number) in pair.games.iter().zip([[first, second], [second, first]]).zip(numbers) {
        let round = standings.results.pairs;
        let game = ScheduledGame { number, round, pairing: pair.pairing, players, opening: pair.round };
        reporter.announce(&game);
        if reporter.take(&game, &opening, played)?.is_break() {
            break;
        }
    }
    Ok(())
}

fn void_pairings(standings: &Standings) -> Vec<usize> {
    let found = Estimates::reported(standings).pairings;
    (0..found.len()).filter(|&pairing| found[pairing].culprit.is_some()).collect()
}

fn flags_of(contest: &Contest, pins: bool) -> RunFlags {
    let settings = &contest.settings;
    let mut flags =
        RunFlags { games: Some(2 * settings.rounds), out: settings.more.out.clone(), ..RunFlags::default() };
    flags.timing.pin = pins;
    flags.timing.patience = settings.more.patience;
    flags.adjudication.usual = contest.adjudication();
    flags.adjudication.syzygy = contest.tablebase_folders().map(String::from);
    flags.oversight.check_mate_pvs = settings.check_mate_pvs;
    flags.oversight.strict = settings.more.is_strict;
    let book = &settings.opening;
    let openings = &mut flags.openings;
    openings.seed = contest.uses_seed().then_some(settings.seed);
    if !book.file.is_empty() {
        openings.book = Some(PathBuf::from(&book.file));
        openings.book_order = Some(if book.order == BookOrder::Random { Order::Random } else { Order::File });
        openings.book_plies = book.plies.try_into().ok();
        openings.book_start = Some(u64::from(book.start).clamp(1, MOST_GAMES));
    }
    flags
}
