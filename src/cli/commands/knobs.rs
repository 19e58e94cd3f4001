//! `knobs`: the reference page, from the declarations that variant files are checked against.

use anyhow::Result;
use serde_json::json;

use super::Lab;
use crate::knobs::file::sections;
use crate::knobs::{self, KNOBS};
use crate::lab::output::Output;
use crate::variants::Variant;
use crate::variants::describe::knob_json;

const OPENING: &str = "\
# Knobs

<!-- Written by `cargo lab knobs > docs/knobs.md` from src/knobs/definitions.rs. -->

A [variant file](variants.md) sets these under their section's heading; the lab takes them as `section.key=value`.
*Base* is the value in a file with no `extends`, and *Default* the value in `default`. A knob with an origin is a
technique, which is off at its base value; the others are margins. Scores are in centipawns and depths in plies.
";

/// Print every knob with its meaning, range and origin, as Markdown.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab knobs > docs/knobs.md")]
pub struct Knobs {}

impl Knobs {
    pub fn run(self, _: &Lab) -> Result<Output> {
        let knobs = KNOBS.iter().map(|knob| {
            json!({
                "name": knob.name,
                "meaning": knob.meaning,
                "takes": knob.choices(),
                "base": knob_json(knob, &knobs::Knobs::BASE),
                "default": knob_json(knob, Variant::DEFAULT.knobs),
                "needs": knob.rules.needs,
                "origin": Some(knob.rules.origin).filter(|origin| !origin.is_empty()),
            })
        });
        Ok(Output::sentence(page(), json!({"knobs": knobs.collect::<Vec<_>>()})))
    }
}

fn page() -> String {
    let mut page = OPENING.to_string();
    for section in sections() {
        page += &format!(
            "\n## [{section}]\n\n| Key | Meaning | Range | Base | Default | Origin |\n|---|---|---|---|---|---|\n"
        );
        for knob in KNOBS.iter().filter(|knob| knob.section() == section) {
            let needs = match knob.rules.needs {
                [] => String::new(),
                needs => format!(" Needs `{}`.", needs.join("` or `")),
            };
            let (key, meaning, range, origin) = (knob.key(), knob.meaning, knob.choices(), knob.rules.origin);
            let [base, default] = [&knobs::Knobs::BASE, Variant::DEFAULT.knobs].map(|knobs| knob.literal(knobs));
            page += &format!("| `{key}` | {meaning}{needs} | {range} | {base} | {default} | {origin} |\n");
        }
    }
    page
}

#[test]
fn the_reference_page_is_current() {
    let is_current = include_str!("../../../docs/knobs.md").replace('\r', "") == page();
    assert!(is_current, "run: cargo lab knobs > docs/knobs.md");
}
