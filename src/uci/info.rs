//! A search's progress as `info` lines.

use super::options::Settings;
use crate::chess::{Color, Ending, Game};
use crate::engine::bench::per_second;
use crate::eval::wdl::{Model, material};
use crate::search::{Bound, Line, Progress, Report, Score, Table};
use crate::tablebase::{Outcome, RankedMoves};

pub const NO_MOVE: &str = "bestmove 0000";

/// Writes the lines of one search.
pub struct Reporter<'a> {
    game: &'a Game,
    settings: &'a Settings,
    table: &'a Table,
    /// What the tablebases say of the root's moves, if the chances are shown.
    ranked: Option<RankedMoves>,
}

impl<'a> Reporter<'a> {
    pub fn new(game: &'a Game, settings: &'a Settings, table: &'a Table) -> Self {
        let tablebases = settings.tablebases_for(game.position()).filter(|_| settings.shows_wdl);
        Self { game, settings, table, ranked: tablebases.and_then(|tables| tables.rank_moves(game)) }
    }

    pub fn progress(&self, progress: Progress) -> String {
        match progress {
            Progress::Lines(report) | Progress::Bound(report) => {
                let hashfull = self.table.fullness();
                let rows = report.lines.iter().zip(1..).map(|(line, rank)| self.row(report, line, rank, hashfull));
                rows.collect::<Vec<_>>().join("\n")
            }
            Progress::RootMove { depth, mv, number } => {
                format!("info depth {depth} currmove {} currmovenumber {number}", mv.to_uci(self.settings.rules))
            }
        }
    }

    pub fn best_move(&self, report: &Report) -> String {
        let rules = self.settings.rules;
        match report.lines[0].moves[..] {
            [] => NO_MOVE.into(),
            [mv] => format!("bestmove {}", mv.to_uci(rules)),
            [mv, reply, ..] => format!("bestmove {} ponder {}", mv.to_uci(rules), reply.to_uci(rules)),
        }
    }

    fn row(&self, report: &Report, line: &Line, rank: usize, hashfull: u32) -> String {
        let mut row = format!("info depth {} seldepth {} multipv {rank}", line.depth, report.selective_depth);
        row += &format!(" score {}", line.score);
        row += match line.bound {
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
            Bound::Exact => "",
        };
        if self.settings.shows_wdl {
            let [win, draw, loss] = self.chances(line);
            row += &format!(" wdl {win} {draw} {loss}");
        }
        row += &format!(" nodes {} nps {}", report.nodes, per_second(report.nodes, report.elapsed));
        row += &format!(" hashfull {hashfull} tbhits {} time {}", report.tablebase_hits, report.elapsed.as_millis());
        if !line.moves.is_empty() {
            row += " pv";
        }
        for mv in &line.moves {
            row += &format!(" {}", mv.to_uci(self.settings.rules));
        }
        row
    }

    /// Of a win, a draw and a loss, per thousand. The model makes a mate or a tablebase win certain by itself.
    fn chances(&self, line: &Line) -> [i32; 3] {
        if self.is_known_draw(line) {
            return [0, 1000, 0];
        }
        let position = self.game.position();
        let is_bare_king = |side: Color| !position.colored(side).several();
        let [win, _, loss] = Model::FITTED.at(material(position)).per_mille(line.score.centipawns());
        let [win, loss] = [win, loss].map(|chance| self.discounted(chance, line));
        let win = if is_bare_king(position.side()) { 0 } else { win };
        let loss = if is_bare_king(!position.side()) { 0 } else { loss };
        [win, 1000 - win - loss, loss]
    }

    /// A win or loss that may come too late keeps the share of its chance that is left of the fifty moves.
    fn discounted(&self, chance: i32, line: &Line) -> i32 {
        let is_doubtful =
            self.ranked.as_ref().zip(line.moves.first()).is_some_and(|(ranked, mv)| ranked.doubtful.contains(mv));
        let plies_left = (100 - self.game.position().halfmove_clock()).max(0);
        if is_doubtful && !line.score.is_decisive() { chance * plies_left / 100 } else { chance }
    }

    /// Drawn by the laws or by the tablebases, now or after the line's first move.
    fn is_known_draw(&self, line: &Line) -> bool {
        match self.game.ending() {
            Some(Ending::Stalemate | Ending::InsufficientMaterial) => return true,
            // A draw that need not be claimed is none while the search sees something else.
            _ if line.score != Score::DRAW => return false,
            Some(_) => return true,
            None => {}
        }
        let Some(&mv) = line.moves.first() else { return false };
        if let Some(ranked) = &self.ranked {
            return ranked.ranks.iter().any(|&(ranked_move, rank)| ranked_move == mv && rank.outcome.is_draw());
        }
        let mut after = self.game.clone();
        after.play(mv);
        let tablebases = self.settings.tablebases_for(after.position());
        after.ending().is_some()
            || tablebases.and_then(|tables| tables.outcome(after.position())).is_some_and(Outcome::is_draw)
    }
}
