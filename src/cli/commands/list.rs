//! `list`: the variants that the lab knows by name.

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::Lab;
use crate::knobs::Knobs;
use crate::lab::output::{Output, Table};
use crate::variants::describe::{knob_json, knobs_json};

/// Show the variants, and how each differs from its parent.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab list --json")]
pub struct List {}

impl List {
    pub fn run(self, Lab { family, .. }: &Lab) -> Result<Output> {
        let (mut table, mut variants) = (Table::new(["Variant", "Extends", "Changes", "Description"]), Vec::new());
        for variant in family.variants() {
            let parent = variant.parent.and_then(|name| family.named(name)).map_or(&Knobs::BASE, |parent| parent.knobs);
            let changed: Vec<_> = variant.knobs.differences(parent).collect();
            let settings: Vec<_> =
                changed.iter().map(|knob| format!("{}={}", knob.name, knob.value(variant.knobs))).collect();
            let changes = match variant.parent {
                None => format!("{} knobs from all off", settings.len()),
                Some(_) if settings.is_empty() => "none at present".into(),
                Some(_) => settings.join(", "),
            };
            table.row([
                variant.name().into(),
                variant.parent.unwrap_or("-").into(),
                changes,
                variant.description().into(),
            ]);
            let changes: Map<String, Value> =
                changed.iter().map(|knob| (knob.name.into(), knob_json(knob, variant.knobs))).collect();
            variants.push(json!({
                "name": variant.name(),
                "description": variant.description(),
                "extends": variant.parent,
                "changes": changes,
                "knobs": knobs_json(variant.knobs),
            }));
        }
        let mut output = Output { json: json!({"variants": variants}), ..Output::default() };
        output.show(table);
        Ok(output)
    }
}
