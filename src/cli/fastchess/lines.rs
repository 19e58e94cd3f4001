//! The lines of fastchess's output that scripts read.

use std::f64::consts::SQRT_2;
use std::path::Path;

use super::Persona;
use super::contest::Contest;
use super::scoreboard::{Counts, Scoreboard};
use super::settings::Format;
use crate::chess::Color;
use crate::lab::games::game::Played;
use crate::lab::games::referee::Cause;
use crate::lab::players::Fault;
use crate::lab::players::limit::Limit;
use crate::lab::stats::Estimate;

const RULE: &str = "--------------------------------------------------";
const LEAST_NAME_WIDTH: usize = 25;

pub fn report(contest: &Contest, scoreboard: &Scoreboard) -> Vec<String> {
    let is_fastchess = contest.settings.output == Format::Fastchess;
    let mut lines = match contest.players.len() {
        2 if is_fastchess => results(contest, scoreboard.counts(0)),
        2 => {
            let counts = scoreboard.counts(0);
            let estimate = estimate(counts, false);
            let draws = figure(draw_percent(counts, false));
            vec![format!("Elo difference: {}, LOS: {} %, DrawRatio: {draws} %", elo(&estimate), los(&estimate))]
        }
        _ => rank_table(contest, scoreboard),
    };
    if let Some((test, llr)) = contest.test.zip(scoreboard.llr()) {
        let (lower, upper) = (test.sprt.lower_bound(), test.sprt.upper_bound());
        let percent = 100.0 * test.sprt.progress(llr);
        lines.push(if is_fastchess {
            format!("LLR: {llr:.2} ({percent:.1}%) ({lower:.2}, {upper:.2}) {}", hypotheses(contest))
        } else {
            let ending = acceptance(scoreboard);
            format!("SPRT: llr {llr:.2} ({:.1}%), lbound {lower:.2}, ubound {upper:.2}{ending}", percent.abs())
        });
    }
    if is_fastchess { [vec![RULE.into()], lines, vec![RULE.into()]].concat() } else { lines }
}

pub fn hypotheses(contest: &Contest) -> String {
    format!("[{:.2}, {:.2}]", contest.settings.sprt.elo0, contest.settings.sprt.elo1)
}

/// The end of cutechess-cli's line for an SPRT.
pub fn acceptance(scoreboard: &Scoreboard) -> String {
    scoreboard.accepted().map_or(String::new(), |hypothesis| format!(" - {hypothesis} was accepted"))
}

pub fn score_line([first, second]: [&str; 2], counts: Counts) -> String {
    format!("Score of {first} vs {second}: {}", score_text(counts))
}

pub fn score_text(counts: Counts) -> String {
    format!("{} - {} - {}  [{}] {}", counts.wins, counts.losses, counts.draws, fixed(counts.score(), 3), counts.games())
}

fn results(contest: &Contest, counts: Counts) -> Vec<String> {
    let by_pairs = contest.shows_pairs();
    let estimate = estimate(counts, by_pairs);
    let [first, second] = contest.names([0, 1]);
    let Counts { wins, losses, draws, .. } = counts;
    let mut lines = vec![
        format!("Results of {first} vs {second} ({}):", conditions(contest)),
        format!("Elo: {}, nElo: {}", elo(&estimate), interval(estimate.nelo, estimate.nelo_error)),
        format!("LOS: {} %, DrawRatio: {} %", los(&estimate), figure(draw_percent(counts, by_pairs))),
        format!(
            "Games: {}, Wins: {wins}, Losses: {losses}, Draws: {draws}, Points: {:.1} ({} %)",
            counts.games(),
            counts.points(),
            figure(100.0 * counts.score())
        ),
    ];
    if by_pairs {
        let pentanomial = counts.pentanomial().0;
        let [lost, behind, _, ahead, won] = pentanomial.map(|count| count as f64);
        lines[2] += &format!(", PairsRatio: {}", figure((ahead + won) / (lost + behind)));
        let ratio = figure(counts.win_and_loss as f64 / counts.two_draws as f64);
        lines.push(format!("Ptnml(0-2): {pentanomial:?}, WL/DD Ratio: {ratio}"));
    }
    lines
}

fn conditions(contest: &Contest) -> String {
    let both = |describe: &dyn Fn(usize) -> String| {
        let mut texts = vec![describe(0), describe(1)];
        texts.dedup();
        texts.join(" - ")
    };
    let option = |name: &str, unit: &str| {
        both(&|player| {
            let value = contest.players[player].option(name).or(contest.declared[player].default_of(name));
            value.map_or("NULL".into(), |value| format!("{value}{unit}"))
        })
    };
    let limit = both(&|player| limit_text(contest.players[player].limit.unwrap_or_default()));
    let mut parts = vec![limit, option("Threads", "t"), option("Hash", "MB")];
    parts.extend(Path::new(&contest.settings.opening.file).file_name().map(|name| name.to_string_lossy().into()));
    parts.join(", ")
}

fn limit_text(limit: Limit) -> String {
    let by_size =
        limit.depth.map(|plies| format!("{plies} plies")).or(limit.nodes.map(|nodes| format!("{nodes} nodes")));
    time_text(limit).or(by_size).unwrap_or_default()
}

pub fn time_text(limit: Limit) -> Option<String> {
    let by_move = limit.move_time().map(|time| format!("{}/move", time.as_secs_f64()));
    limit.clock.map(|control| control.to_string()).or(by_move)
}

fn rank_table(contest: &Contest, scoreboard: &Scoreboard) -> Vec<String> {
    let by_pairs = contest.shows_pairs();
    let width = contest.players.iter().map(|player| player.name.len()).fold(LEAST_NAME_WIDTH, usize::max);
    let row = |rank: &str, name: &str, figures: [&str; 7], pairs: &str| {
        let figures = figures.map(|figure| format!(" {figure:>10}")).concat();
        let pairs = if contest.settings.output == Format::Fastchess { format!(" {pairs:>20}") } else { String::new() };
        format!("{rank:>4} {name:<width$}{figures}{pairs}")
    };
    let mut lines = vec![row("Rank", "Name", ["Elo", "+/-", "nElo", "+/-", "Games", "Score", "Draw"], "Ptnml(0-2)")];
    for (rank, (player, counts)) in (1..).zip(scoreboard.ranking()) {
        let estimate = estimate(counts, by_pairs);
        let [elo, error, nelo, nelo_error] =
            [estimate.elo, estimate.elo_error, estimate.nelo, estimate.nelo_error].map(|value| figure(or_nan(value)));
        let [score, draws] =
            [100.0 * counts.score(), draw_percent(counts, by_pairs)].map(|share| fixed(share, 1) + "%");
        let figures = [&elo, &error, &nelo, &nelo_error, &counts.games().to_string(), &score, &draws];
        let pairs = if by_pairs { format!("{:?}", counts.pentanomial().0) } else { String::new() };
        lines.push(row(&format!("{rank}"), &contest.players[player].name, figures.map(String::as_str), &pairs));
    }
    lines
}

pub fn reason(persona: Persona, game: &Played) -> String {
    let winner = Color::from_white(game.white_half_points == 2);
    let offender = game.offender().unwrap_or(!winner);
    let is_drawn = game.white_half_points == 1;
    let is_cutechess = persona == Persona::Cutechess;
    match game.ending {
        Cause::Checkmate => format!("{winner} mates"),
        Cause::Stalemate => "Draw by stalemate".into(),
        Cause::Repetition => "Draw by 3-fold repetition".into(),
        Cause::FiftyMoves => "Draw by fifty moves rule".into(),
        Cause::InsufficientMaterial => "Draw by insufficient mating material".into(),
        Cause::AdjudicatedWin => format!("{winner} wins by adjudication"),
        Cause::MoveCap if is_cutechess => "Draw by adjudication: maximal game length".into(),
        Cause::AdjudicatedDraw | Cause::MoveCap => "Draw by adjudication".into(),
        Cause::Tablebase if is_drawn => "Draw by adjudication: SyzygyTB".into(),
        Cause::Tablebase => format!("{winner} wins by adjudication: SyzygyTB"),
        Cause::TimeLoss if is_drawn && is_cutechess => "Draw by timeout".into(),
        Cause::Crash => format!("{offender} disconnects"),
        Cause::Hang | Cause::Flood => format!("{offender}'s connection stalls"),
        Cause::TimeLoss | Cause::IllegalMove => match &game.account.fault {
            Some(Fault::Time { .. }) if is_cutechess => format!("{offender} loses on time"),
            Some(Fault::Time { overrun }) => format!("{offender} loses on time ({}ms overrun)", overrun.as_millis()),
            Some(Fault::IllegalMove(mv)) if is_cutechess => format!("{offender} makes an illegal move: {mv}"),
            _ => format!("{offender} makes an illegal move"),
        },
    }
}

/// Where the games have no spread, the figures are what their formulas then give, as those tools print them.
pub fn estimate(counts: Counts, by_pairs: bool) -> Estimate {
    let (units, scale) = if by_pairs { (counts.pentanomial(), 1.0) } else { (counts.as_pairs(), SQRT_2) };
    let estimate = units.estimate();
    let (score, deviation) = units.moments();
    let unbounded = (score - 0.5) * f64::INFINITY;
    Estimate {
        elo: estimate.elo.or(Some(unbounded)),
        elo_error: estimate.elo_error.or(estimate.elo.filter(|_| deviation == 0.0).map(|_| 0.0)),
        nelo: Some(scale * estimate.nelo.unwrap_or(unbounded)),
        nelo_error: estimate.nelo_error.map(|error| scale * error),
        los: estimate.los.or(Some(unbounded.clamp(0.0, 1.0))),
        ..estimate
    }
}

pub fn draw_percent(counts: Counts, by_pairs: bool) -> f64 {
    let units = if by_pairs { counts.pentanomial() } else { counts.as_pairs() };
    100.0 * units.0[2] as f64 / units.pairs()
}

fn elo(estimate: &Estimate) -> String {
    interval(estimate.elo, estimate.elo_error)
}

fn los(estimate: &Estimate) -> String {
    figure(100.0 * or_nan(estimate.los))
}

fn interval(value: Option<f64>, error: Option<f64>) -> String {
    format!("{} +/- {}", figure(or_nan(value)), figure(or_nan(error)))
}

pub fn or_nan(value: Option<f64>) -> f64 {
    value.unwrap_or(f64::NAN)
}

fn figure(value: f64) -> String {
    fixed(value, 2)
}

/// What is undefined is `nan`, as they print it.
pub fn fixed(value: f64, decimals: usize) -> String {
    format!("{value:.decimals$}").to_lowercase()
}
