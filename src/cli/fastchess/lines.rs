//! The lines of their output that scripts read.

use std::path::Path;

use super::arguments::Arguments;
use crate::chess::Color;
use crate::lab::experiments::estimates::Estimates;
use crate::lab::experiments::tournament;
use crate::lab::games::game::Played;
use crate::lab::games::pgn::RESULTS;
use crate::lab::games::referee::Cause;
use crate::lab::players::Player;
use crate::lab::runs::{Pair, ScheduledPair, Standings};
use crate::lab::stats::{Pentanomial, Verdict};

const RULE: &str = "--------------------------------------------------";

pub struct Lines<'a> {
    pub arguments: &'a Arguments,
}

impl Lines<'_> {
    pub fn after_pair(&self, standings: &Standings, scheduled: &ScheduledPair, pair: &Pair) -> Vec<String> {
        let pairs = standings.results.pairs;
        let [first, second] = scheduled.sides.each_ref().map(|side| &side.name);
        let mut lines = Vec::new();
        for ((game, [white, black]), number) in
            pair.games.iter().zip([[first, second], [second, first]]).zip(2 * pairs - 1..)
        {
            let result = RESULTS[usize::from(game.white_half_points)];
            lines.push(format!("Finished game {number} ({white} vs {black}): {result} {{{}}}", reason(game)));
        }
        if self.arguments.prints_as_cutechess && !standings.is_complete() {
            lines.push(score_line(standings, pair.pairing));
        }
        if pairs.checked_rem(self.arguments.rating_interval) == Some(0) && !standings.is_complete() {
            lines.extend(self.report(standings));
        }
        lines
    }

    pub fn at_end(&self, standings: &Standings) -> Vec<String> {
        let mut lines = Vec::new();
        if self.arguments.prints_as_cutechess {
            lines.extend((0..standings.plan.pairings.len()).map(|pairing| score_line(standings, pairing)));
        }
        lines.extend(self.report(standings));
        if let Some((sprt, hypothesis)) = standings.plan.sprt.zip(accepted(standings)) {
            lines.push(format!("SPRT ([{:.2}, {:.2}]) completed - {hypothesis} was accepted", sprt.elo0, sprt.elo1));
        }
        lines.push(if standings.is_complete() { "Finished match" } else { "Tournament was interrupted" }.into());
        lines
    }

    fn report(&self, standings: &Standings) -> Vec<String> {
        let lines = match (standings.plan.players.len(), self.arguments.prints_as_cutechess) {
            (2, true) => return cutechess_report(standings),
            (2, false) => self.fastchess_report(standings),
            _ => rank_table(standings),
        };
        [vec![RULE.into()], lines, vec![RULE.into()]].concat()
    }

    fn fastchess_report(&self, standings: &Standings) -> Vec<String> {
        let plan = &standings.plan;
        let tally = &standings.results.tallies[0];
        let estimate = tally.pentanomial.estimate();
        let [lost, behind, level, ahead, won] = tally.pentanomial.0;
        let points = tally.wins as f64 + tally.draws as f64 / 2.0;
        // A level pair is two draws, or a win and a loss.
        let twice_drawn = (tally.draws - behind - ahead) / 2;
        let mut lines = vec![
            format!(
                "Results of {} vs {} ({}):",
                plan.players[0].name,
                plan.players[1].name,
                self.conditions(standings)
            ),
            format!("Elo: {}, nElo: {}", elo(tally.pentanomial), interval(estimate.nelo, estimate.nelo_error)),
            format!(
                "LOS: {} %, DrawRatio: {} %, PairsRatio: {}",
                figure(estimate.los.map(|los| 100.0 * los)),
                ratio(100 * level, tally.games / 2),
                ratio(ahead + won, lost + behind)
            ),
            format!(
                "Games: {}, Wins: {}, Losses: {}, Draws: {}, Points: {points:.1} ({} %)",
                tally.games,
                tally.wins,
                tally.losses,
                tally.draws,
                figure(Some(100.0 * points / tally.games as f64))
            ),
            format!("Ptnml(0-2): {:?}, WL/DD Ratio: {}", tally.pentanomial.0, ratio(level - twice_drawn, twice_drawn)),
        ];
        if let Some((sprt, llr)) = plan.sprt.zip(standings.llr()) {
            let (lower, upper, percent) = (sprt.lower_bound(), sprt.upper_bound(), 100.0 * sprt.progress(llr));
            lines.push(format!(
                "LLR: {llr:.2} ({percent:.1}%) ({lower:.2}, {upper:.2}) [{:.2}, {:.2}]",
                sprt.elo0, sprt.elo1
            ));
        }
        lines
    }

    fn conditions(&self, standings: &Standings) -> String {
        let both = |describe: &dyn Fn(&Player) -> String| {
            let mut texts: Vec<String> = self.arguments.players.iter().map(describe).collect();
            texts.dedup();
            texts.join(" - ")
        };
        let option = |name: &str, unit: &str| {
            both(&|player| player.option(name).map_or("NULL".into(), |value| format!("{value}{unit}")))
        };
        let mut parts = vec![both(&limit_text), option("Threads", "t"), option("Hash", "MB")];
        let book = standings.plan.book.as_ref().and_then(|book| Path::new(&book.path).file_name());
        parts.extend(book.map(|name| name.to_string_lossy().into()));
        parts.join(", ")
    }
}

fn limit_text(player: &Player) -> String {
    let limit = player.limit.unwrap_or_default();
    let texts = [
        limit.clock.map(|control| control.to_string()),
        limit.move_time().map(|time| format!("{}/move", time.as_secs_f64())),
        limit.depth.map(|plies| format!("{plies} plies")),
        limit.nodes.map(|nodes| format!("{nodes} nodes")),
    ];
    texts.into_iter().flatten().next().unwrap_or_default()
}

fn score_line(standings: &Standings, pairing: usize) -> String {
    let [first, second] = standings.plan.names(&standings.plan.pairings[pairing]);
    let tally = &standings.results.tallies[pairing];
    let score = tally.pentanomial.estimate().score.unwrap_or(0.5);
    format!(
        "Score of {first} vs {second}: {} - {} - {}  [{score:.3}] {}",
        tally.wins, tally.losses, tally.draws, tally.games
    )
}

fn cutechess_report(standings: &Standings) -> Vec<String> {
    let tally = &standings.results.tallies[0];
    let los = figure(tally.pentanomial.estimate().los.map(|los| 100.0 * los));
    let draws = ratio(100 * tally.draws, tally.games);
    let mut lines = vec![format!("Elo difference: {}, LOS: {los} %, DrawRatio: {draws} %", elo(tally.pentanomial))];
    if let Some((sprt, llr)) = standings.plan.sprt.zip(standings.llr()) {
        let (lower, upper, percent) = (sprt.lower_bound(), sprt.upper_bound(), 100.0 * sprt.progress(llr).abs());
        let ending = accepted(standings).map_or(String::new(), |hypothesis| format!(" - {hypothesis} was accepted"));
        lines.push(format!("SPRT: llr {llr:.2} ({percent:.1}%), lbound {lower:.2}, ubound {upper:.2}{ending}"));
    }
    lines
}

fn rank_table(standings: &Standings) -> Vec<String> {
    let ratings = tournament::findings(standings, &Estimates::of(&standings.plan, &standings.results.outcomes)).ratings;
    let row = |[rank, name, elo, error, games, score, draws]: [&str; 7]| {
        format!("{rank:>4} {name:<25} {elo:>10} {error:>10} {games:>10} {score:>10} {draws:>10}")
    };
    let mut lines = vec![row(["Rank", "Name", "Elo", "+/-", "Games", "Score", "Draw"])];
    for (rank, rating) in (1..).zip(ratings) {
        let share = |count: f64| format!("{:.1}%", 100.0 * count / rating.games.max(1) as f64);
        let (elo, error) = (figure(rating.elo), figure(rating.elo_error));
        let (score, draws) = (share(rating.points), share(rating.draws as f64));
        lines.push(row([&format!("{rank}"), &rating.name, &elo, &error, &rating.games.to_string(), &score, &draws]));
    }
    lines
}

fn accepted(standings: &Standings) -> Option<&'static str> {
    match standings.verdict()? {
        Verdict::Pass => Some("H1"),
        Verdict::Fail => Some("H0"),
        Verdict::Undecided => None,
    }
}

fn reason(game: &Played) -> String {
    let winner = Color::from_white(game.white_half_points == 2);
    let offender = game.offender().unwrap_or(!winner);
    match game.ending {
        Cause::Checkmate => format!("{winner} mates"),
        Cause::Stalemate => "Draw by stalemate".into(),
        Cause::Repetition => "Draw by 3-fold repetition".into(),
        Cause::FiftyMoves => "Draw by fifty moves rule".into(),
        Cause::InsufficientMaterial => "Draw by insufficient mating material".into(),
        Cause::AdjudicatedWin => format!("{winner} wins by adjudication"),
        Cause::AdjudicatedDraw | Cause::MoveCap => "Draw by adjudication".into(),
        Cause::Tablebase if game.white_half_points == 1 => "Draw by adjudication: SyzygyTB".into(),
        Cause::Tablebase => format!("{winner} wins by adjudication: SyzygyTB"),
        Cause::TimeLoss if game.white_half_points == 1 => "Draw by timeout vs insufficient material".into(),
        Cause::TimeLoss => format!("{offender} loses on time"),
        Cause::Crash => format!("{offender} disconnects"),
        Cause::Hang | Cause::Flood => format!("{offender}'s connection stalls"),
        Cause::IllegalMove => format!("{offender} makes an illegal move"),
    }
}

fn elo(counts: Pentanomial) -> String {
    let estimate = counts.estimate();
    let unbounded = estimate.score.map(|score| (score - 0.5) * f64::INFINITY);
    interval(estimate.elo.or(unbounded), estimate.elo_error)
}

fn interval(value: Option<f64>, error: Option<f64>) -> String {
    format!("{} +/- {}", figure(value), figure(error))
}

fn ratio(part: u64, whole: u64) -> String {
    figure(Some(part as f64 / whole as f64))
}

/// What is undefined is `nan`, as they print it.
fn figure(value: Option<f64>) -> String {
    format!("{:.2}", value.unwrap_or(f64::NAN)).to_lowercase()
}
