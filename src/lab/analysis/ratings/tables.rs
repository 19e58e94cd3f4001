//! A rating list, for people.

use serde_json::json;

use super::{RatedPlayer, RatingList};
use crate::lab::output::{Output, Table, percent};
use crate::lab::stats::interval;

/// A wider cross table cannot be read.
const MOST_COLUMNS: usize = 20;

impl RatingList {
    pub fn to_output(&self) -> Output {
        let scale = match &self.anchors[..] {
            [] => "about a mean of 0".into(),
            [anchor] => format!("against {anchor}"),
            anchors => format!("against {} anchors", anchors.len()),
        };
        let heading = format!("Ratings {scale}, with 95% intervals, from {} games ({} pairs)", self.games, self.pairs);
        let mut output = Output::sentence(heading, json!(self));
        output.show(self.ranking());
        output.say(self.about_white());
        if self.players.len() <= MOST_COLUMNS {
            output.say("Points and games, of the row's player against the column's");
            output.show(self.cross_table());
        } else {
            output.say(format!("There are over {MOST_COLUMNS} players, so only --json has the cross table."));
        }
        if self.players.iter().any(|player| player.elo.is_some() && player.elo_error.is_none()) {
            output.say("± ? marks a rating that the games cannot bound: they are too few, or all went one way.");
        }
        if self.players.iter().any(|player| player.elo.is_none()) {
            output.say("A player without a rating has no games that link it to the rated ones.");
        }
        output
    }

    fn about_white(&self) -> String {
        let score = percent(self.white.points() / self.white.games as f64);
        let advantage = match self.white_advantage_error {
            Some(0.0) if self.white_advantage == 0.0 => "left out; --white-advantage allows for it".into(),
            Some(0.0) => format!("taken as {:+.1} Elo", self.white_advantage),
            error => format!("{} Elo", interval(Some(self.white_advantage), error)),
        };
        format!("White scores {score}. Its advantage is {advantage}.")
    }

    fn ranking(&self) -> Table {
        let mut table = Table::new(["#", "Player", "Elo", "Games", "Won", "Drawn", "Lost", "Score"]);
        for (RatedPlayer { name, elo, elo_error, tally }, rank) in self.players.iter().zip(1..) {
            let rating = match elo {
                Some(elo) if self.anchors.contains(name) => format!("{elo:+.1} (anchor)"),
                _ => interval(*elo, *elo_error),
            };
            let mut row = vec![format!("{rank}"), name.clone(), rating];
            row.extend([tally.games, tally.wins, tally.draws, tally.losses].map(|count| count.to_string()));
            row.push(percent(tally.points() / tally.games as f64));
            table.row(row);
        }
        table
    }

    fn cross_table(&self) -> Table {
        let mut headings = vec!["#".to_string(), "Player".into()];
        headings.extend((1..=self.players.len()).map(|rank| rank.to_string()));
        let mut table = Table::new(headings);
        for (player, rank) in self.players.iter().zip(1..) {
            let mut row = vec![format!("{rank}"), player.name.clone()];
            row.extend(self.players.iter().map(|opponent| self.cell(&player.name, &opponent.name)));
            table.row(row);
        }
        table
    }

    fn cell(&self, player: &str, opponent: &str) -> String {
        for pairing in &self.pairings {
            let games = pairing.tally.games;
            if pairing.first == player && pairing.second == opponent {
                return format!("{}/{games}", pairing.tally.points());
            } else if pairing.first == opponent && pairing.second == player {
                return format!("{}/{games}", games as f64 - pairing.tally.points());
            }
        }
        "-".into()
    }
}
