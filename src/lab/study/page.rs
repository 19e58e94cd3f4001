//! A study's tables and plots. They replace what stands between two marks in the page, and the rest is kept.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result, bail};

use super::design::{Contrast, Question};
use super::{Design, Experiment, Ledger, Outcome, State};
use crate::lab::output::Table;
use crate::lab::report::{forest_file, markdown};
use crate::lab::stats::{Estimate, SIGNIFICANT, holm};
use crate::lab::system::files;

const START: &str = "<!-- `standpat-lab study` writes from here -->";
const END: &str = "<!-- to here -->";
const PLOTS: &str = "plots";
const HEADINGS: [&str; 8] =
    ["Contrast", "In", "Elo, equal nodes", "Games", "Finding", "Speed", "Elo, on the clock", "Games"];

/// A result that has games.
struct Finding<'a> {
    outcome: &'a Outcome,
    state: &'a State,
    corrected_p: f64,
}

struct Writer<'a> {
    design: &'a Design,
    findings: Vec<Finding<'a>>,
}

pub fn publish(design: &Design, ledger: &Ledger, states: &[(Experiment, State)]) -> Result<()> {
    let played = states.iter().filter_map(|(experiment, state)| Some((ledger.get(experiment)?, state)));
    let played: Vec<_> = played.filter(|(outcome, _)| outcome.games() > 0).collect();
    let p_values = holm(&played.iter().map(|(outcome, _)| outcome.pentanomial.p_value()).collect::<Vec<_>>());
    let findings = played.into_iter().zip(p_values);
    let findings = findings.map(|((outcome, state), corrected_p)| Finding { outcome, state, corrected_p }).collect();
    let writer = Writer { design, findings };

    let folder = design.page.with_file_name(PLOTS);
    fs::create_dir_all(&folder).with_context(|| format!("making {}", folder.display()))?;
    let plot = |name: &str, rows: Vec<_>| files::replace_with(&folder.join(format!("{name}.svg")), forest_file(&rows));
    let headlines = design.questions.iter().flat_map(|question| writer.plot_rows(question, |contrast| contrast.main));
    plot("main_contrasts", headlines.collect())?;
    let mut text = format!("{}\n\n![The main contrasts]({PLOTS}/main_contrasts.svg)\n\n", writer.conditions());
    for question in &design.questions {
        plot(&question.name, writer.plot_rows(question, |_| true))?;
        let (title, table) = (markdown::escape(&question.title), markdown::table(&writer.table(question)));
        text += &format!("### {title}\n\n{table}![{title}]({PLOTS}/{}.svg)\n\n", question.name);
    }
    let page = files::read_if_present(&design.page).and_then(|page| spliced(&page.unwrap_or_default(), &text));
    files::replace_with(&design.page, page.with_context(|| design.page.display().to_string())?)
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

impl Writer<'_> {
    /// At equal nodes, and on the clock.
    fn findings_of(&self, question: &Question, contrast: &Contrast, base: &str) -> [Option<&Finding<'_>>; 2] {
        let goals = self.design.goals_of(question, contrast, base);
        let find =
            |experiment: &Experiment| self.findings.iter().find(|finding| finding.outcome.experiment == *experiment);
        [0, 1].map(|index| find(&goals.get(index)?.experiment))
    }

    fn table(&self, question: &Question) -> Table {
        let mut table = Table::new(HEADINGS);
        for base in &self.design.bases {
            let mut estimates = Vec::new();
            for contrast in &question.contrasts {
                let [fixed, timed] = self.findings_of(question, contrast, base);
                let speed = fixed.and_then(|finding| finding.outcome.speed).map(|speed| speed.ratio_text());
                let middle = [fixed.map_or("not played", Finding::words).into(), speed.unwrap_or_default()];
                table.row([[contrast.label.clone(), base.clone()], figures(fixed), middle, figures(timed)].concat());
                estimates.push(fixed.map(Finding::estimate));
            }
            if let (true, [Some(first), Some(second), ..]) = (question.difference, &estimates[..]) {
                table.row(["the first less the second".into(), base.clone(), difference(first, second).elo_text()]);
            }
        }
        table
    }

    fn plot_rows(&self, question: &Question, is_shown: impl Fn(&Contrast) -> bool) -> Vec<(String, Estimate)> {
        let mut rows = Vec::new();
        for contrast in question.contrasts.iter().filter(|contrast| is_shown(contrast)) {
            for base in &self.design.bases {
                for (finding, how) in self.findings_of(question, contrast, base).into_iter().zip(["", ", timed"]) {
                    let row = |finding: &Finding| {
                        (format!("{}: {base}{how}{}", contrast.label, finding.caution()), finding.estimate())
                    };
                    rows.extend(finding.map(row));
                }
            }
        }
        rows
    }

    fn conditions(&self) -> String {
        let Design { nodes, seed, settings, clock, .. } = self.design;
        let outcomes = || self.findings.iter().map(|finding| finding.outcome);
        let mut text = format!("Played at {nodes} nodes a move");
        text.extend(clock.iter().map(|clock| format!(" and on the clock at {}", clock.tc)));
        text.extend((!settings.is_empty()).then(|| format!(", with {settings}")));
        text += &format!(", on generated openings unless a contrast names others, seed {seed}. Intervals are 95%, ");
        text += "and findings are corrected for their number by Holm's method. Changed knobs run on the twin.";
        let processors: BTreeSet<_> = outcomes().flat_map(|outcome| outcome.processors.clone()).collect();
        text.extend((!processors.is_empty()).then(|| format!(" Timed on {}.", Vec::from_iter(processors).join("; "))));
        let forfeits = outcomes().fold(0, |sum: u64, outcome| sum.saturating_add(outcome.forfeits));
        text.extend((forfeits > 0).then(|| format!(" Games lost by forfeit: {forfeits}.")));
        markdown::escape(&text)
    }
}

impl Finding<'_> {
    fn estimate(&self) -> Estimate {
        self.outcome.pentanomial.estimate()
    }

    fn words(&self) -> &'static str {
        match self.estimate().score > Some(0.5) {
            _ if self.corrected_p >= SIGNIFICANT => "no measurable difference",
            true => "stronger",
            false => "weaker",
        }
    }

    fn caution(&self) -> String {
        if *self.state == State::Done { String::new() } else { format!(" ({})", self.state.word()) }
    }
}

/// The Elo and the games.
fn figures(finding: Option<&Finding>) -> [String; 2] {
    let cells =
        |finding: &Finding| [finding.estimate().elo_text() + &finding.caution(), finding.outcome.games().to_string()];
    finding.map(cells).unwrap_or_default()
}

/// The two share their openings. Treating them as independent errs, if at all, toward finding nothing.
fn difference(first: &Estimate, second: &Estimate) -> Estimate {
    Estimate {
        elo: first.elo.zip(second.elo).map(|(first, second)| first - second),
        elo_error: first.elo_error.zip(second.elo_error).map(|(first, second)| first.hypot(second)),
        ..Estimate::default()
    }
}

#[test]
fn only_what_is_between_the_marks_is_replaced() {
    let page = spliced("Answers.\n", "old\n").unwrap() + "\nMore.\n";
    assert_eq!(spliced(&page, "new\n").unwrap(), format!("Answers.\n\n{START}\n\nnew\n{END}\n\nMore.\n"));
    assert!(spliced(&page.replace(END, ""), "new\n").is_err());
}
