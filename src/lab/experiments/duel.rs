//! `match`: which of two players is stronger?

use serde::Serialize;

use super::estimates::{Estimates, Figures};
use super::setup::{Length, Setup};
use crate::lab::output::{Exit, Findings, Gist, Output, Table, charts, percent};
use crate::lab::players::Player;
use crate::lab::players::limit::Limit;
use crate::lab::runs::{Basis, ELO_PER_DOUBLING, Forfeits, Pairing, Results, Standings, Thinking};
use crate::lab::stats::{Correction, Estimate, Look, Model, Pentanomial, Sprt, Verdict, interval};

pub const TOO_FEW: &str = "With so few pairs, intervals and LOS look surer than they are.";
const USUAL_GAMES: u64 = 1000;
const STOPPING_BIAS: &str =
    "An SPRT stops when the score is extreme, which biases the Elo. For a fair figure, use --games and another seed.";
/// The plot of the log-likelihood ratio has about so many points.
const TRACE_POINTS: usize = 200;

pub fn setup(players: [Player; 2], limit: Limit, sprt: Option<Sprt>) -> Setup {
    let label = format!("{} against {}", players[0].name, players[1].name);
    let length = sprt.map_or(Length::Games(USUAL_GAMES), Length::UntilDecided);
    Setup::new(players.into(), vec![Pairing::new(label, 0, 1, limit)], length)
}

/// All that follows from the counts alone.
#[derive(Serialize)]
pub struct Statistics {
    #[serde(flatten)]
    estimate: Estimate,
    llr: Option<f64>,
    sprt: Option<Sprt>,
    verdict: Option<Verdict>,
    pentanomial: Pentanomial,
}

impl Statistics {
    pub fn new(counts: Pentanomial, sprt: Option<Sprt>) -> Self {
        let llr = sprt.map(|sprt| sprt.llr(counts));
        Self {
            estimate: counts.estimate(),
            llr,
            sprt,
            verdict: sprt.zip(llr).map(|(sprt, llr)| sprt.verdict(llr)),
            pentanomial: counts,
        }
    }
}

impl Findings for Statistics {
    fn render(&self, output: &mut Output) {
        let estimate = &self.estimate;
        output.say(format!("Pentanomial  {}", self.pentanomial.0.map(|count| count.to_string()).join(", ")));
        output.say(format!("Elo          {}", estimate.elo_text()));
        output.say(format!("nElo         {}", interval(estimate.nelo, estimate.nelo_error)));
        output.say(format!("LOS          {}", estimate.los.map_or("-".into(), percent)));
        if let Some((sprt, llr)) = self.sprt.zip(self.llr) {
            let bounds = match sprt.alpha == sprt.beta {
                true => format!("±{:.2}", sprt.upper_bound()),
                false => format!("{:.2} and {:.2}", sprt.lower_bound(), sprt.upper_bound()),
            };
            let Sprt { elo0, elo1, model, .. } = sprt;
            output.say(format!("LLR          {llr:.2} (bounds {bounds}), for {elo0} against {elo1} {}", unit(model)));
        }
    }
}

#[derive(Serialize)]
pub struct Duel {
    #[serde(skip)]
    title: String,
    #[serde(flatten)]
    figures: Figures,
    #[serde(flatten)]
    statistics: Statistics,
    conclusion: String,
    /// Of the pairs: those whose two games have the same moves.
    identical_share: Option<f64>,
    /// By player.
    thinking: Vec<Means>,
    #[serde(skip)]
    short_verdict: String,
    #[serde(skip)]
    is_shard: bool,
    /// Games so far, and the log-likelihood ratio.
    #[serde(skip)]
    trace: Vec<(f64, f64)>,
}

/// Over all of a player's moves.
#[derive(Serialize)]
struct Means {
    name: String,
    depth: Option<f64>,
    nps: Option<f64>,
    seconds_per_move: Option<f64>,
}

impl Means {
    fn of(name: &str, thinking: &Thinking) -> Self {
        Self {
            name: name.into(),
            depth: thinking.mean_depth(),
            nps: thinking.nodes_per_second(),
            seconds_per_move: thinking.seconds_per_move(),
        }
    }

    fn cells(&self) -> [String; 4] {
        let text =
            |figure: Option<f64>, decimals: usize| figure.map_or("-".into(), |figure| format!("{figure:.decimals$}"));
        let milliseconds = self.seconds_per_move.map(|seconds| 1000.0 * seconds);
        [self.name.clone(), text(self.depth, 2), text(self.nps, 0), text(milliseconds, 2)]
    }
}

pub fn findings(standings: &Standings, estimates: &Estimates) -> Duel {
    let plan = &standings.plan;
    let [first, second] = plan.names(&plan.pairings[0]);
    let mut figures = estimates.figures(standings, 0);
    if standings.basis() == Some(Basis::Speed) {
        // The games were at equal nodes, so they give no Elo at equal time.
        figures.estimate = Estimate { score: figures.estimate.score, ..Estimate::default() };
    }
    let is_found = Correction::of([&mut figures.estimate]).is_found(0);
    let Results { outcomes, records, .. } = &standings.results;
    let identical = outcomes.iter().filter(|outcome| outcome.is_identical).count();
    let means = |player: usize| Means::of(&plan.players[player].name, &records[player].thinking);
    Duel {
        identical_share: (!outcomes.is_empty()).then(|| identical as f64 / outcomes.len() as f64),
        thinking: [plan.pairings[0].first, plan.pairings[0].second].map(means).into(),
        short_verdict: match standings.verdict() {
            Some(Verdict::Pass) => "the SPRT passed".into(),
            Some(Verdict::Fail) => "the SPRT failed".into(),
            Some(Verdict::Undecided) => "the SPRT is undecided".into(),
            None if figures.identical => "every game identical".into(),
            None if is_found => format!("{} is stronger", if figures.estimate.leads() { first } else { second }),
            None => "cannot tell".into(),
        },
        title: format!("{first} against {second}"),
        statistics: Statistics {
            estimate: figures.estimate,
            llr: standings.llr(),
            sprt: plan.sprt,
            verdict: standings.verdict(),
            pentanomial: figures.tally.pentanomial,
        },
        conclusion: conclusion(standings, &figures, is_found),
        figures,
        is_shard: plan.shard.of > 1,
        trace: plan.sprt.map(|sprt| trace(standings, estimates, sprt)).unwrap_or_default(),
    }
}

impl Findings for Duel {
    fn render(&self, output: &mut Output) {
        let tally = &self.figures.tally;
        output.say(&self.title);
        output.say(format!(
            "Games        {}: {} won, {} drawn, {} lost",
            tally.games, tally.wins, tally.draws, tally.losses
        ));
        self.statistics.render(output);
        if self.figures.speed.speed_ratio.is_some() {
            output.say(format!("Speed        {} times the opponent's", self.figures.speed.ratio_text()));
        }
        let endings = if tally.games == 0 { "-".into() } else { Forfeits::text(&tally.endings) };
        if let Some(share) = self.identical_share {
            output.say(format!("Alike        {} of the pairs, move for move", percent(share)));
        }
        output.say(format!("Endings      {endings}"));
        let mut means = Table::new(["Player", "Mean depth", "Nodes a second", "ms a move"]);
        self.thinking.iter().for_each(|player| means.row(player.cells()));
        output.show(means);
        let result = format!("{} Elo", self.figures.elo_text());
        output.gist = Gist { result: Some(result), verdict: Some(self.short_verdict.clone()) };
        output.say(&self.conclusion);
        output.plot("Elo, with 95% intervals", charts::forest(&[(self.title.clone(), self.figures.estimate)]));
        if let Some(sprt) = self.statistics.sprt {
            output.plot("Log-likelihood ratio", charts::path(&self.trace, &[sprt.lower_bound(), sprt.upper_bound()]));
        }
        output.exit = match self.statistics.verdict {
            Some(Verdict::Fail) => Exit::SprtFailed,
            Some(Verdict::Undecided) if !self.is_shard => Exit::SprtUndecided,
            _ => Exit::Done,
        };
    }
}

fn trace(standings: &Standings, estimates: &Estimates, sprt: Sprt) -> Vec<(f64, f64)> {
    let outcomes = &standings.results.outcomes;
    let mut counts = Pentanomial::default();
    let mut trace = vec![(0.0, 0.0)];
    // The whole path is drawn with the speeds' error as it stands now, and ends where the test does.
    let speed_error = estimates.pairings[0].evidence.speed_error;
    for stretch in outcomes.chunks(outcomes.len().div_ceil(TRACE_POINTS).max(1)) {
        for outcome in stretch {
            counts.record(outcome.half_points);
        }
        trace.push((2.0 * counts.pairs(), sprt.llr_with_shared_error(counts, speed_error)));
    }
    if let Some(((_, end), llr)) = trace.last_mut().zip(standings.llr()) {
        *end = llr;
    }
    trace
}

fn unit(model: Model) -> &'static str {
    if model == Model::Normalized { "nElo" } else { "Elo" }
}

/// An SPRT stops at an extreme score. So a lead counts only if the verdict implies it, or it would show at any look.
fn outlasts_the_stop(sprt: Sprt, verdict: Verdict, estimate: Estimate) -> bool {
    let is_implied = match verdict {
        Verdict::Pass => sprt.elo0 >= 0.0 && estimate.leads(),
        Verdict::Fail => sprt.elo1 <= 0.0 && !estimate.leads(),
        Verdict::Undecided => false,
    };
    let mut at_any_look = estimate.shown_at(Look { is_early: true, extensions: 0 });
    is_implied || Correction::of([&mut at_any_look]).is_found(0)
}

fn conclusion(standings: &Standings, figures: &Figures, is_found: bool) -> String {
    let plan = &standings.plan;
    let [first, second] = plan.names(&plan.pairings[0]);
    let strength = if figures.identical {
        "Every game was identical with the players swapped: here they play alike.".into()
    } else if !is_found {
        "These games cannot tell yet who is stronger.".into()
    } else if figures.estimate.leads() {
        format!("{first} is stronger than {second}.")
    } else {
        format!("{second} is stronger than {first}.")
    };
    let Some((sprt, verdict)) = plan.sprt.zip(standings.verdict()) else { return strength };
    let Sprt { elo0, elo1, model, .. } = sprt;
    let decision = |word: &str, likelier: f64, other: f64| {
        format!("The SPRT {word}: a lead of {likelier} {} for {first} is likelier than one of {other}.", unit(model))
    };
    let decision = match verdict {
        Verdict::Pass => decision("passed", elo1, elo0),
        Verdict::Fail => decision("failed", elo0, elo1),
        Verdict::Undecided => "The SPRT is undecided.".into(),
    };
    match standings.basis() {
        Some(Basis::Speed) => format!(
            "At equal nodes they play alike, so speed decides: {first} is {} times as fast as {second}.\n\
             {decision} That takes twice the speed to be worth {ELO_PER_DOUBLING} Elo.",
            figures.speed.ratio_text()
        ),
        _ if verdict != Verdict::Undecided => {
            let strength = if is_found && !outlasts_the_stop(sprt, verdict, figures.estimate) { "" } else { &strength };
            format!("{}\n{STOPPING_BIAS}", format!("{decision} {strength}").trim_end())
        }
        Some(Basis::SwampedGames) => format!(
            "{decision} {strength}\n\
             More games would not help, since the speeds are now the larger doubt. Widen the bounds, or use --nodes."
        ),
        _ => format!("{decision} {strength}"),
    }
}
