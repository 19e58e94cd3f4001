//! A question about players, as the fields of OpenBench's forms for the family binary.

use anyhow::{Result, ensure};
use serde_json::json;

use crate::engine::DEFAULT_HASH;
use crate::knobs::{EvaluatorKind, KNOBS, Knob, Knobs, Role};
use crate::lab::experiments::spsa::Parameter;
use crate::lab::experiments::tune::{margin, parameter_file};
use crate::lab::output::Output;
use crate::lab::players::Player;
use crate::lab::system::console::warn;
use crate::uci::family::{VARIANT_OPTION, option_name, option_value, variant_value};
use crate::variants::{EngineSpec, Variant};

/// The config in `openbench/` that builds the family.
const ENGINE: &str = "standpat-family";

pub fn test(dev: &Player, base: &Player) -> Result<Output> {
    let sides = [Side::new(dev)?, Side::new(base)?];
    // Both sides set each knob, so that the form shows what is compared.
    let is_set = |knob: &&Knob| sides.iter().any(|side| side.changes(knob));
    let set_knobs: Vec<&Knob> = KNOBS.iter().filter(is_set).collect();
    let [dev_options, base_options] = sides.map(|side| side.options(&set_knobs));
    if dev_options == base_options {
        warn("the two sides have the same options");
    }
    let text = format!("Engine        {ENGINE}\nDev options   {dev_options}\nBase options  {base_options}");
    Ok(Output::sentence(text, json!({"engine": ENGINE, "dev_options": dev_options, "base_options": base_options})))
}

/// Of the margins that have an effect, or those that `only` names.
pub fn tune(player: &Player, only: &[String]) -> Result<Output> {
    let side = Side::new(player)?;
    let mut margins = Knob::chosen(only).map_err(anyhow::Error::msg)?;
    margins.retain(|knob| knob.rules.role == Role::Margin && knob.can_act(&side.knobs));
    ensure!(!margins.is_empty(), "none of these knobs is a margin that has an effect in {}", player.name);

    // The worker sets the margins itself.
    let is_set = |knob: &&Knob| side.changes(knob) && margins.iter().all(|margin| margin.name != knob.name);
    let options = side.options(&KNOBS.iter().filter(is_set).collect::<Vec<_>>());
    let parameter = |knob: &&Knob| {
        let usual = margin(knob, &side.knobs);
        Parameter { name: option_name(knob), c_end: (100.0 * usual.c_end).round() / 100.0, ..usual }
    };
    let parameters: Vec<Parameter> = margins.iter().map(parameter).collect();
    let starts: Vec<f64> = parameters.iter().map(|parameter| parameter.start).collect();
    let input = parameter_file::write(&parameters, &starts);
    // The server takes an empty last line for a malformed one.
    let input = input.trim_end();
    let text = format!("Engine   {ENGINE}\nOptions  {options}\n\nSPSA input\n{input}");
    Ok(Output::sentence(text, json!({"engine": ENGINE, "dev_options": options, "spsa_inputs": input})))
}

struct Side<'a> {
    player: &'a Player,
    knobs: Knobs,
    /// What the family starts from.
    variant: Variant,
}

impl<'a> Side<'a> {
    fn new(player: &'a Player) -> Result<Self> {
        let name = &player.name;
        let EngineSpec { knobs, network, .. } = player.engine_spec()?;
        ensure!(knobs.evaluation.evaluator != EvaluatorKind::Own, "{ENGINE} does not have the evaluator of {name}");
        ensure!(player.limit.is_none(), "{name} has a limit of its own; give that as the test's time control");

        let has_its_network = |variant: &Variant| {
            knobs.evaluation.evaluator != EvaluatorKind::Network || EngineSpec::of(variant).network == network
        };
        let named = player.spec.split(',').next();
        let remoteness = |variant: &&Variant| {
            (!has_its_network(variant), Some(variant.name()) != named, variant.knobs.differences(&knobs).count())
        };
        let variant = *Variant::ALL.iter().min_by_key(remoteness).unwrap_or(&Variant::DEFAULT);
        if !has_its_network(&variant) {
            warn(&format!("{name} has a network of its own: upload it to the server, and choose it for that side"));
        }
        Ok(Self { player, knobs, variant })
    }

    fn changes(&self, knob: &Knob) -> bool {
        (knob.get)(&self.knobs) != (knob.get)(self.variant.knobs)
    }

    /// The server insists on Threads and Hash.
    fn options(&self, set_knobs: &[&Knob]) -> String {
        let hash = self.player.option("Hash").map_or(DEFAULT_HASH.to_string(), String::from);
        let variant = variant_value(self.variant.name());
        let mut options = format!("Threads={} Hash={hash} {VARIANT_OPTION}={variant}", self.player.threads());
        for knob in set_knobs {
            options += &format!(" {}={}", option_name(knob), option_value(knob, &self.knobs));
        }
        options
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::uci::{EngineSource, Family};

    fn player(text: &str) -> Player {
        Player::parse(text, &crate::Family::shipped()).unwrap()
    }

    /// The family, once a worker has set these options.
    fn family_with(options: &str) -> Family {
        let mut family = Family::default();
        for (name, value) in options.split(' ').skip(2).filter_map(|option| option.split_once('=')) {
            assert!(family.options().iter().any(|option| option.name == name), "{name}");
            family.set(name, value).unwrap();
        }
        family
    }

    #[test]
    fn the_options_give_the_family_each_players_knobs() {
        for (dev, base) in [
            ("checks-2", "default"),
            ("default,quiescence.see=none,option.Hash=64", "default"),
            ("chal", "romstad,quiescence.delta_pruning=true,quiescence.delta_margin=77,quiescence.check_plies=3"),
        ] {
            let form = test(&player(dev), &player(base)).unwrap().json;
            for (side, field) in [(dev, "dev_options"), (base, "base_options")] {
                let options = form[field].as_str().unwrap();
                let family = family_with(options);
                assert!(family.knobs() == player(side).knobs().unwrap(), "{side}: {options}");
                assert!(options.starts_with(if side.contains("Hash") {
                    "Threads=1 Hash=64"
                } else {
                    "Threads=1 Hash=16"
                }));
            }
        }
    }

    #[test]
    fn no_limit_is_written_as_the_highest_since_a_spin_takes_only_numbers() {
        let form = test(&player("chessml,quiescence.depth_limit=none"), &player("chessml")).unwrap().json;
        assert!(form["dev_options"].as_str().unwrap().ends_with(" QuiescenceDepth=64"), "{form}");
    }

    #[test]
    fn a_tune_starts_from_the_player_and_stays_within_what_the_family_takes() {
        let player = player("default,pruning.futility_margin=123,quiescence.see=none");
        let form = tune(&player, &[]).unwrap().json;
        let options = form["dev_options"].as_str().unwrap();
        assert!(!options.contains("FutilityMargin"), "{options}");
        let mut family = family_with(options);
        for line in form["spsa_inputs"].as_str().unwrap().split('\n') {
            let [name, "int", start, min, max, _, _] = line.split(", ").collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            for value in [min, max, start] {
                family.set(name, value).unwrap();
            }
        }
        assert!(family.knobs() == player.knobs().unwrap());
    }
}
