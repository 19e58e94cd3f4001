//! What a run's `rev=` players were built from.

use crate::lab::output::escape_html;
use crate::lab::players::{Identity, Revision};

/// Files beyond these are only counted.
const MOST_FILES_NAMED: usize = 3;

pub struct Source {
    /// Such as `rev=. is 4f1c2ab90e "Add razoring", with changes to search.c (+4 -1)`.
    pub sentence: String,
    pub diff: Option<String>,
}

/// One for each revision that was asked for, whatever its switches.
pub fn of(players: &[Identity]) -> Vec<Source> {
    let mut seen = Vec::<&Revision>::new();
    for revision in players.iter().flat_map(|player| &player.revision) {
        if seen.iter().all(|earlier| !earlier.has_sources_of(revision) || earlier.asked != revision.asked) {
            seen.push(revision);
        }
    }
    seen.into_iter().map(Source::of).collect()
}

impl Source {
    fn of(revision: &Revision) -> Self {
        let history = &revision.history;
        let diff = history.diff.clone().filter(|diff| !diff.is_empty());
        let mut sentence = format!("rev={} is ", revision.asked);
        sentence += &match history.commit.as_ref().zip(history.subject.as_ref()) {
            Some((commit, subject)) => format!("{} \"{subject}\"", revision.shorten(commit)),
            None => "a tree with no commit".into(),
        };
        if revision.is_working_tree() {
            let changes = diff.as_deref().map_or(String::new(), |diff| format!(" to {}", summary(diff)));
            sentence += &format!(", with changes{changes}, kept as rev={}", revision.name);
        }
        sentence.extend(revision.command.iter().map(|command| format!(", built by {command}")));
        Self { sentence, diff }
    }

    /// The diff is folded away.
    pub fn to_html(&self) -> String {
        let sentence = escape_html(&self.sentence);
        let Some(diff) = &self.diff else { return format!("<p>{sentence}</p>\n") };
        let line = |line: &str| {
            let text = escape_html(&line.replace('\t', "    "));
            match line.as_bytes() {
                [b'+', b'+', b'+', b' ', ..] | [b'-', b'-', b'-', b' ', ..] => format!("<b>{text}</b>\n"),
                [b'+', ..] => format!("<ins>{text}</ins>\n"),
                [b'-', ..] => format!("<del>{text}</del>\n"),
                _ => text + "\n",
            }
        };
        let lines: String = diff.lines().map(line).collect();
        format!("<details><summary>{sentence}</summary><pre class=\"diff\">{lines}</pre></details>\n")
    }
}

/// Such as `search.c, uci.c (+4 -1)`.
fn summary(diff: &str) -> String {
    let mut files = Vec::new();
    let mut is_in_hunk = false;
    let [mut added, mut removed] = [0, 0];
    for line in diff.lines() {
        if let Some(paths) = line.strip_prefix("diff --git ") {
            files.push(paths.rsplit('/').next().unwrap_or(paths).trim_end_matches('"'));
            is_in_hunk = false;
        }
        is_in_hunk |= line.starts_with("@@");
        added += u64::from(is_in_hunk && line.starts_with('+'));
        removed += u64::from(is_in_hunk && line.starts_with('-'));
    }
    let unnamed = files.split_off(files.len().min(MOST_FILES_NAMED)).len();
    let more = if unnamed > 0 { format!(" and {unnamed} more") } else { String::new() };
    format!("{}{more} (+{added} -{removed})", files.join(", "))
}
