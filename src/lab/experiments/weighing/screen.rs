//! `screen`: which of many small changes gain?
//!
//! The best of many figures are partly luck. So the figures are shrunk, and the leaders then play a match of their own.

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use super::rows::{Row, Rows, so_far};
use super::{Change, Payoff, Weighing};
use crate::lab::experiments::estimates::{Estimates, Figures};
use crate::lab::experiments::rounds::Rounds;
use crate::lab::experiments::setup::Setup;
use crate::lab::output::{Findings, Output, charts};
use crate::lab::players::Setting;
use crate::lab::players::limit::Limit;
use crate::lab::runs::{Credit, Pairing, Plan, Results, Schedule, ScheduledPair, Side, Stage, Standings, batch_of};
use crate::lab::stats::{Correction, Estimate, Measure, shrink};

/// Of the rounds. The rest go to the leaders' match.
pub const SCREENING_SHARE: f64 = 2.0 / 3.0;
/// The leaders are all that clearly gain, and then the most promising up to this number.
const MOST_DOUBTFUL_LEADERS: usize = 5;

pub fn setup(mut weighing: Weighing, changes: &[String]) -> Result<Setup> {
    let base = &weighing.base;
    let mut settings = Vec::<Setting>::new();
    for text in changes {
        let setting = Setting::parse(text)?;
        let changed = base.with(std::slice::from_ref(&setting))?;
        ensure!(changed.settings_from(base).is_none_or(|list| !list.is_empty()), "the base already has {text}");
        let is_new = settings.iter().all(|earlier| !earlier.has_key_of(&setting));
        ensure!(is_new, "{} is changed twice; `sweep` compares values", setting.key);
        if let Some(reason) = base.idle_reason(&setting, weighing.limit()) {
            bail!(reason);
        }
        weighing.changes.push(Change::to(changed));
        settings.push(setting);
    }
    let largest = weighing.sizes[weighing.sizes.len() - 1];
    let mut setup = weighing.setup()?;
    // One change is not chosen from among others, so its own figure is the verdict.
    if changes.len() > 1 {
        setup.pairings.push(Pairing { confirms: true, ..Pairing::new("the leaders together", 0, 0, largest) });
    }
    Ok(setup)
}

/// The rounds of the screen, and then the leaders' match on the openings that follow.
pub struct Screen {
    plan: Plan,
    rounds: Rounds,
    /// Its rounds, once they are known.
    confirmation: Option<u64>,
}

impl Screen {
    pub fn new(plan: Plan) -> Self {
        Self { rounds: Rounds::new(plan.clone()), plan, confirmation: None }
    }

    fn confirmation_stage(&mut self, results: &Results) -> Option<Stage> {
        let plan = &self.plan;
        self.confirmation = Some(0);
        let index = plan.confirmation().filter(|_| plan.shard.of == 1)?;
        let leaders = leaders(plan, results);
        let settings = leaders.iter().filter_map(|&leader| plan.pairings[leader].label.split_once('='));
        let settings = settings.map(|(key, value)| Setting { key: key.into(), value: value.into() });
        let changes = leaders.iter().map(|&leader| plan.pairings[leader].first).collect();
        let base = Side::new(plan, 0, plan.pairings[index].limit);
        let sides = [base.clone().changed(settings.collect(), changes), base];

        let start = results.outcomes.iter().map(|outcome| outcome.round + 1).max()?;
        let fresh = plan.book.as_ref().map_or(u64::MAX, |book| book.openings.saturating_sub(start));
        let rounds = if leaders.is_empty() { 0 } else { confirming_rounds(start).min(fresh) };
        self.confirmation = Some(rounds);
        let scheduled = move |round| ScheduledPair {
            round: start + round,
            batch: batch_of(start) + 1 + batch_of(round),
            book: None,
            sides: sides.clone(),
            credits: vec![Credit { pairing: index, is_reversed: false }],
        };
        Some(Box::new((0..rounds).map(scheduled)))
    }
}

impl Schedule for Screen {
    fn next_stage(&mut self, results: &Results) -> Option<Stage> {
        if self.confirmation.is_some() {
            return None;
        }
        self.rounds.next_stage(results).or_else(|| self.confirmation_stage(results))
    }

    fn expected_pairs(&self) -> u64 {
        let is_planned = self.plan.confirmation().is_some() && self.plan.shard.of == 1 && self.plan.budget.is_none();
        let planned = self.plan.rounds.filter(|_| is_planned).map_or(0, confirming_rounds);
        let screening = self.rounds.expected_pairs();
        screening.saturating_add(self.confirmation.unwrap_or(planned.min(screening)))
    }
}

fn confirming_rounds(screened: u64) -> u64 {
    ((screened as f64 * (1.0 / SCREENING_SHARE - 1.0)).round() as u64).max(1)
}

/// The estimates with the luck taken out, one size at a time.
struct Shrunk {
    estimates: Estimates,
    /// At the largest size.
    is_spread_luck: bool,
}

impl Shrunk {
    fn new(plan: &Plan, mut estimates: Estimates) -> Self {
        let mut rows: Vec<usize> = plan.rows().collect();
        rows.sort_by_key(|&row| plan.pairings[row].limit.size());
        let mut is_spread_luck = false;
        for size in rows.chunk_by(|&a, &b| plan.pairings[a].limit == plan.pairings[b].limit) {
            let figure = |&row: &usize| {
                let found = &estimates.pairings[row];
                Some((row, found.estimate.measure().filter(|_| !found.is_identical)?))
            };
            let (rows, figures): (Vec<usize>, Vec<Measure>) = size.iter().filter_map(figure).unzip();
            let shrunk = shrink(&figures);
            is_spread_luck = shrunk.is_spread_luck && rows.len() == size.len();
            for (row, elo) in rows.into_iter().zip(shrunk.figures) {
                let found = &mut estimates.pairings[row];
                // Company does not make a finding of a figure that is none by itself.
                found.estimate =
                    Estimate { p_value: found.estimate.p_value, ..found.evidence.pentanomial.estimate_as(elo) };
            }
        }
        Self { estimates, is_spread_luck }
    }
}

/// Their pairings at the largest size, best first.
fn leaders(plan: &Plan, results: &Results) -> Vec<usize> {
    let Some(limit) = plan.confirmation().map(|index| plan.pairings[index].limit) else { return Vec::new() };
    let mut raw = Estimates::of_games_alone(plan, &results.outcomes);
    raw.void(plan.pairings.iter().map(|pairing| results.broken_player(pairing)));
    let shrunk = Shrunk::new(plan, raw.clone()).estimates;
    let rows: Vec<usize> = plan.rows().collect();
    let mut estimates: Vec<Estimate> = rows.iter().map(|&row| shrunk.pairings[row].estimate).collect();
    let correction = Correction::of(&mut estimates);
    let mut places: Vec<usize> = (0..rows.len()).filter(|&place| plan.pairings[rows[place]].limit == limit).collect();
    places.sort_by(|&a, &b| estimates[b].merit().total_cmp(&estimates[a].merit()));
    let is_leader = |&(rank, place): &(usize, usize)| match estimates[place].leads() {
        true => rank < MOST_DOUBTFUL_LEADERS || correction.is_found(place),
        // Shrinking may have taken even the best below 0, though its own figure is above.
        false => rank == 0 && raw.pairings[rows[place]].estimate.leads(),
    };
    places.into_iter().enumerate().filter(is_leader).map(|(_, place)| rows[place]).collect()
}

#[derive(Serialize)]
struct Screened {
    change: String,
    #[serde(flatten)]
    row: Row,
    /// Before shrinking.
    raw_elo: Option<f64>,
    raw_elo_error: Option<f64>,
}

/// The leaders' match.
#[derive(Serialize)]
struct Confirmation {
    changes: Vec<String>,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
pub struct Screening {
    changes: Vec<Screened>,
    games: usize,
    limit: Limit,
    spread_is_luck: bool,
    leaders: Option<Confirmation>,
    /// On the leaders' match, or on the only change.
    verdict: Option<Payoff>,
    /// `None` in a run that was to have no match of leaders.
    #[serde(skip)]
    has_leaders: Option<bool>,
    #[serde(skip)]
    is_complete: bool,
    #[serde(skip)]
    is_out_of_time: bool,
    #[serde(skip)]
    is_dense: bool,
    #[serde(flatten)]
    rows: Rows,
}

pub fn findings(standings: &Standings, estimates: &Estimates) -> Screening {
    let plan = &standings.plan;
    // How much of the spread is luck does not depend on who has looked.
    let shrunk = Shrunk::new(plan, Estimates::without_forfeits(standings));
    let rows = Rows::of(standings, &shrunk.estimates.shown_at(standings.look())).ranked();
    let change = |row: &Row| {
        let raw = estimates.pairings[row.pairing].estimate;
        Screened { change: row.label.clone(), row: row.clone(), raw_elo: raw.elo, raw_elo_error: raw.elo_error }
    };
    let mut verdict = rows.all.last().filter(|_| plan.players.len() == 2).map(|only| only.verdict);
    let played = plan.confirmation().filter(|&index| standings.results.tallies[index].games > 0);
    let leaders = leaders(plan, &standings.results);
    let has_leaders = plan.confirmation().map(|_| !leaders.is_empty());
    let leaders = played.map(|index| {
        let mut figures = estimates.figures(standings, index);
        let correction = Correction::of([&mut figures.estimate]);
        let finding = figures.finding(correction.p_values[0]);
        verdict = Some(Payoff::of_games(&figures, finding, plan.pairings[index].counts_time(), so_far(standings)));
        Confirmation { changes: leaders.iter().map(|&leader| plan.pairings[leader].label.clone()).collect(), figures }
    });
    let outcomes = standings.results.outcomes.iter();
    Screening {
        changes: rows.all.iter().map(change).collect(),
        games: 2 * outcomes.filter(|outcome| !plan.pairings[outcome.credits[0].pairing].confirms).count(),
        limit: plan.pairings[0].limit,
        spread_is_luck: shrunk.is_spread_luck,
        leaders,
        verdict,
        has_leaders,
        is_complete: standings.is_complete() && plan.shard.of == 1,
        is_out_of_time: standings.is_out_of_time(),
        is_dense: plan.blocks.iter().flat_map(|block| &block.shared_designs).any(|shared| shared.is_dense),
        rows,
    }
}

impl Findings for Screening {
    fn render(&self, output: &mut Output) {
        output.say(format!("Each change to {}, from {} games", self.rows.base, self.games));
        output.show(self.rows.table());
        self.rows.render_notes(output);
        if self.changes.iter().any(|change| change.raw_elo != change.row.figures.estimate.elo) {
            output.say("The figures are shrunk toward their mean, by as much of their spread as luck explains.");
        }
        if self.spread_is_luck {
            output.say("They spread no more than luck would make them, so their order means little.");
        }
        if self.is_dense {
            output.say("Each is an average over the other changes; `--design apart` gives it in the base alone.");
        }
        match self.leaders.as_ref().zip(self.verdict) {
            Some((leaders, verdict)) => leaders.render(verdict, output),
            None if self.has_leaders.is_none() => {}
            None if !self.is_complete => output.say("No verdict yet: the leaders still have to play together."),
            None if self.has_leaders == Some(true) && self.is_out_of_time => {
                output.say("No verdict: the budget ended before the leaders had played.")
            }
            None if self.has_leaders == Some(true) => {
                output.say("No verdict: the book has no fresh openings for the leaders.")
            }
            None => output.say("No verdict: no leaders were played, as none are unless a change looks like a gain."),
        }
    }
}

impl Confirmation {
    fn render(&self, verdict: Payoff, output: &mut Output) {
        let Figures { tally, estimate, .. } = &self.figures;
        output.say(format!("\nThe leaders: {}", self.changes.join(",")));
        output.say(format!("Together, in {} games on fresh openings: {} Elo.", tally.games, self.figures.elo_text()));
        if self.figures.speed.speed_ratio.is_some() {
            output.say(format!("Their speed is {} times the base's.", self.figures.speed.ratio_text()));
        }
        output.say(format!("Verdict on the leaders together: {verdict}.\n\n"));
        output.gist.verdict = Some(format!("{}: {}", self.changes.join(","), verdict.in_short()));
        output.more_seconds = output.more_seconds.into_iter().chain(verdict.more_seconds()).reduce(f64::min);
        output.plot("The leaders together, on fresh openings", charts::forest(&[("the leaders".into(), *estimate)]));
    }
}
