//! How large a round is, and how its candidate is trained and judged. docs/training.md gives the reasons.
//!
//! Costs are counted in nodes of search, which holds on any machine.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::contest::NODES_PER_INCREMENT_MS;
use super::record::{Effort, Round};
use crate::eval::network::format::Shape;
use crate::lab::stats::Estimate;
use crate::learn::train::labels::Labels;
use crate::learn::train::objective::Objective;
use crate::learn::train::trainer::Settings;

/// A young network gains most from many games. Later a quick search predicts no better than the network itself.
const QUICK_NODES: u64 = 300;
pub const DEEP_NODES: u64 = 1500;
const MATURE_POSITIONS: u64 = 200_000_000;
/// A mature network has learned what wins a lopsided game, and has more to gain in the positions that players meet.
pub const SOUND_PERCENT: u64 = 90;
/// Games from endings lower the loss, but have won no match.
pub const ENDINGS_PERCENT: u64 = 0;

const LABELS: Labels = Labels::everywhere(0.6, 0.03);
/// It predicts single positions less well than the squared error does, and plays better.
pub const MATURE_OBJECTIVE: Objective = Objective { error_power: 2.5, stretch_weight: 0.8 };

/// A gain at a few thousand nodes often fades in longer searches.
pub const MATCH_NODES: u64 = 20_000;
const FEWEST_MATCH_GAMES: u64 = 100;
const MOST_MATCH_GAMES: u64 = 4000;
/// What a match may cost, as a share of its round's self-play. With less it would miss a gain of 10 Elo.
const MATCH_SHARE: f64 = 0.4;
const PLIES_PER_MATCH_GAME: u64 = 120;
/// How likely it must be that a candidate is the stronger.
const CONFIDENCE: f64 = 0.95;

const FEWEST_ROUND_POSITIONS: u64 = 2_000_000;
/// An hour or two of play, which bounds what is lost with a machine.
const MOST_ROUND_NODES: u64 = 30_000_000 * QUICK_NODES;

/// For random first weights.
const FIRST_RATE: f32 = 0.004;
/// For a champion with at least half of its games at hand.
const FULL_RATE: f32 = 0.001;
const LEAST_STEP_SCALE: f32 = 0.1;
const LEAST_STEP_SCALE_WITH_NEW_WEIGHTS: f32 = 0.5;

const FIRST_EPOCHS: u64 = 12;
/// Few games are soon learned by heart, so there is one epoch for so many positions.
const POSITIONS_PER_EPOCH: u64 = 1_500_000;
const EPOCHS: RangeInclusive<u64> = 3..=40;
/// For each new position. Training then costs at most about as much as self-play at `QUICK_NODES`.
const MOST_PASSES: u64 = 80;

const FIRST_WIDTH: usize = 128;
/// New units learn only from the games at hand: at least so many positions, and one in so many of all.
const FEWEST_WIDENING_POSITIONS: u64 = 30_000_000;
const WIDENING_DIVISOR: u64 = 4;
/// Positions in all, and the width that they can fill.
const WIDTHS: [(u64, usize); 3] = [(50_000_000, 256), (250_000_000, 384), (600_000_000, 512)];

/// What a round does once it has its games. It is stored, so that an interrupted round ends as it began.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct CandidatePlan {
    pub effort: Effort,
    /// Those that no earlier candidate has learned from.
    #[serde(default)]
    pub new_positions: u64,
    pub width: usize,
    pub epochs: u32,
    pub rate: f32,
    /// See `Situation::step_scale`.
    #[serde(rename = "freedom", default = "full_step_scale")]
    pub step_scale: f32,
    #[serde(default = "labels_where_none_are_stored")]
    pub labels: Labels,
    #[serde(default = "objective_where_none_is_stored")]
    pub objective: Objective,
    pub match_games: u64,
    #[serde(default = "match_nodes_where_none_are_stored")]
    pub match_nodes: u64,
}

fn labels_where_none_are_stored() -> Labels {
    Labels::everywhere(0.6, 0.03)
}

fn objective_where_none_is_stored() -> Objective {
    Objective::SQUARED_ERROR
}

fn match_nodes_where_none_are_stored() -> u64 {
    1500
}

fn full_step_scale() -> f32 {
    1.0
}

/// All that a candidate's plan depends on.
#[derive(Clone, Copy)]
pub struct Situation {
    /// What would be behind a candidate now.
    pub effort: Effort,
    pub champion_effort: Effort,
    pub positions_at_hand: u64,
    /// Those that no candidate has learned from.
    pub new_positions: u64,
    /// `None` for the handcrafted evaluator.
    pub champion: Option<Shape>,
    pub width: usize,
    pub nodes: u64,
    pub match_games: Option<u64>,
    pub match_nodes: u64,
}

fn is_mature(effort: Effort) -> bool {
    effort.positions >= MATURE_POSITIONS
}

pub fn self_play_nodes(champion: Effort) -> u64 {
    if is_mature(champion) { DEEP_NODES } else { QUICK_NODES }
}

pub fn sound_percent(champion: Effort) -> u64 {
    if is_mature(champion) { SOUND_PERCENT } else { 0 }
}

/// A round adds a quarter to what the champion has seen; less would not show in a match.
pub fn round_positions(champion: Effort, nodes: u64) -> u64 {
    (champion.positions / 4).min(MOST_ROUND_NODES / nodes.max(QUICK_NODES)).max(FEWEST_ROUND_POSITIONS)
}

/// For random first weights: the widest that the games can fill.
pub fn first_width(positions: u64) -> usize {
    WIDTHS.into_iter().rfind(|&(needed, _)| positions >= needed).map_or(FIRST_WIDTH, |(_, width)| width)
}

/// After a wider candidate has lost, the next keeps the champion's width, so that progress never waits for width.
pub fn width(
    effort: Effort,
    positions_at_hand: u64,
    champion_width: Option<usize>,
    last_round: Option<&Round>,
) -> usize {
    let Some(champion_width) = champion_width else { return first_width(positions_at_hand) };
    let has_just_lost = last_round.is_some_and(|round| !round.kept && round.width > champion_width);
    let needed_at_hand = FEWEST_WIDENING_POSITIONS.max(effort.positions / WIDENING_DIVISOR);
    if has_just_lost || positions_at_hand < needed_at_hand {
        return champion_width;
    }
    let mut wider = WIDTHS.into_iter().filter(|&(_, width)| width > champion_width);
    wider.next().filter(|&(positions, _)| effort.positions >= positions).map_or(champion_width, |(_, width)| width)
}

/// Whether a candidate of this width is as fast as the champion. Every candidate has motifs.
pub fn keeps_shape(champion: Option<Shape>, width: usize) -> bool {
    champion == Some(Shape { width, has_motifs: true })
}

pub fn has_won(estimate: Estimate) -> bool {
    let is_ahead = estimate.score.is_some_and(|score| score > 0.5);
    // The p-value is two-sided.
    is_ahead && estimate.p_value.is_some_and(|p_value| p_value / 2.0 <= 1.0 - CONFIDENCE)
}

impl Situation {
    pub fn candidate(&self) -> CandidatePlan {
        let affordable_games = MATCH_SHARE * self.self_play_cost() / self.nodes_per_match_game();
        let usual_games = (affordable_games as u64).clamp(FEWEST_MATCH_GAMES, MOST_MATCH_GAMES);
        CandidatePlan {
            effort: self.effort,
            new_positions: self.new_positions,
            width: self.width,
            epochs: self.epochs(),
            rate: self.rate(),
            step_scale: self.step_scale(),
            labels: LABELS,
            objective: self.objective(),
            match_games: self.match_games.unwrap_or(usual_games).next_multiple_of(2),
            match_nodes: self.match_nodes,
        }
    }

    /// What training and judging a candidate now would cost, in positions of self-play.
    pub fn closing_cost(&self) -> f64 {
        let candidate = self.candidate();
        let nodes_per_example = 2.5 + 1.9 * self.width as f64 / 128.0;
        let training = f64::from(candidate.epochs) * self.positions_at_hand as f64 * nodes_per_example;
        let judging = candidate.match_games as f64 * self.nodes_per_match_game();
        (training + judging) / self.nodes_per_position()
    }

    fn epochs(&self) -> u32 {
        let useful = match self.champion {
            None => FIRST_EPOCHS,
            Some(_) => (self.positions_at_hand / POSITIONS_PER_EPOCH).clamp(*EPOCHS.start(), *EPOCHS.end()),
        };
        let harmless = (useful as f32 * self.step_scale()) as u64;
        let affordable = MOST_PASSES * self.new_positions / self.positions_at_hand.max(1);
        affordable.min(harmless).max(1) as u32
    }

    fn objective(&self) -> Objective {
        if is_mature(self.champion_effort) { MATURE_OBJECTIVE } else { Objective::SQUARED_ERROR }
    }

    fn rate(&self) -> f32 {
        if self.champion.is_some() { FULL_RATE * self.step_scale() } else { FIRST_RATE }
    }

    /// How far training may move from the champion, up to 1. What that learned from games which are not at hand,
    /// a long or hasty training would wipe out for good. New units and motifs need some room to learn at all.
    fn step_scale(&self) -> f32 {
        let share_at_hand = self.positions_at_hand as f32 / self.effort.positions.max(1) as f32;
        let least = match self.champion {
            None => full_step_scale(),
            Some(_) if keeps_shape(self.champion, self.width) => LEAST_STEP_SCALE,
            Some(_) => LEAST_STEP_SCALE_WITH_NEW_WEIGHTS,
        };
        (2.0 * share_at_hand).clamp(least, full_step_scale())
    }

    fn nodes_per_match_game(&self) -> f64 {
        let is_timed = !keeps_shape(self.champion, self.width);
        let nodes = if is_timed { self.match_nodes.next_multiple_of(NODES_PER_INCREMENT_MS) } else { self.match_nodes };
        (PLIES_PER_MATCH_GAME * nodes) as f64
    }

    fn self_play_cost(&self) -> f64 {
        self.new_positions as f64 * self.nodes_per_position()
    }

    /// The last iteration runs past the limit, and even the first has its price.
    fn nodes_per_position(&self) -> f64 {
        1.4 * self.nodes as f64 + 30.0
    }
}

impl CandidatePlan {
    pub fn settings(&self, seed: u64) -> Settings {
        Settings {
            epochs: self.epochs,
            rate: self.rate,
            weight_decay: 0.15 * self.step_scale,
            labels: self.labels,
            objective: self.objective,
            sharing: 0.5 * self.step_scale,
            motif_rate: (3.0 * self.step_scale).max(1.0),
            seed,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::stats::Pentanomial;

    fn effort(millions: u64) -> Effort {
        Effort { positions: millions * 1_000_000, core_hours: 0.0 }
    }

    /// A champion of width 256, with all its games at hand and new.
    fn situation(millions: u64) -> Situation {
        let effort = effort(millions);
        Situation {
            effort,
            champion_effort: Effort::default(),
            positions_at_hand: effort.positions,
            new_positions: effort.positions,
            champion: Some(Shape { width: 256, has_motifs: true }),
            width: 256,
            nodes: QUICK_NODES,
            match_games: None,
            match_nodes: MATCH_NODES,
        }
    }

    #[test]
    fn only_a_clear_lead_wins() {
        assert!(has_won(Pentanomial([20, 100, 200, 140, 40]).estimate()));
        assert!(!has_won(Pentanomial([20, 100, 200, 140, 40]).estimate().with_shared_error(60.0)));
        assert!(has_won(Pentanomial([0, 0, 0, 0, 25]).estimate()));
        for unclear in [[30, 120, 200, 120, 32], [40, 140, 200, 100, 20], [0, 0, 0, 0, 2], [0, 0, 9, 0, 0], [0; 5]] {
            assert!(!has_won(Pentanomial(unclear).estimate()), "{unclear:?}");
        }
    }

    #[test]
    fn epochs_grow_with_the_games_until_they_cost_as_much_as_the_new_ones() {
        let epochs = |new_millions: u64, millions_at_hand: u64| {
            let situation = Situation { new_positions: new_millions * 1_000_000, ..situation(millions_at_hand) };
            situation.candidate().epochs
        };
        assert_eq!([epochs(2, 2), epochs(30, 30), epochs(90, 90)], [3, 20, 40]);
        assert_eq!([epochs(30, 600), epochs(1, 600)], [4, 1]);
    }

    #[test]
    fn training_is_gentle_when_most_of_the_champions_games_are_gone() {
        let plan = |millions_in_all: u64, width| {
            let situation = Situation { effort: effort(millions_in_all), width, ..situation(30) };
            let Settings { epochs, rate, sharing, motif_rate, .. } = situation.candidate().settings(1);
            (epochs, rate, sharing, motif_rate)
        };
        assert_eq!(plan(60, 256), (20, FULL_RATE, 0.5, 3.0));
        assert_eq!(plan(240, 256), (5, FULL_RATE / 4.0, 0.125, 1.0));
        assert_eq!(plan(240, 384), (10, FULL_RATE / 2.0, 0.25, 1.5));
    }

    #[test]
    fn a_candidate_that_was_stored_without_its_step_scale_keeps_its_settings() {
        let stored =
            r#"{"effort":{"positions":9,"core_hours":0.5},"width":32,"epochs":3,"rate":0.0001,"match_games":50}"#;
        let settings = serde_json::from_str::<CandidatePlan>(stored).unwrap().settings(1);
        assert_eq!([settings.weight_decay, settings.sharing, settings.motif_rate], [0.15, 0.5, 3.0]);
        assert_eq!(settings.labels, Labels::everywhere(0.6, 0.03));
        assert_eq!(settings.objective, Objective::SQUARED_ERROR);
    }

    #[test]
    fn only_an_older_champion_learns_from_stretches() {
        let has_stretches = |millions| {
            let situation = Situation { champion_effort: effort(millions), ..situation(300) };
            situation.candidate().objective.has_stretches()
        };
        assert_eq!([0, 199, 200].map(has_stretches), [false, false, true]);
    }

    #[test]
    fn an_older_champion_plays_deeper_games_and_fewer_of_them() {
        let round = |millions| {
            let nodes = self_play_nodes(effort(millions));
            (nodes, round_positions(effort(millions), nodes) / 1_000_000)
        };
        assert_eq!([0, 40, 160, 500].map(round), [(300, 2), (300, 10), (300, 30), (1500, 6)]);
    }

    #[test]
    fn only_an_older_champion_plays_sound_openings() {
        assert_eq!([100, 300].map(|millions| sound_percent(effort(millions))), [0, 90]);
    }

    #[test]
    fn a_match_on_the_clock_is_costed_at_the_nodes_that_its_clock_gives() {
        let games = |width, match_nodes| Situation { width, match_nodes, ..situation(2) }.candidate().match_games;
        assert!(games(256, 1500) > 4 * games(384, 1500));
        assert_eq!(games(384, 1500), games(256, NODES_PER_INCREMENT_MS));
    }

    #[test]
    fn the_network_widens_a_step_at_a_time_and_takes_turns_after_a_loss() {
        const AMPLE: u64 = FEWEST_WIDENING_POSITIONS;
        assert_eq!(width(effort(30), AMPLE, Some(128), None), 128);
        assert_eq!(width(effort(90), AMPLE - 1, Some(128), None), 128);
        assert_eq!(width(effort(900), AMPLE, Some(128), None), 128);
        assert_eq!(width(effort(900), 10 * AMPLE, Some(128), None), 256);
        assert_eq!(width(effort(900), 10 * AMPLE, Some(768), None), 768);
        let lost = Round {
            effort: effort(60),
            width: 256,
            network_sha256: String::new(),
            limit: String::new(),
            pentanomial: Pentanomial::default(),
            speed_error: None,
            kept: false,
        };
        assert_eq!(width(effort(70), AMPLE, Some(128), Some(&lost)), 128);
        assert_eq!(width(effort(80), AMPLE, Some(128), Some(&Round { width: 128, ..lost })), 256);
    }
}
