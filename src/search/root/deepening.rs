//! Iterative deepening: each depth orders the next, and there is always a move to play.

use super::lines::Root;
use crate::chess::Game;
use crate::knobs::Driver;
use crate::search::mate::MateHunt;
use crate::search::time::{Confidence, Trend};
use crate::search::{Bound, Limits, Line, MAX_DEPTH, Ply, Progress, Report, Score, SearchConfig, Searcher, Timer};

impl<C: SearchConfig> Searcher<C> {
    pub fn run(&mut self, game: &Game, limits: &Limits, timer: Timer, progress: &mut dyn FnMut(Progress)) -> Report {
        self.begin(game, timer);
        let root = &mut Root::new(game, limits, &self.endings, progress);
        let mut hunt = self.mate_hunt(root, limits);
        let mut lines = Vec::new();
        let mut trend = Trend::default();
        let depths = self.iterations(limits);
        let last_depth = *depths.end();
        let has_moves = !root.moves.is_empty();

        for depth in depths.filter(|_| has_moves) {
            self.root_depth = depth;
            self.iterate(root, &lines, limits.lines.clamp(1, root.moves.len()));
            if self.was_stopped() {
                root.salvage(&mut lines);
                break;
            }
            lines = std::mem::take(&mut root.finished);
            if let Some(best) = lines.first() {
                trend.note(best.moves[0], best.score);
            }
            let goes_on =
                |searcher: &Self, root: &Root| depth < last_depth && searcher.wants_iteration(root, &lines, trend);
            if let Some(hunt) = &mut hunt
                && let Some(best) = lines.first()
                && goes_on(self, root)
            {
                hunt.take_turn(best.score, &self.config.knobs().mates, &mut self.timer);
            }
            let report = self.report(with_proved_mate(&lines, hunt.as_ref()));
            (root.progress)(Progress::Lines(&report));
            let is_answered = is_asked_mate(report.score(), limits) || self.is_mate_refuted(limits, hunt.as_ref());
            if is_answered
                || is_past_tactical_limit(game, &report, limits)
                || self.was_stopped()
                || !goes_on(self, root)
            {
                return report;
            }
        }
        if lines.is_empty() {
            lines.push(self.unsearched_line(root));
        }
        let report = self.report(with_proved_mate(&lines, hunt.as_ref()));
        (root.progress)(Progress::Lines(&report));
        report
    }

    fn mate_hunt<'a>(&self, root: &Root<'a>, limits: &Limits) -> Option<MateHunt<'a>> {
        if !self.knobs().mates.prover || self.timer.is_helper() {
            return None;
        }
        Some(MateHunt::new(root.game, root.moves.iter().map(|root_move| root_move.mv).collect(), limits))
    }

    /// The prover, if there is one, has ruled out the mate that was asked for, and a search well past its length has
    /// shown none for either side.
    fn is_mate_refuted(&self, limits: &Limits, hunt: Option<&MateHunt>) -> bool {
        let is_well_past = limits.mate.is_some_and(|moves| self.root_depth as u64 > 4 * u64::from(moves));
        is_well_past && !self.timer.is_helper() && hunt.is_none_or(MateHunt::has_refuted)
    }

    fn iterations(&self, limits: &Limits) -> std::ops::RangeInclusive<i32> {
        let last = limits.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH as u32) as i32);
        let may_be_cut_short =
            limits.depth.is_none() || limits.nodes.is_some() || limits.clock.is_some() || limits.move_time.is_some();
        if self.knobs().search.iterative_deepening || may_be_cut_short { 1..=last } else { last..=last }
    }

    /// Finds `wanted` lines, each without the first moves of those before, and sorts them.
    fn iterate(&mut self, root: &mut Root, previous: &[Line], wanted: usize) {
        while root.finished.len() < wanted {
            let earlier_line = previous.iter().find(|line| !root.is_taken(line.moves[0]));
            root.first_move = earlier_line.map(|line| line.moves[0]);
            let guess = earlier_line.map(|line| line.score);
            match self.knobs().search.driver {
                Driver::Pvs => self.aspiration_search(root, guess),
                Driver::Mtdf => self.mtdf(root, guess),
            }
            if self.was_stopped() {
                return;
            }
            let Some(line) = root.candidate.take() else { break };
            root.finish(line);
        }
    }

    fn wants_iteration(&self, root: &Root, lines: &[Line], trend: Trend) -> bool {
        let best_index = lines.first().and_then(|line| root.index_of(line.moves[0]));
        let best_nodes = best_index.map_or(0, |index| root.moves[index].nodes);
        let node_share = best_nodes as f64 / self.nodes().max(1) as f64;
        let confidence = Confidence { trend, node_share, is_only_move: root.moves.len() == 1 };
        self.timer.allows_iteration(confidence, &self.knobs().time)
    }

    /// The answer when there is no legal move, or not even one was searched.
    fn unsearched_line(&mut self, root: &Root) -> Line {
        let position = root.game.position();
        let mv = root.moves.first().map(|root_move| root_move.mv);
        let score = match mv {
            Some(_) => self.evaluate(position),
            None if position.in_check() => Score::mated_at(Ply::ROOT),
            None => Score::DRAW,
        };
        Line { moves: mv.into_iter().collect(), score, bound: Bound::Exact, depth: 0 }
    }
}

/// Whether the score is a mate, for either side, as short as the limits ask for.
fn is_asked_mate(score: Score, limits: &Limits) -> bool {
    match (score.mate_in(), limits.mate) {
        (Some(found), Some(asked)) => found.unsigned_abs() <= asked,
        _ => false,
    }
}

fn is_past_tactical_limit(game: &Game, report: &Report, limits: &Limits) -> bool {
    let position = game.position();
    let is_tactical = || position.in_check() || report.best_move().is_some_and(|mv| position.is_noisy(mv));
    limits.tactical_nodes.is_some_and(|nodes| report.nodes >= nodes && is_tactical())
}

/// A proved mate goes first, in place of the line with the same first move, or else of the last.
fn with_proved_mate(lines: &[Line], hunt: Option<&MateHunt>) -> Vec<Line> {
    let Some(proved) = hunt.zip(lines.first()).and_then(|(hunt, best)| hunt.improvement_on(best)) else {
        return lines.to_vec();
    };
    let first_move = proved.moves[0];
    let others = lines.iter().filter(|line| line.moves.first() != Some(&first_move)).cloned();
    std::iter::once(proved).chain(others).take(lines.len()).collect()
}
