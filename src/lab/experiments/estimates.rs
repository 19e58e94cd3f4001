//! From the pairs played to a figure for each pairing.

use serde::{Deserialize, Serialize};

use super::forfeits;
use crate::lab::analysis::speed::Speed;
use crate::lab::output::p_text;
use crate::lab::players::Setting;
use crate::lab::runs::{Evidence, Lead, Outcome, Plan, SharedDesign, Speeds, Standings, Tally};
use crate::lab::stats::factorial::{self, Assignment, Effects, Observation};
use crate::lab::stats::{Estimate, Look, Measure, Pentanomial, SIGNIFICANT};

/// A change that shares games is called idle only after it has been alone in so many pairs.
const LEAST_SOLO_PAIRS: u64 = 4;
/// With fewer, a fitted interval is no narrower than that of the counts.
const LEAST_DECISIVE_PAIRS: f64 = 25.0;

#[derive(Clone)]
pub struct Estimates {
    pub pairings: Vec<Found>,
    pub interactions: Vec<Interaction>,
}

/// What is known of one pairing, earlier runs included.
#[derive(Clone, Copy, Default)]
pub struct Found {
    pub evidence: Evidence,
    pub estimate: Estimate,
    /// Whether the two players made the same moves in every game that they had to themselves.
    pub is_identical: bool,
    /// The first player's lead in speed, in doublings.
    pub speed: Option<Measure>,
    /// The player whose forfeits have taken the place of its figures.
    pub culprit: Option<usize>,
}

/// The effects of changes that share games, in the base player.
type Estimator = fn(usize, &[Observation]) -> Option<Effects>;

/// What two changes give together, beyond the sum of what each gives alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interaction {
    pub changes: [String; 2],
    /// Theirs in the run that found it.
    #[serde(skip)]
    pub pairings: [usize; 2],
    pub limit: String,
    pub elo: f64,
    pub elo_error: f64,
    pub corrected_p: f64,
}

/// A pairing's counts and figures, as every kind of run reports them.
#[derive(Clone, Serialize)]
pub struct Figures {
    #[serde(flatten)]
    pub tally: Tally,
    #[serde(flatten)]
    pub estimate: Estimate,
    pub identical: bool,
    /// Whether forfeits decide it, so that it has no Elo.
    pub void: bool,
    /// The first player's against the second's. The JSON has the speeds by player, since they differ on every run.
    #[serde(skip)]
    pub speed: Speed,
}

/// What the games show of the first player, at the limit that they had.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Finding {
    #[serde(rename = "stronger")]
    Stronger,
    #[serde(rename = "weaker")]
    Weaker,
    #[serde(rename = "cannot tell")]
    CannotTell,
    #[serde(rename = "every game identical")]
    Identical,
    #[serde(rename = "void: forfeits decide it")]
    Void,
}

impl Estimates {
    pub fn of<'a>(plan: &Plan, outcomes: impl IntoIterator<Item = &'a Outcome> + Clone) -> Self {
        let speeds = Speeds::of(plan, outcomes.clone());
        Self::new(plan, outcomes, factorial::effects_in_base, &speeds)
    }

    /// Those that decide when a pairing has had enough games.
    pub fn for_stopping(plan: &Plan, outcomes: &[Outcome]) -> Self {
        let mut estimates = match plan.has_format_2_rules() {
            true => Self::new(plan, outcomes, factorial::effects_of_format_2, &Speeds::default()),
            false => Self::of(plan, outcomes),
        };
        // A change that plays alike is shown without the games' interval, which a precision needs.
        for found in &mut estimates.pairings {
            found.estimate = estimate_of(found.evidence);
        }
        estimates
    }

    /// Without the error of the speeds, so that given speeds lead to the same choices as measured ones.
    pub fn of_games_alone(plan: &Plan, outcomes: &[Outcome]) -> Self {
        Self::new(plan, outcomes, factorial::effects_in_base, &Speeds::default())
    }

    /// Those that a reader is shown.
    pub fn reported(standings: &Standings) -> Self {
        Self::without_forfeits(standings).shown_at(standings.look())
    }

    /// They leave out what forfeits have decided.
    pub fn without_forfeits(standings: &Standings) -> Self {
        let mut estimates = Self::of(&standings.plan, &standings.results.outcomes);
        estimates.void(forfeits::culprits(standings, &estimates));
        estimates
    }

    /// They allow for the other looks at the run.
    pub fn shown_at(mut self, look: Look) -> Self {
        for found in &mut self.pairings {
            found.estimate = found.estimate.shown_at(look);
        }
        self.interactions = self.interactions.iter().filter_map(|interaction| interaction.shown_at(look)).collect();
        self
    }

    /// `culprits` is by pairing.
    pub fn void(&mut self, culprits: impl IntoIterator<Item = Option<usize>>) {
        for (found, culprit) in self.pairings.iter_mut().zip(culprits).filter(|(_, culprit)| culprit.is_some()) {
            *found = Found { evidence: found.evidence, culprit, ..Found::default() };
        }
    }

    fn new<'a>(
        plan: &Plan,
        outcomes: impl IntoIterator<Item = &'a Outcome> + Clone,
        estimator: Estimator,
        speeds: &Speeds,
    ) -> Self {
        #[derive(Clone, Default)]
        struct Counts {
            all: Pentanomial,
            solo: u64,
            identical: u64,
        }
        let mut counts = vec![Counts::default(); plan.pairings.len()];
        for outcome in outcomes.clone() {
            for credit in &outcome.credits {
                counts[credit.pairing].all.record(credit.half_points(outcome.half_points));
            }
            if let [credit] = outcome.credits[..] {
                counts[credit.pairing].solo += 1;
                counts[credit.pairing].identical += u64::from(outcome.is_identical);
            }
        }
        let mut fitted = vec![None; plan.pairings.len()];
        let mut interactions = Vec::new();
        for shared in plan.blocks.iter().flat_map(|block| &block.shared_designs) {
            interactions.extend(fit(plan, shared, outcomes.clone(), estimator, &mut fitted));
        }

        let mut pairings = Vec::new();
        for (index, (pairing, counts)) in plan.pairings.iter().zip(counts).enumerate() {
            let lead = speeds.leads.get(index).copied().flatten();
            let has_shared = (counts.solo as f64) < counts.all.pairs();
            let least_solo = if has_shared { LEAST_SOLO_PAIRS } else { 1 };
            let is_identical = counts.solo >= least_solo && counts.identical == counts.solo;
            let own = Evidence {
                pentanomial: counts.all,
                fitted: fitted[index].filter(|_| has_shared).map(|elo| no_surer_than(plan, counts.all, elo)),
                speed_error: lead.map_or(0.0, Lead::elo_error),
            };
            let evidence = pairing.earlier.map_or(own, |earlier| combined(earlier, own));
            let mut estimate = estimate_of(evidence);
            if is_identical {
                // Whatever its companions did, it changed no move. Only its speed can make a difference.
                let elo_error = (evidence.speed_error > 0.0).then_some(evidence.speed_error);
                estimate = Estimate { score: estimate.score, elo: Some(0.0), elo_error, ..Estimate::default() };
            }
            let speed = lead.map(|lead| lead.measured);
            pairings.push(Found { evidence, estimate, is_identical, speed, culprit: None });
        }
        Self { pairings, interactions }
    }

    pub fn figures(&self, standings: &Standings, pairing: usize) -> Figures {
        let Found { estimate, is_identical, speed, culprit, .. } = self.pairings[pairing];
        Figures {
            tally: standings.results.tallies[pairing].clone(),
            estimate,
            identical: is_identical,
            void: culprit.is_some(),
            speed: speed.map_or(Speed::UNKNOWN, |lead| Speed::of_lead(0.0, lead)),
        }
    }
}

pub fn estimate_of(evidence: Evidence) -> Estimate {
    let plain = evidence.pentanomial.estimate();
    // A side that has hardly scored has an interval with one end, which no fit improves on.
    let fitted = evidence.fitted.filter(|_| plain.elo_error.is_some());
    fitted.map_or(plain, |elo| evidence.pentanomial.estimate_as(elo)).with_shared_error(evidence.speed_error)
}

/// A fit can explain away a few decisive pairs altogether, and then seems exact.
fn no_surer_than(plan: &Plan, counts: Pentanomial, fitted: Measure) -> Measure {
    let has_few = counts.decisive_pairs() < LEAST_DECISIVE_PAIRS && !plan.has_format_2_rules();
    let least = counts.estimate().elo_error.filter(|_| has_few).unwrap_or(0.0);
    Measure { error: fitted.error.max(least), ..fitted }
}

/// The two are from different openings.
fn combined(earlier: Evidence, later: Evidence) -> Evidence {
    let pentanomial = earlier.pentanomial + later.pentanomial;
    let weighted_error = |part: Evidence| part.speed_error * part.pentanomial.pairs() / pentanomial.pairs().max(1.0);
    let speed_error = weighted_error(earlier) + weighted_error(later);
    if earlier.fitted.is_none() && later.fitted.is_none() {
        return Evidence { pentanomial, fitted: None, speed_error };
    }
    // The interval of a few pairs is itself too uncertain to weigh them by.
    let parts = [earlier, later].into_iter().filter(|part| !part.pentanomial.is_too_few());
    let pooled = parts.filter_map(|part| estimate_of(Evidence { speed_error: 0.0, ..part }).measure());
    let pooled = pooled.reduce(Measure::pooled);
    Evidence { pentanomial, fitted: pooled.or(later.fitted).or(earlier.fitted), speed_error }
}

/// Sets the members' places in `fitted`, and returns the interactions that show.
fn fit<'a>(
    plan: &Plan,
    shared: &SharedDesign,
    outcomes: impl IntoIterator<Item = &'a Outcome>,
    estimator: Estimator,
    fitted: &mut [Option<Measure>],
) -> Vec<Interaction> {
    let observe = |outcome: &Outcome| {
        let mut assignment = Assignment::default();
        for credit in &outcome.credits {
            let member = shared.members.iter().position(|member| member.pairing == credit.pairing)?;
            assignment[usize::from(credit.is_reversed != shared.members[member].is_reversed)].push(member);
        }
        Some(Observation { assignment, score: f64::from(outcome.half_points) / 4.0 })
    };
    let observations: Vec<_> = outcomes.into_iter().filter_map(observe).collect();
    let effects = if shared.is_dense { factorial::average_effects } else { estimator };
    let Some(effects) = effects(shared.members.len(), &observations) else { return Vec::new() };
    for (member, effect) in shared.members.iter().zip(effects.alone) {
        fitted[member.pairing] = effect.map(|effect| if member.is_reversed { -effect } else { effect });
    }
    let name = |interaction: factorial::Interaction| Interaction {
        changes: interaction.changes.map(|member| Setting::list(&shared.members[member].settings)),
        pairings: interaction.changes.map(|member| shared.members[member].pairing),
        limit: plan.pairings[shared.members[0].pairing].limit_text(),
        elo: interaction.elo.value,
        elo_error: interaction.elo.error,
        corrected_p: interaction.p_value,
    };
    effects.interactions.into_iter().map(name).collect()
}

impl Interaction {
    /// `None` if it is no finding at such a look.
    pub fn shown_at(&self, look: Look) -> Option<Self> {
        let corrected_p = look.p_value(self.corrected_p);
        let elo_error = self.elo_error * look.widening();
        (corrected_p < SIGNIFICANT).then(|| Self { elo_error, corrected_p, ..self.clone() })
    }

    pub fn sentence(&self) -> String {
        let Self { changes: [one, other], limit, .. } = self;
        format!(
            "{one} and {other} interact: together they give {} Elo beyond the sum of each alone, at {limit} (corrected p {}).",
            Measure { value: self.elo, error: self.elo_error }.text(),
            p_text(self.corrected_p)
        )
    }
}

impl Figures {
    pub fn elo_text(&self) -> String {
        match self.estimate.elo_error {
            None if self.identical => "0 (identical)".into(),
            _ => self.estimate.elo_text(),
        }
    }

    /// For sorting, best last.
    pub fn merit(&self) -> f64 {
        if self.void { f64::MIN } else { self.estimate.merit() }
    }

    pub fn finding(&self, corrected_p: f64) -> Finding {
        if self.void {
            Finding::Void
        } else if self.identical {
            Finding::Identical
        } else if corrected_p >= SIGNIFICANT {
            Finding::CannotTell
        } else if self.estimate.leads() {
            Finding::Stronger
        } else {
            Finding::Weaker
        }
    }
}
