//! A search's progress as `info` lines.

use super::options::Settings;
use crate::engine::bench::per_second;
use crate::eval::wdl::Model;
use crate::search::{Bound, Line, Progress, Report, Table};

pub fn progress(progress: Progress, settings: &Settings, table: &Table) -> String {
    match progress {
        Progress::Lines(report) | Progress::Bound(report) => {
            let hashfull = table.fullness();
            let rows = report.lines.iter().zip(1..).map(|(line, rank)| row(report, line, rank, hashfull, settings));
            rows.collect::<Vec<_>>().join("\n")
        }
        Progress::RootMove { depth, mv, number } => {
            format!("info depth {depth} currmove {} currmovenumber {number}", mv.to_uci(settings.rules))
        }
    }
}

fn row(report: &Report, line: &Line, rank: usize, hashfull: u32, settings: &Settings) -> String {
    let bound = match line.bound {
        Bound::Lower => " lowerbound",
        Bound::Upper => " upperbound",
        Bound::Exact => "",
    };
    let [win, draw, loss] = Model::FITTED.per_mille(line.score.centipawns());
    let wdl = if settings.shows_wdl { format!(" wdl {win} {draw} {loss}") } else { String::new() };
    let mut row = format!(
        "info depth {} seldepth {} multipv {rank} score {}{bound}{wdl} nodes {} nps {} hashfull {hashfull} tbhits {} time {}",
        line.depth,
        report.selective_depth,
        line.score,
        report.nodes,
        per_second(report.nodes, report.elapsed),
        report.tablebase_hits,
        report.elapsed.as_millis(),
    );
    row.extend((!line.moves.is_empty()).then_some(" pv"));
    row.extend(line.moves.iter().map(|mv| format!(" {}", mv.to_uci(settings.rules))));
    row
}

pub fn best_move(report: &Report, settings: &Settings) -> String {
    match report.lines[0].moves[..] {
        [] => "bestmove 0000".into(),
        [mv] => format!("bestmove {}", mv.to_uci(settings.rules)),
        [mv, reply, ..] => format!("bestmove {} ponder {}", mv.to_uci(settings.rules), reply.to_uci(settings.rules)),
    }
}
