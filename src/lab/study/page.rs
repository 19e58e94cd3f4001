//! A study's tables and plots. They replace what stands between two marks in the page, and the rest is kept.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result, bail};

use super::file::{Contrast, Goal, Question, StudyFile};
use super::tasks::State;
use crate::lab::experiments::study::{Matchup, StudyResult, StudyResults};
use crate::lab::experiments::{Trajectory, Worth};
use crate::lab::output::{Table, charts, markdown};
use crate::lab::runner::Forfeits;
use crate::lab::stats::{Estimate, Measure, SIGNIFICANT, holm};
use crate::lab::system::files;

const START: &str = "<!-- `standpat-lab study` writes from here -->";
const END: &str = "<!-- to here -->";
const PLOTS: &str = "plots";

/// A result that has games.
struct Finding<'a> {
    result: &'a StudyResult,
    state: &'a State,
    corrected_p: f64,
}

struct Writer<'a> {
    study: &'a StudyFile,
    findings: Vec<Finding<'a>>,
}

pub fn publish(study: &StudyFile, results: &StudyResults, states: &[(&Matchup, State)]) -> Result<()> {
    let played = states.iter().filter_map(|(experiment, state)| Some((results.get(experiment)?, state)));
    let played: Vec<_> = played.filter(|(result, _)| result.games() > 0).collect();
    let p_values = holm(&played.iter().map(|(result, _)| result.estimate().p_value.unwrap_or(1.0)).collect::<Vec<_>>());
    let findings = played.into_iter().zip(p_values);
    let findings = findings.map(|((result, state), corrected_p)| Finding { result, state, corrected_p }).collect();
    let writer = Writer { study, findings };

    let folder = study.page.with_file_name(PLOTS);
    fs::create_dir_all(&folder).with_context(|| format!("making {}", folder.display()))?;
    let plot = |name: &str, rows: Vec<_>| {
        files::replace_with(&folder.join(format!("{name}.svg")), charts::forest(&rows).into_file())
    };
    let headlines = study.questions.iter().flat_map(|question| writer.plot_rows(question, |contrast| contrast.main));
    plot("main_contrasts", headlines.collect())?;
    let mut text = format!("{}\n\n![The main contrasts]({PLOTS}/main_contrasts.svg)\n\n", writer.conditions());
    for question in &study.questions {
        plot(&question.name, writer.plot_rows(question, |_| true))?;
        let title = markdown::escape(&question.title);
        let tables = [writer.table(question), writer.trends(question)];
        let tables: String = tables.iter().filter(|table| !table.rows.is_empty()).map(markdown::table).collect();
        text += &format!("### {title}\n\n{tables}![{title}]({PLOTS}/{}.svg)\n\n", question.name);
    }
    let page = files::read_if_present(&study.page).and_then(|page| spliced(&page.unwrap_or_default(), &text));
    files::replace_with(&study.page, page.with_context(|| study.page.display().to_string())?)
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
    fn find(&self, goal: Option<Goal>) -> Option<&Finding<'_>> {
        let experiment = goal?.experiment;
        self.findings.iter().find(|finding| finding.result.experiment == experiment)
    }

    fn at_nodes(&self, question: &Question, contrast: &Contrast, base: &str, nodes: u64) -> Option<&Finding<'_>> {
        self.find(Some(self.study.at_nodes(question, contrast, base, nodes)))
    }

    fn has_sizes(&self) -> bool {
        self.study.nodes.len() > 1
    }

    fn table(&self, question: &Question) -> Table {
        let if_sizes = |cells: Vec<String>| if self.has_sizes() { cells } else { Vec::new() };
        let if_clock = |cells: Vec<String>| if self.study.clock.is_some() { cells } else { Vec::new() };
        let words = |words: &[&str]| words.iter().map(|word| word.to_string()).collect::<Vec<_>>();
        let headings = [
            words(&["Contrast", "In"]),
            if_sizes(words(&["Nodes"])),
            words(&["Elo, equal nodes", "Games", "Finding", "Speed"]),
            if_sizes(words(&["Worth in nodes", "Verdict"])),
            if_clock(words(&["Elo, on the clock", "Games"])),
        ];
        let mut table = Table::new(headings.concat());
        for base in &self.study.bases {
            for contrast in &question.contrasts {
                let mut timed = self.find(self.study.on_the_clock(question, contrast, base));
                for &nodes in self.study.sizes(contrast, base) {
                    let fixed = self.at_nodes(question, contrast, base, nodes);
                    let speed = fixed.and_then(|finding| finding.result.speed).map(|speed| speed.ratio_text());
                    let worth = fixed.map(|finding| self.worth(finding, base, nodes)).unwrap_or_default();
                    let cells = [
                        words(&[&contrast.label, base]),
                        if_sizes(vec![nodes.to_string()]),
                        figures(fixed),
                        words(&[fixed.map_or("not played", Finding::words), &speed.unwrap_or_default()]),
                        if_sizes(vec![worth.worth_text(), worth.verdict]),
                        if_clock(figures(timed.take())),
                    ];
                    table.row(cells.concat());
                }
            }
            for &nodes in self.study.nodes.iter().filter(|_| question.difference) {
                let elo = |contrast| Some(self.at_nodes(question, contrast, base, nodes)?.result.estimate());
                // The two share their openings. Taking them as independent errs, if at all, toward finding nothing.
                if let Some((first, second)) = elo(&question.contrasts[0]).zip(elo(&question.contrasts[1])) {
                    let difference = first.measure().zip(second.measure()).map(|(first, second)| first - second);
                    let lead = words(&["the first less the second", base]);
                    table.row(
                        [lead, if_sizes(vec![nodes.to_string()]), vec![difference.map_or("-".into(), Measure::text)]]
                            .concat(),
                    );
                }
            }
        }
        table
    }

    fn worth(&self, finding: &Finding, base: &str, nodes: u64) -> Worth {
        let doubling = self.find(self.study.doubling(base, nodes)).and_then(|found| found.result.estimate().measure());
        let worth = Worth::new(finding.result.estimate().measure(), doubling, finding.result.speed);
        let corrected_p = worth.net().map_or(1.0, |net| net.p_value() * self.findings.len() as f64);
        Worth { verdict: Worth::judge(worth.net(), corrected_p, 0.0), ..worth }
    }

    fn trends(&self, question: &Question) -> Table {
        let mut table =
            Table::new(["Contrast", "In", "With size it", "Elo per doubling of size", "Extrapolated, not played"]);
        let significance = SIGNIFICANT * self.study.nodes.len() as f64 / self.findings.len() as f64;
        for base in &self.study.bases {
            for contrast in &question.contrasts {
                let point = |&nodes: &u64| {
                    Some((nodes, self.at_nodes(question, contrast, base, nodes)?.result.estimate().measure()?))
                };
                let points: Vec<_> = self.study.sizes(contrast, base).iter().filter_map(point).collect();
                if let Some(found) = Trajectory::new(&contrast.label, &points, significance.min(SIGNIFICANT)) {
                    table.row([
                        found.label.clone(),
                        base.clone(),
                        found.trend.into(),
                        found.slope_text(),
                        found.extrapolation_text(),
                    ]);
                }
            }
        }
        table
    }

    fn plot_rows(&self, question: &Question, is_shown: impl Fn(&Contrast) -> bool) -> Vec<(String, Estimate)> {
        let mut rows = Vec::new();
        for contrast in question.contrasts.iter().filter(|contrast| is_shown(contrast)) {
            for base in &self.study.bases {
                let mut add = |finding: Option<&Finding>, how: &str| {
                    let label = |finding: &Finding| format!("{}: {base}{how}{}", contrast.label, finding.caution());
                    rows.extend(finding.map(|finding| (label(finding), finding.result.estimate())));
                };
                for &nodes in self.study.sizes(contrast, base) {
                    let size = if self.has_sizes() { format!(", {nodes} nodes") } else { String::new() };
                    add(self.at_nodes(question, contrast, base, nodes), &size);
                }
                add(self.find(self.study.on_the_clock(question, contrast, base)), ", timed");
            }
        }
        rows
    }

    fn conditions(&self) -> String {
        let StudyFile { nodes, seed, settings, clock, .. } = self.study;
        let results = || self.findings.iter().map(|finding| finding.result);
        let sizes: Vec<String> = nodes.iter().map(u64::to_string).collect();
        let mut text = format!("Played at {} nodes a move", sizes.join(", "));
        if let Some(clock) = clock {
            text += &format!(" and on the {}clock at {}", if clock.is_virtual { "virtual " } else { "" }, clock.tc);
        }
        text.extend((!settings.is_empty()).then(|| format!(", with {settings}")));
        text += &format!(", on generated openings unless a contrast names others, seed {seed}. Intervals are 95%, ");
        text += "and findings are corrected for their number by Holm's method. Changed knobs run on the twin.";
        text.extend(
            results().any(|result| result.fitted.is_some()).then_some(" Changes to one base share their games."),
        );
        let processors: BTreeSet<_> = results().flat_map(|result| result.processors.clone()).collect();
        text.extend((!processors.is_empty()).then(|| format!(" Timed on {}.", Vec::from_iter(processors).join("; "))));
        for result in results().filter(|result| result.forfeit_causes.total() > 0) {
            let causes = [&result.forfeit_causes.first, &result.forfeit_causes.second];
            for (player, causes) in
                result.experiment.players.iter().zip(causes).filter(|(_, causes)| !causes.is_empty())
            {
                text += &format!(" Forfeits by {player}: {}.", Forfeits::text(causes));
            }
        }
        let total = |count: fn(&StudyResult) -> u64| results().map(count).fold(0, u64::saturating_add);
        let unexplained = total(|result| result.forfeits.saturating_sub(result.forfeit_causes.total()));
        text.extend(
            (unexplained > 0).then(|| format!(" Games lost by forfeit, with no cause recorded: {unexplained}.")),
        );
        let replays = total(|result| result.replays);
        text.extend((replays > 0).then(|| format!(" Pairs played again because the machine stalled: {replays}.")));
        markdown::escape(&text)
    }
}

impl Finding<'_> {
    fn words(&self) -> &'static str {
        match self.result.estimate().leads() {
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
fn figures(finding: Option<&Finding>) -> Vec<String> {
    match finding {
        Some(finding) => {
            vec![finding.result.estimate().elo_text() + &finding.caution(), finding.result.games().to_string()]
        }
        None => vec![String::new(); 2],
    }
}

#[test]
fn only_what_is_between_the_marks_is_replaced() {
    let page = spliced("Answers.\n", "old\n").unwrap() + "\nMore.\n";
    assert_eq!(spliced(&page, "new\n").unwrap(), format!("Answers.\n\n{START}\n\nnew\n{END}\n\nMore.\n"));
    assert!(spliced(&page.replace(END, ""), "new\n").is_err());
}
