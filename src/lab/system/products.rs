//! The names and marks of the lab's reports, plots and results. In a working tree they are no change to the engine.

use std::fs;
use std::path::Path;

/// How the title of each HTML page begins.
pub const TITLE_START: &str = "standpat-lab";
pub const REPORT_PAGE: &str = "report.html";
pub const REPORT_MARKDOWN: &str = "report.md";
pub const REPORT_TABLE: &str = "report.csv";
pub const REPORT_JSON: &str = "report.json";
pub const LOST_PAIRS_TABLE: &str = "report-lost.csv";

/// A study writes between these two lines of its page.
pub const STUDY_START: &str = "<!-- `standpat-lab study` writes from here -->";
pub const STUDY_END: &str = "<!-- to here -->";
pub const PLOT_MARK_START: &str = "<!-- `standpat-lab study` redraws this for page";
pub const RESULTS_EXTENSION: &str = "results.jsonl";
pub const RESULTS_FORMAT: &str = "standpat-study";

pub fn is_written_by_the_lab(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if [REPORT_MARKDOWN, REPORT_TABLE, REPORT_JSON, LOST_PAIRS_TABLE].contains(&&*name) {
        return is_written_by_the_lab(&path.with_file_name(REPORT_PAGE));
    }
    let text = || path.is_file().then(|| fs::read_to_string(path).ok()).flatten();
    if name.ends_with(".md") {
        // A study's page with the user's own text around its tables may be a README that the build includes.
        return text().is_some_and(|page| page.starts_with(STUDY_START) && page.trim_end().ends_with(STUDY_END));
    }
    let has = |ending: &str, mark: &str| {
        name.ends_with(&format!(".{ending}")) && text().is_some_and(|text| text.contains(mark))
    };
    has("html", &format!("<title>{TITLE_START} "))
        || has("svg", PLOT_MARK_START)
        || has(RESULTS_EXTENSION, &format!("\"{RESULTS_FORMAT}\""))
        || has(&format!("{RESULTS_EXTENSION}.lock"), "")
}
