//! OpenBench's SPSA input: a line `NAME, int|float, VALUE, MIN, MAX, C_END, R_END` for each parameter.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::knobs::Knob;
use crate::lab::experiments::spsa::Parameter;
use crate::lab::players::{Player, Setting};
use crate::text;

const FIELDS: usize = 7;

pub fn read(path: &Path, player: &Player) -> Result<Vec<Parameter>> {
    let text = text::read_settings(path).with_context(|| path.display().to_string())?;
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
    let has_free_value = !parameters.iter().all(Parameter::is_held);
    ensure!(has_free_value, "{} has nothing to tune, since a C_END of 0 holds a value", path.display());
    Ok(parameters)
}

/// A spreadsheet may part them with tabs or semicolons, and leave empty ones at the end.
fn fields(line: &str) -> Result<Vec<String>> {
    let is_separator = |&mark: &u8| line.bytes().filter(|&byte| byte == mark).count() >= FIELDS - 1;
    let has_commas = |&mark: &u8| mark == b'\t' && line.contains(",\t");
    let separator = b";\t".iter().copied().filter(|mark| !has_commas(mark)).find(is_separator).unwrap_or(b',');
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.has_headers(false).delimiter(separator).trim(csv::Trim::All).from_reader(line.as_bytes());
    let record = reader.records().next().transpose()?.unwrap_or_default();
    let mut fields: Vec<String> = record.iter().map(|field| field.trim_matches('"').into()).collect();
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    Ok(fields)
}

fn parse(fields: &[String], player: &Player) -> Result<Parameter> {
    let [name, kind, start, min, max, c_end, r_end] = fields else {
        bail!(
            "the line has {} fields; it takes NAME, int or float, VALUE, MIN, MAX, C_END, R_END, \
             separated by commas, semicolons or tabs",
            fields.len()
        );
    };
    let number = |what: &str, text: &str| {
        let number = with_decimal_point(text).parse::<f64>().ok().filter(|number| number.is_finite());
        number.with_context(|| format!("{name}'s {what} is {text:?}, which is not a number such as 0.002"))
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
    ensure!(parameter.c_end >= 0.0 && parameter.r_end >= 0.0, "{name}'s C_END and R_END cannot be below 0");
    let has_whole_ends = parameter.min.fract() == 0.0 && parameter.max.fract() == 0.0;
    ensure!(!is_integer || has_whole_ends, "{name} is an int, so its minimum and maximum must be whole");
    Ok(parameter)
}

/// Spreadsheets that write semicolons also write `0,002`. `1,000` might be a thousand, so it stays, to be refused.
fn with_decimal_point(number: &str) -> String {
    match number.split_once(',') {
        Some((whole, fraction)) if fraction.len() != 3 || whole.ends_with("-0") || whole == "0" => {
            format!("{whole}.{fraction}")
        }
        _ => number.into(),
    }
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
