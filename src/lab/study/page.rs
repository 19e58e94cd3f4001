//! A study's page. Its tables and plots replace what stands between two marks, and the rest is kept.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};

use super::answers::Answers;
use super::file::StudyFile;
use super::plot_files::PlotFiles;
use super::results::StudyResult;
use super::{plots, tables};
use crate::lab::output::svg::Canvas;
use crate::lab::output::{Table, markdown};
use crate::lab::runs::Forfeits;
use crate::lab::system::files;
use crate::lab::system::products::{STUDY_END as END, STUDY_START as START};

pub fn publish(answers: &Answers) -> Result<()> {
    let study = answers.study;
    let plot_files = PlotFiles::of(&study.page)?;
    // Saves the plot, and returns what shows it. No question's name has an underscore, so those names are free.
    let image = |name: &str, title: &str, plot: Canvas| -> Result<String> {
        Ok(format!("![{}]({})\n\n", markdown::escape(title), plot_files.save(name, plot)?))
    };

    let mut text = conditions(answers) + "\n\n";
    text += &image("main_contrasts", "The main contrasts", plots::main_contrasts(answers))?;
    for (base, number) in study.bases.iter().zip(1..).filter(|(base, _)| study.sizes_in(base).len() > 1) {
        let title = format!("The main contrasts in {base}, by size");
        text += &image(&format!("by_size_{number}"), &title, plots::by_size(answers, base))?;
    }
    text += &unless_empty(&tables::doublings(answers));
    for question in &study.questions {
        text += &format!("### {}\n\n", markdown::escape(&question.title));
        text += &unless_empty(&tables::contrasts(answers, question));
        text += &unless_empty(&tables::trends(answers, question));
        text += &image(&question.name, &question.title, plots::question(answers, question))?;
    }
    text += &interactions(answers);
    let page = files::read_if_present(&study.page).and_then(|page| spliced(&page.unwrap_or_default(), &text));
    files::replace_with(&study.page, page.with_context(|| study.page.display().to_string())?)
}

fn interactions(answers: &Answers) -> String {
    let items: String = answers.interactions().iter().map(|text| format!("- {}\n", markdown::escape(text))).collect();
    if items.is_empty() { items } else { format!("### Interactions\n\n{items}\n") }
}

fn unless_empty(table: &Table) -> String {
    if table.rows.is_empty() { String::new() } else { markdown::table(table) }
}

/// A page without marks gets them at its end.
fn spliced(page: &str, text: &str) -> Result<String> {
    let (before, after) = match page.split_once(START).map(|(before, rest)| (before, rest.split_once(END))) {
        Some((before, Some((_, after)))) => (before.into(), after),
        Some((_, None)) => bail!("the mark {START} has no {END} after it"),
        None if page.is_empty() => (String::new(), "\n"),
        None => (format!("{page}\n"), "\n"),
    };
    Ok(format!("{before}{START}\n\n{text}{END}{after}"))
}

fn conditions(answers: &Answers) -> String {
    let StudyFile { nodes, seed, settings, clock, .. } = answers.study;
    let results = || answers.findings.iter().map(|finding| finding.result);
    let sizes: Vec<String> = nodes.iter().map(u64::to_string).collect();
    let mut text = format!("Played at {} nodes a move", sizes.join(", "));
    if let Some(clock) = clock {
        text += &format!(" and on the {}clock at {}", if clock.is_virtual { "virtual " } else { "" }, clock.tc);
    }
    text.extend((!settings.is_empty()).then(|| format!(", with {settings}")));
    text += &format!(", on generated openings unless a contrast names others, seed {seed}. Intervals are 95%, ");
    text += "widened for the rows of each table, by Holm's method. Changed knobs run on the twin.";
    let is_early = answers.findings.iter().any(|finding| finding.look.is_early);
    text.extend(is_early.then_some(" A figure that still lacks games has an interval twice as wide."));
    text.extend(results().any(|result| result.fitted.is_some()).then_some(" Changes to one base share their games."));
    let processors: BTreeSet<_> = results().flat_map(|result| result.processors.clone()).collect();
    text.extend((!processors.is_empty()).then(|| format!(" Timed on {}.", Vec::from_iter(processors).join("; "))));
    for result in results().filter(|result| result.forfeit_causes.total() > 0) {
        let causes = [&result.forfeit_causes.first, &result.forfeit_causes.second];
        for (player, causes) in result.experiment.players.iter().zip(causes).filter(|(_, causes)| !causes.is_empty()) {
            text += &format!(" Forfeits by {player}: {}.", Forfeits::text(causes));
        }
    }
    let total = |count: fn(&StudyResult) -> u64| results().map(count).fold(0, u64::saturating_add);
    let unexplained = total(|result| result.forfeits.saturating_sub(result.forfeit_causes.total()));
    text.extend((unexplained > 0).then(|| format!(" Games lost by forfeit, with no cause recorded: {unexplained}.")));
    let replays = total(|result| result.replays);
    text.extend((replays > 0).then(|| format!(" Pairs played again because the machine stalled: {replays}.")));
    markdown::escape(&text)
}

#[test]
fn only_what_is_between_the_marks_is_replaced() {
    let page = spliced("Answers.\n", "old\n").unwrap() + "\nMore.\n";
    assert_eq!(spliced(&page, "new\n").unwrap(), format!("Answers.\n\n{START}\n\nnew\n{END}\n\nMore.\n"));
    assert!(spliced(&page.replace(END, ""), "new\n").is_err());
}
