//! OpenBench's SPSA input: a line `NAME, int|float, VALUE, MIN, MAX, C_END, R_END` for each parameter.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::knobs::Knob;
use crate::lab::experiments::spsa::Parameter;
use crate::lab::player::{Player, Setting};
use crate::text;

pub fn read(path: &Path, player: &Player) -> Result<Vec<Parameter>> {
    let text = text::decode(fs::read(path).with_context(|| path.display().to_string())?);
    let mut parameters = Vec::<Parameter>::new();
    for (number, line) in (1..).zip(text.lines()) {
        let place = || format!("{}:{number}", path.display());
        let fields = fields(line).with_context(place)?;
        if fields.is_empty() || fields[0].starts_with('#') {
            continue;
        }
        let parameter = parse(&fields, player).with_context(place)?;
        let is_new = parameters.iter().all(|earlier| !earlier.key.eq_ignore_ascii_case(&parameter.key));
        ensure!(is_new, "{}: {} is there twice", place(), parameter.name);
        parameters.push(parameter);
    }
    ensure!(!parameters.is_empty(), "{} has no parameter", path.display());
    Ok(parameters)
}

/// Without the empty ones that a spreadsheet leaves at the end.
fn fields(line: &str) -> Result<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).trim(csv::Trim::All).from_reader(line.as_bytes());
    let record = reader.records().next().transpose()?.unwrap_or_default();
    let mut fields: Vec<String> = record.iter().map(|field| field.trim_matches('"').into()).collect();
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    Ok(fields)
}

fn parse(fields: &[String], player: &Player) -> Result<Parameter> {
    let [name, kind, start, min, max, c_end, r_end] = fields else {
        bail!("the line has {} fields; it takes NAME, int or float, VALUE, MIN, MAX, C_END, R_END", fields.len());
    };
    let number = |what: &str, text: &str| {
        let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
        number.with_context(|| format!("{name}'s {what} is {text:?}, which is not a number"))
    };
    let is_integer = kind.eq_ignore_ascii_case("int");
    ensure!(is_integer || kind.eq_ignore_ascii_case("float"), "{name}'s type is {kind:?}; it takes int or float");
    let parameter = Parameter {
        name: name.clone(),
        key: key_of(name, player)?,
        is_integer,
        start: number("value", start)?,
        min: number("minimum", min)?,
        max: number("maximum", max)?,
        c_end: number("C_END", c_end)?,
        r_end: number("R_END", r_end)?,
    };
    ensure!(
        (parameter.min..=parameter.max).contains(&parameter.start),
        "{name}'s value {start} is not within {min} to {max}"
    );
    ensure!(parameter.c_end > 0.0 && parameter.r_end > 0.0, "{name}'s C_END and R_END must be above 0");
    let has_whole_ends = parameter.min.fract() == 0.0 && parameter.max.fract() == 0.0;
    ensure!(!is_integer || has_whole_ends, "{name} is an int, so its minimum and maximum must be whole");
    Ok(parameter)
}

fn key_of(name: &str, player: &Player) -> Result<String> {
    match name.strip_prefix("option.") {
        Some(_) => Ok(name.into()),
        None if player.is_outside() => Ok(Setting::of_option(name, "").key),
        None => Ok(Knob::named(name).map_err(anyhow::Error::msg)?.name.into()),
    }
}

/// The same file with new values, fit to be tuned again.
pub fn write(parameters: &[Parameter], values: &[f64]) -> String {
    let line = |(parameter, &value): (&Parameter, &f64)| {
        let Parameter { name, min, max, c_end, r_end, .. } = parameter;
        let kind = if parameter.is_integer { "int" } else { "float" };
        format!("{name}, {kind}, {}, {min}, {max}, {c_end}, {r_end}\n", parameter.setting(value).value)
    };
    parameters.iter().zip(values).map(line).collect()
}
