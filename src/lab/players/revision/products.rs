//! Knowing the lab's own reports, plots and results in a working tree, where they are no change to the engine.

use std::fs;
use std::path::Path;

const STUDY_MARK: &str = "<!-- `standpat-lab study`";
/// How a file's name ends, and what the lab's files of that kind say.
const MARKS: [(&str, &str); 4] = [
    (".html", "<title>standpat-lab "),
    (".svg", STUDY_MARK),
    (".results.jsonl", "\"standpat-study\""),
    (".results.jsonl.lock", ""),
];
/// These stand beside a report's page.
const REPORT_FILES: [&str; 4] = ["report.md", "report.csv", "report.json", "report-lost.csv"];

pub fn is_written_by_the_lab(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if REPORT_FILES.contains(&&*name) {
        return is_written_by_the_lab(&path.with_file_name("report.html"));
    }
    let text = || path.is_file().then(|| fs::read_to_string(path).ok()).flatten();
    if name.ends_with(".md") {
        // A study's page with the user's own text around its tables may be a README that the build includes.
        return text().is_some_and(|page| page.starts_with(STUDY_MARK) && page.trim_end().ends_with("-->"));
    }
    MARKS.iter().any(|&(ending, mark)| name.ends_with(ending) && text().is_some_and(|text| text.contains(mark)))
}
