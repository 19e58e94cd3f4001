//! `screen`: many small changes, measured in the same games.

use std::ops::ControlFlow;

use anyhow::{Context, Error, Result, bail, ensure};
use serde_json::json;

use super::flags::{MOST_GAMES, TrialFlags, USUAL_LIMIT};
use super::settings::why_idle;
use crate::knobs::{Knob, Knobs};
use crate::lab::games::book::Book;
use crate::lab::games::limit::Limit;
use crate::lab::games::openings::Openings;
use crate::lab::output::{Output, Table, joined};
use crate::lab::player::Player;
use crate::lab::stats::{Pentanomial, holm};
use crate::lab::summary::{TOO_FEW, p_text};
use crate::lab::system::console::Meter;
use crate::lab::system::pool::Pool;
use crate::lab::trial;
use crate::random::Random;

/// Measure many changes at once: in each pair of games, a coin gives each change to one side.
///
/// Every game then counts for every change, so twenty cost no more than one. Each figure is an average over the
/// other changes being on and off. Without flags it plays at 5000 nodes a move. Ctrl-C gives the figures so far.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab screen pruning.razoring=false pruning.futility_margin=70 --games 4000")]
pub struct Screen {
    /// The changes, each to a knob of its own.
    #[arg(value_name = "KNOB=VALUE", required = true)]
    changes: Vec<String>,
    /// The player whose knobs are changed.
    #[arg(long, value_name = "PLAYER", default_value = "default")]
    base: String,
    /// Games in all.
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    games: u64,
    #[command(flatten)]
    trials: TrialFlags,
}

struct Change {
    knob: &'static Knob,
    raw: i32,
}

impl Screen {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let (player, limit) = (Player::parse(&self.base)?, self.trials.limit.or(USUAL_LIMIT)?);
        let base = player.knobs()?;
        let changes = parse_changes(&self.changes, &base, limit)?;
        let (book, pairs) = (self.trials.book.as_deref().map(Book::read).transpose()?, self.games.div_ceil(2));
        let mut random = Random::stream(self.trials.seed, 1);
        let deals = (0..pairs).map(|_| changes.iter().map(|_| random.below(2)).collect::<Vec<_>>());

        let (mut counts, mut meter) = (vec![Pentanomial::default(); changes.len()], Meter::new("games", 0, 2 * pairs));
        let play = |(): &mut (), (sides, opening): (Vec<usize>, _), control: &_| {
            let mut rivals = [base; 2];
            changes.iter().zip(&sides).for_each(|(change, &side)| (change.knob.set)(&mut rivals[side], change.raw));
            Ok((sides, trial::half_points(&player, rivals, &opening, limit, control)?))
        };
        pool.run(deals.zip(Openings::new(book.as_ref(), self.trials.seed)?), play, |(sides, half_points)| {
            counts.iter_mut().zip(sides).for_each(|(count, side)| count.0[[half_points, 4 - half_points][side]] += 1);
            meter.advance(2, String::new);
            Ok(ControlFlow::Continue(()))
        })?;
        let games = 2 * counts[0].pairs() as u64;
        let mut output = summarize(&changes, &counts);
        output
            .say(format!("{games} games of {} at {limit}, seed {}. Intervals are 95%.", player.name, self.trials.seed));
        output.note(json!({"games": games, "limit": limit, "seed": self.trials.seed}));
        Ok(output)
    }
}

fn parse_changes(texts: &[String], base: &Knobs, limit: Limit) -> Result<Vec<Change>> {
    let mut changes = Vec::<Change>::new();
    for text in texts {
        let (name, value) = text.split_once('=').with_context(|| format!("{text:?} is not KNOB=VALUE"))?;
        let knob = Knob::named(name).map_err(Error::msg)?;
        let raw = knob.parse_typed(value).map_err(Error::msg)?;
        ensure!(raw != (knob.get)(base), "the base already has {text}");
        ensure!(
            changes.iter().all(|earlier| earlier.knob.name != name),
            "{name} is changed twice; `sweep` compares values"
        );
        if let Some(reason) = why_idle(knob, base, limit) {
            bail!(reason);
        }
        changes.push(Change { knob, raw });
    }
    Ok(changes)
}

fn summarize(changes: &[Change], counts: &[Pentanomial]) -> Output {
    let p_values = holm(&counts.iter().map(|count| count.p_value()).collect::<Vec<_>>());
    let mut ranking: Vec<_> = (0..changes.len()).collect();
    ranking.sort_by(|&a, &b| counts[b].moments().0.total_cmp(&counts[a].moments().0));
    let (mut table, mut rows) = (Table::new(["Change", "Elo", "Corrected p"]), Vec::new());
    for index in ranking {
        let (Change { knob, raw }, estimate) = (&changes[index], counts[index].estimate());
        let label = format!("{}={}", knob.name, knob.text(*raw));
        table.row([label.clone(), estimate.elo_text(), p_text(p_values[index])]);
        let row = json!({"change": label, "pentanomial": counts[index], "corrected_p": p_values[index]});
        rows.push(joined([row, json!(estimate)]));
    }
    let mut output = Output { json: json!({"changes": rows}), ..Output::default() };
    output.show(table);
    output.say("The best of many changes are partly lucky: confirm those that you take in a match with another seed.");
    if counts[0].is_too_few() {
        output.say(TOO_FEW);
    }
    output
}
