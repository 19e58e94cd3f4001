//! A row for each pairing, for spreadsheets.

use anyhow::Result;

use super::lost_pairs::LostPair;
use crate::lab::experiments::estimates::{Estimates, Figures};
use crate::lab::runs::Standings;

const HEADINGS: &str = "label,first,second,limit,games,wins,draws,losses,\
    pairs_0,pairs_0.5,pairs_1,pairs_1.5,pairs_2,elo,elo_error,nelo,nelo_error,los,llr";

pub fn table(standings: &Standings) -> Result<String> {
    let plan = &standings.plan;
    let estimates = Estimates::reported(standings);
    let mut table = writer();
    table.write_record(HEADINGS.split(','))?;
    for (index, pairing) in plan.pairings.iter().enumerate() {
        let Figures { tally, estimate, .. } = estimates.figures(standings, index);
        let [first, second] = plan.names(pairing);
        let texts = [&pairing.label, first, second, &pairing.limit_text()].map(as_text);
        let counts = [tally.games, tally.wins, tally.draws, tally.losses].into_iter().chain(tally.pentanomial.0);
        let figures =
            [estimate.elo, estimate.elo_error, estimate.nelo, estimate.nelo_error, estimate.los, standings.llr()];
        let figures = figures.map(|figure| figure.map_or(String::new(), |figure| format!("{figure:.4}")));
        table.write_record(texts.into_iter().chain(counts.map(|count| count.to_string())).chain(figures))?;
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}

pub fn lost_pairs(pairs: &[LostPair]) -> Result<String> {
    let mut table = writer();
    table.write_record(["round", "points", "plies_alike", "first", "second"])?;
    for pair in pairs {
        let figures = [pair.round.to_string(), pair.points.to_string(), pair.plies_alike.to_string()];
        table.write_record(figures.into_iter().chain(pair.choices()))?;
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}

fn writer() -> csv::Writer<Vec<u8>> {
    csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new())
}

/// An apostrophe keeps a spreadsheet from running text as a formula.
fn as_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{text}")
}
