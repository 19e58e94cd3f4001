//! Which late moves raised alpha, in searches of positions from self-play.

use std::sync::{Arc, mpsc};

use crate::chess::{Game, Position};
use crate::engine::Engine;
use crate::eval::BoxedEvaluator;
use crate::knobs::Knobs;
use crate::random::Random;
use crate::search::odds::{Features, Situation, layout};
use crate::search::trace::{Event, Trial};
use crate::search::{Control, Limits, Ply, Searcher, Table, Timer, Traced};
use crate::train::selfplay;
use crate::variants::{Network, Variant};

/// A game only supplies positions, so it is played quickly.
const GAME_NODES: u64 = 60;
/// Positions that are searched one after the other, so that the histories fill as in a game.
const STRETCH: usize = 10;
const LATEST_START: usize = 130;
const MOST_CENTIPAWNS: u16 = 700;
const FEWEST_NODES: f64 = 1200.0;
const MOST_NODES: f64 = 150_000.0;
/// The share of nodes that is kept at one, two and three plies. They would crowd out the deeper ones.
const KEPT_SHARES: [f64; 3] = [0.25, 0.4, 0.7];

/// A node, as the weights that it picks.
pub struct Lesson {
    pub inputs: Box<[u16]>,
    pub moves: Vec<Outcome>,
}

pub struct Outcome {
    pub rows: [u16; 3],
    pub biases: [u16; 2],
    pub history_weight: u16,
    pub raised_alpha: bool,
    /// In the network's unit.
    pub history: f32,
}

/// What one thread needs, kept from game to game.
pub struct Observer {
    player: Engine,
    searcher: Searcher<Traced>,
    trials: mpsc::Receiver<Trial>,
}

impl Observer {
    pub fn new() -> Self {
        let (sender, trials) = mpsc::channel();
        let listener = move |event| {
            if let Event::Trial(trial) = event {
                let _ = sender.send(*trial);
            }
        };
        let config = Traced { knobs: lenient_knobs(), listener: Box::new(listener) };
        let searcher = Searcher::new(config, BoxedEvaluator::new(Network::default()), Arc::new(Table::tiny()));
        Self { player: Variant::DEFAULT.engine(), searcher, trials }
    }

    /// Plays a game, and searches a stretch of it. The random numbers decide all of it.
    pub fn watch(&mut self, random: &mut Random) -> Vec<Lesson> {
        let played = selfplay::play(&mut self.player, GAME_NODES, random);
        let start = random.below(played.moves.len().clamp(1, LATEST_START));
        // Each doubling of the size gets about the same time.
        let limits = Limits::nodes((FEWEST_NODES / (random.unit() + FEWEST_NODES / MOST_NODES)) as u64);
        self.searcher.clear();
        self.searcher.set_table(&Arc::new(Table::new(1).unwrap_or_else(Table::tiny)));

        let mut game = Game::new(played.start);
        for (number, step) in played.moves.iter().enumerate().take(start + STRETCH) {
            if number >= start && step.score.is_none_or(|score| score.unsigned_abs() <= MOST_CENTIPAWNS) {
                let timer = Timer::new(&limits, &Knobs::BASE.time, &Control::default(), &Arc::default());
                self.searcher.run(&game, &limits, timer, &mut |_| {});
            }
            game.play(step.mv);
        }
        self.lessons(random)
    }

    /// A node's trials are spread among those of the nodes below it.
    fn lessons(&self, random: &mut Random) -> Vec<Lesson> {
        let mut by_ply: Vec<Vec<Trial>> = vec![Vec::new(); Ply::LAST.index()];
        for trial in self.trials.try_iter() {
            by_ply[trial.ply.index()].push(trial);
        }
        let nodes = by_ply.iter().flat_map(|trials| trials.chunk_by(is_same_node));
        nodes.filter(|trials| random.unit() < kept_share(&trials[0].situation)).map(lesson).collect()
    }
}

/// A move that is pruned teaches nothing, and one that is reduced for its odds would only confirm them.
fn lenient_knobs() -> Knobs {
    let mut knobs = *Variant::DEFAULT.knobs;
    knobs.ordering.odds = true;
    knobs.ordering.odds_nodes = None;
    knobs.pruning.by_odds = false;
    knobs.pruning.history = false;
    knobs.pruning.late_moves = true;
    knobs.pruning.late_moves_base = 9;
    knobs.pruning.futility_base = 150;
    knobs.reductions.by_odds = false;
    knobs.mates.prover = false;
    knobs
}

fn is_same_node(trial: &Trial, next: &Trial) -> bool {
    let is_later = next.move_count > trial.move_count;
    is_later && next.situation == trial.situation && next.position.key() == trial.position.key()
}

fn kept_share(situation: &Situation) -> f64 {
    KEPT_SHARES.get(situation.depth.whole() as usize - 1).copied().unwrap_or(1.0)
}

/// From the trials of one node.
pub(super) fn lesson(trials: &[Trial]) -> Lesson {
    let Trial { position, situation, .. } = &trials[0];
    let features = Features::new(position, situation);
    let mut inputs = Vec::new();
    features.each_input(position, situation, |row| inputs.push(row as u16));
    // Once alpha has risen, the situation is no longer the one that was noted.
    let count = trials.iter().position(|trial| trial.raised_alpha).map_or(trials.len(), |index| index + 1);
    let moves = trials[..count].iter().map(|trial| outcome(&features, position, trial)).collect();
    Lesson { inputs: inputs.into(), moves }
}

fn outcome(features: &Features, position: &Position, trial: &Trial) -> Outcome {
    let victim = position.victim(trial.mv);
    let picked = match victim {
        None => features.of_quiet(position, trial.mv),
        Some(victim) => features.of_capture(position, trial.mv, victim),
    };
    let lateness = features.lateness(trial.move_count, victim.is_none());
    Outcome {
        rows: picked.rows.map(|row| row as u16),
        biases: [picked.bias as u16, lateness as u16],
        history_weight: features.history_weight(victim.is_none()) as u16,
        raised_alpha: trial.raised_alpha,
        history: trial.history as f32 / layout::HISTORY_UNIT as f32,
    }
}
