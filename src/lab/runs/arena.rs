//! Playing the pairs that a run still lacks.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{Context, Result};

use super::oversight::Warnings;
use super::{Charges, Pair, Plan, Run, ScheduledPair, Side, Standings, Venue};
use crate::chess::Position;
use crate::lab::games::book::Book;
use crate::lab::games::game::{self, Competitor, Conditions, PlayedPair};
use crate::lab::games::openings::{Opening, Openings};
use crate::lab::players::{Player, Reserve, Reserved};
use crate::lab::stats::Look;
use crate::lab::system::console::Meter;
use crate::lab::system::pool::Pool;
use crate::search::Control;
use crate::tablebase::Tablebases;

/// What a plan names, ready for use.
pub struct Equipment {
    pub players: Vec<Player>,
    pub book: Option<Book>,
    pub further_books: Vec<Book>,
    pub tablebases: Option<Tablebases>,
    /// In place of the plan's, from a caller that itself warns of what the engines say.
    pub venue: Option<Venue>,
}

/// Hears of each pair once it is recorded.
pub type Watcher<'a> = dyn FnMut(&Standings, &ScheduledPair, &Pair) -> Result<()> + 'a;

/// Ends when the run is over, when a screen's leaders become due, or on an interrupt.
pub fn play(run: &mut Run, equipment: &Equipment, pool: &Pool, watch: &mut Watcher) -> Result<()> {
    if run.standings.is_over() {
        return Ok(());
    }
    let plan = &run.standings.plan.clone();
    let mut meter = Meter::new("games", 2 * run.standings.results.pairs, 0);
    let mut openings = OpeningCursor { plan, equipment, interrupt: &pool.interrupt, place: None };
    let was_screening = run.standings.is_screening();
    let run = RefCell::new(run);
    let tasks = std::iter::from_fn(|| {
        let (scheduled, charges) = run.borrow_mut().standings.hand_out(pool.jobs)?;
        Some(openings.of(&scheduled).map(|opening| Task { scheduled, charges, opening }))
    });
    let venue = match &equipment.venue {
        Some(venue) => venue,
        None => &Venue::of(plan)?,
    };
    let mut warnings = equipment.venue.is_none().then(|| Warnings::new(&plan.oversight));
    let work =
        |job: &mut Job, task: Result<Task>, control: &Control| job.play_pair(plan, equipment, venue, task?, control);
    pool.run(tasks, work, |pair| {
        let mut run = run.borrow_mut();
        if run.standings.has_dropped(&pair) {
            return Ok(ControlFlow::Continue(()));
        }
        let scheduled = run.record(&pair)?;
        watch(&run.standings, &scheduled, &pair)?;
        if let Some(warnings) = &mut warnings {
            warnings.after_pair(&scheduled, &pair)?;
        }
        meter.expect(run.standings.expected_pairs().saturating_mul(2));
        meter.advance(2, || news(&run.standings));
        let has_step_ended = run.standings.is_over() || (was_screening && !run.standings.is_screening());
        Ok(if has_step_ended { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })
}

struct Task {
    scheduled: ScheduledPair,
    charges: Charges,
    opening: Position,
}

#[derive(Default)]
struct Job {
    reserve: Reserve,
    /// Of the engines in the reserve.
    batch: u64,
    number: Option<usize>,
}

impl Job {
    fn play_pair(
        &mut self,
        plan: &Plan,
        equipment: &Equipment,
        venue: &Venue,
        task: Task,
        control: &Control,
    ) -> Result<Pair> {
        let number = *self.number.get_or_insert_with(|| venue.admit_job());
        let Task { scheduled, charges, opening } = task;
        let is_on_real_clock = !plan.virtual_clock && scheduled.sides.iter().any(|side| side.limit.is_timed());
        let measures_effort = plan.measures_speeds && !is_on_real_clock;
        if measures_effort && std::mem::replace(&mut self.batch, scheduled.batch) != scheduled.batch {
            self.reserve = Reserve::default();
        }
        let time_margin = Duration::from_millis(plan.time_margin_ms.into());
        let tablebases = equipment.tablebases.as_ref();
        let conditions = Conditions {
            adjudication: plan.adjudication,
            tablebases,
            time_margin,
            measures_effort,
            pause: venue.pause,
        };

        let mut reserved = self.take_contestants(plan, equipment, &scheduled)?;
        let mut competitors = Vec::new();
        for (reserved, side) in reserved.iter_mut().zip(&scheduled.sides) {
            venue.admit_player(&mut reserved.contestant, &side.name, number);
            let allowance = side.allowance(plan, &charges);
            let contestant = &mut reserved.contestant;
            competitors.push(Competitor { contestant, limit: allowance.limit, virtual_nps: allowance.virtual_nps });
        }
        let competitors = competitors.try_into().ok().context("a pair has two sides")?;
        let PlayedPair { games, replays, efforts } =
            game::play_pair(competitors, &Opening::at(opening.clone()), conditions, control);
        for reserved in reserved {
            self.reserve.put_back(reserved);
        }
        let (round, pairing) = (scheduled.round, scheduled.credits[0].pairing);
        Ok(Pair { round, pairing, opening: opening.to_string(), games, replays, efforts, charges })
    }

    /// By side. Which is started first changes with the batch, since that decides where each lies in memory.
    fn take_contestants(
        &mut self,
        plan: &Plan,
        equipment: &Equipment,
        scheduled: &ScheduledPair,
    ) -> Result<[Reserved; 2]> {
        let mut take = |side: &Side, opponent: &Side| {
            let opponent = plan.measures_speeds.then(|| (opponent.player, opponent.settings.clone()));
            self.reserve.take(&equipment.players, side.player, &side.settings, opponent, plan.patience())
        };
        let [first, second] = &scheduled.sides;
        if scheduled.batch.is_multiple_of(2) {
            return Ok([take(first, second)?, take(second, first)?]);
        }
        let started_first = take(second, first)?;
        Ok([take(first, second)?, started_first])
    }
}

/// Finds each scheduled pair's opening. That is quick while the rounds go up.
struct OpeningCursor<'a> {
    plan: &'a Plan,
    equipment: &'a Equipment,
    interrupt: &'a Control,
    place: Option<Place<'a>>,
}

struct Place<'a> {
    book: Option<usize>,
    openings: Openings<'a>,
    /// How many have been taken, and the last of them.
    taken: u64,
    latest: Option<Position>,
}

impl OpeningCursor<'_> {
    fn of(&mut self, scheduled: &ScheduledPair) -> Result<Position> {
        let wanted = scheduled.round.saturating_add(self.plan.skipped_openings).saturating_add(1);
        let book = scheduled.book.map(|index| &self.equipment.further_books[index]).or(self.equipment.book.as_ref());
        let place = match self.place.take().filter(|place| place.book == scheduled.book && place.taken <= wanted) {
            Some(place) => place,
            None => {
                let openings = Openings::in_order(book, self.plan.seed, self.plan.order)?;
                Place { book: scheduled.book, openings, taken: 0, latest: None }
            }
        };
        let place = self.place.insert(place);
        if book.is_some() && place.taken < wanted {
            place.latest = place.openings.nth((wanted - place.taken - 1) as usize);
            place.taken = wanted;
        }
        // A generated opening depends on all those before it, so a resumed run must make them again.
        let mut meter = (wanted - place.taken > 1000).then(|| Meter::new("openings made again", place.taken, wanted));
        while place.taken < wanted {
            anyhow::ensure!(!self.interrupt.is_stopped(), "interrupted");
            place.latest = Some(place.openings.next().context("there are no more openings to generate")?);
            place.taken += 1;
            if let Some(meter) = &mut meter {
                meter.advance(1, String::new);
            }
        }
        place.latest.clone().context("there is no opening")
    }
}

fn news(standings: &Standings) -> String {
    let [tally] = &standings.results.tallies[..] else { return String::new() };
    let llr = standings.llr().map_or(String::new(), |llr| format!(", LLR {llr:.2}"));
    let look = Look { is_early: true, ..standings.look() };
    format!("Elo {}{llr}", tally.pentanomial.estimate().shown_at(look).elo_text())
}
