//! The notebook as a page, which links the report of each run.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::entry::{Entry, State};
use super::{folders_of_runs, read_all};
use crate::lab::output::{Output, escape_html as escape};
use crate::lab::report::{self, html};
use crate::lab::system::console::Meter;
use crate::lab::system::files;
use crate::lab::system::pool::Pool;
use crate::lab::system::products::TITLE_START;
use crate::variants::Family;

const INDEX: &str = "index.html";
/// Each run's report goes into a folder of its name in `out`.
pub fn write_index(folder: &Path, out: &Path, family: &Family, pool: &Pool) -> Result<Output> {
    let index = out.join(INDEX);
    let title = format!("{TITLE_START} runs");
    let is_ours = |page: Vec<u8>| String::from_utf8_lossy(&page).contains(&format!("<title>{title}</title>"));
    ensure!(fs::read(&index).map_or(true, is_ours), "{} is not the lab's; give another --out", index.display());
    let entries = read_all(folders_of_runs(folder)?, pool)?;
    fs::create_dir_all(out).with_context(|| format!("making {}", out.display()))?;
    let readable: Vec<&Entry> = entries.iter().filter(|entry| entry.state != State::Unreadable).collect();
    let mut meter = Meter::new("reports", 0, readable.len() as u64);
    let write = |(): &mut (), entry: &&Entry, control: &_| {
        report::write(&entry.folder, &out.join(entry.folder.file_name().unwrap_or_default()), family, control)
    };
    pool.collect(&readable, write, || meter.advance(1, String::new))?;

    let articles: String = entries.iter().rev().map(article).collect();
    files::replace_with(&index, html::document(&title, &articles))?;
    let index = index.display().to_string();
    let sentence = format!("Wrote {index}, which links the reports of its runs");
    Ok(Output::sentence(sentence, json!({"files": [index], "runs": entries})))
}

fn article(entry: &Entry) -> String {
    let name = entry.folder.file_name().unwrap_or_default();
    let title = escape(&name.to_string_lossy());
    let title = match entry.state {
        State::Unreadable => title,
        _ => format!("<a href=\"{}/report.html\">{title}</a>", in_address(name.as_encoded_bytes())),
    };
    let mut html = format!("<article>\n<h2>{title}</h2>\n<small>{}</small>\n", escape(&entry.status()));
    html.extend(entry.note.iter().map(|note| format!("<p><b>{}</b></p>\n", escape(note))));
    html += &format!("<p>{}</p>\n", escape(&entry.contest));
    html.extend(entry.outcome().iter().map(|(heading, text)| format!("<p><b>{heading}:</b> {}</p>\n", escape(text))));
    html.extend(entry.sources.iter().map(|source| source.to_html()));
    html + "</article>\n"
}

fn in_address(name: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
    name.iter().map(|byte| if is_plain(byte) { char::from(*byte).into() } else { format!("%{byte:02X}") }).collect()
}
