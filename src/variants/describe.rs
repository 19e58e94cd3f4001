//! A variant's knobs, for people and for scripts.

use serde_json::{Map, Value, json};

use crate::knobs::{KNOBS, Knob, Knobs};
use crate::platform::cpu;
use crate::variants::Variant;

/// Nested as in a variant file.
pub fn knobs_json(knobs: &Knobs) -> Value {
    let mut sections = Value::Object(Map::new());
    for knob in KNOBS {
        sections[knob.section()][knob.key()] = knob_json(knob, knobs);
    }
    sections
}

pub fn knob_json(knob: &Knob, knobs: &Knobs) -> Value {
    knob.literal(knobs).parse().unwrap_or_default()
}

/// The chosen knobs as the sections of a variant file.
pub fn knobs_toml<'a>(chosen: impl IntoIterator<Item = &'a Knob>, knobs: &Knobs) -> String {
    let mut text = String::new();
    let mut section = "";
    for knob in chosen {
        if knob.section() != section {
            section = knob.section();
            text += &format!("\n[{section}]\n");
        }
        text += &format!("{} = {}\n", knob.key(), knob.literal(knobs));
    }
    text
}

pub fn as_json(variant: &Variant, knobs: &Knobs) -> String {
    let described = json!({
        "variant": variant.name(),
        "description": variant.description(),
        "extends": variant.parent,
        "version": env!("CARGO_PKG_VERSION"),
        "cpu": cpu::describe(),
        "knobs": knobs_json(knobs),
    });
    described.to_string()
}

pub fn as_text(variant: &Variant, knobs: &Knobs) -> String {
    let name = variant.name();
    let description = variant.description();
    let knobs = knobs_toml(KNOBS, knobs);
    format!("variant: {name}\ndescription: {description}\ncpu: {}\n{}", cpu::describe(), knobs.trim_end())
}
