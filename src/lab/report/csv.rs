//! A row for each pairing, for spreadsheets.

use crate::lab::runner::Standings;

const HEADINGS: &str = "label,first,second,limit,games,wins,draws,losses,\
    pairs_0,pairs_0.5,pairs_1,pairs_1.5,pairs_2,elo,elo_error,nelo,nelo_error,los,llr\r\n";

pub fn table(standings: &Standings) -> String {
    let mut table = HEADINGS.to_string();
    for (pairing, tally) in standings.plan.pairings.iter().zip(&standings.tallies) {
        let ([first, second], estimate) = (standings.plan.names(pairing), tally.pentanomial.estimate());
        let texts = [&pairing.label, first, second, &pairing.limit.to_string()].map(text_cell);
        let counts = [tally.games(), tally.wins, tally.draws, tally.losses].into_iter().chain(tally.pentanomial.0);
        let figures =
            [estimate.elo, estimate.elo_error, estimate.nelo, estimate.nelo_error, estimate.los, standings.llr()];
        let figures = figures.map(|figure| figure.map_or(String::new(), |figure| format!("{figure:.4}")));
        let cells: Vec<_> = texts.into_iter().chain(counts.map(|count| count.to_string())).chain(figures).collect();
        table += &(cells.join(",") + "\r\n");
    }
    table
}

/// An apostrophe keeps a spreadsheet from running text as a formula.
fn text_cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}
