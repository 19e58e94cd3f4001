//! The players whose ratings are given, and so set the scale.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::knobs::suggestion;
use crate::lab::output::printable;
use crate::lab::system::console::warn;
use crate::text;

const LARGEST_ELO: f64 = 1e6;
/// No games can link two ratings that are further apart.
const WIDEST_SPAN: f64 = 5000.0;

/// Each one's rating, by its index among the names.
#[derive(Default)]
pub struct Anchors(pub BTreeMap<usize, f64>);

impl Anchors {
    /// Each of `typed` is `NAME=ELO`, or a name alone if it is the only anchor. `file` has lines of `"NAME",ELO`.
    pub fn new(typed: &[String], file: Option<&Path>, names: &[String]) -> Result<Self> {
        let mut anchors = Self::default();
        let is_alone = typed.len() == 1 && file.is_none();
        for text in typed {
            anchors.add_typed(text, is_alone, names).context("--anchor")?;
        }
        if let Some(path) = file {
            anchors.add_file(path, names).with_context(|| path.display().to_string())?;
        }
        Ok(anchors)
    }

    /// A name may itself hold `=`.
    fn add_typed(&mut self, text: &str, is_alone: bool, names: &[String]) -> Result<()> {
        if let Some(player) = find(text, names) {
            ensure!(is_alone, "{text:?} is one of several anchors, so it needs a rating, as NAME=ELO");
            return self.add(player, "0", names);
        }
        let (name, elo) = text.rsplit_once('=').unwrap_or((text, ""));
        let Some(player) = find(name, names) else {
            bail!("no game has a player called {name:?}{}", suggestion(name, names.iter().map(String::as_str)));
        };
        self.add(player, elo, names)
    }

    /// One such file serves many lists, so it may name players who are not in these games.
    fn add_file(&mut self, path: &Path, names: &[String]) -> Result<()> {
        let text = text::read_settings(path)?;
        let mut absent = Vec::new();
        let mut has_a_player = false;
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(line.trim().as_bytes());
            let fields = reader.records().next().transpose()?.unwrap_or_default();
            let [name, elo] = fields.iter().collect::<Vec<_>>()[..] else {
                bail!("line {number}: an anchor is a name and a rating, as \"Glaurung 2.2\",2793");
            };
            let added = match find(name, names) {
                Some(player) => self.add(player, elo, names).map(|()| has_a_player = true),
                None => rating(elo).map(|_| absent.push(format!("{:?}", name.trim()))),
            };
            added.with_context(|| format!("line {number}"))?;
        }
        ensure!(has_a_player, "none of its anchors is in the games");
        if !absent.is_empty() {
            warn(&printable(&format!("anchors left out for want of games: {}", absent.join(", "))));
        }
        Ok(())
    }

    fn add(&mut self, player: usize, elo: &str, names: &[String]) -> Result<()> {
        let elo = rating(elo)?;
        let name = &names[player];
        if let Some(earlier) = self.0.insert(player, elo).filter(|&earlier| earlier != elo) {
            bail!("{name:?} is held at both {earlier} and {elo}");
        }
        if let Some((&other, _)) = self.0.iter().find(|(_, other)| (*other - elo).abs() > WIDEST_SPAN) {
            bail!("{name:?} and {:?} are over {WIDEST_SPAN} Elo apart", names[other]);
        }
        Ok(())
    }

    pub fn has(&self, player: usize) -> bool {
        self.0.contains_key(&player)
    }
}

fn find(wanted: &str, names: &[String]) -> Option<usize> {
    names.iter().position(|name| name == wanted.trim())
}

fn rating(text: &str) -> Result<f64> {
    let number = text.trim().parse().ok().filter(|elo: &f64| elo.abs() < LARGEST_ELO);
    number.with_context(|| format!("{text:?} is no rating"))
}
