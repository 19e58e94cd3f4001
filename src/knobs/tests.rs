use std::fs;

use super::file::{self, KnownVariant, KnownVariants, VariantFile};
use super::*;

struct NoVariants;

impl KnownVariants for NoVariants {
    fn names(&self) -> Vec<String> {
        vec!["default".into()]
    }

    fn take(&self, _: &str) -> Option<KnownVariant> {
        None
    }
}

/// Reads `a.toml`, with `b.toml` beside it.
fn read(a: &str, b: &str) -> Result<VariantFile, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.toml"), a).unwrap();
    fs::write(folder.path().join("b.toml"), b).unwrap();
    file::read(&folder.path().join("a.toml"), &NoVariants)
}

#[test]
fn a_file_overrides_its_parent_whatever_its_line_ends() {
    let parent = "description = 'b'\n[quiescence]\nsee = 'swap'\ndepth_limit = 4";
    let variant_file =
        read("\u{feff}description = 'a'\r\nextends = 'b'\r\n[quiescence]\r\ndepth_limit = 'none'\r\n", parent).unwrap();
    assert_eq!((variant_file.knobs.quiescence.see, variant_file.knobs.quiescence.depth_limit), (See::Swap, None));
    assert_eq!(variant_file.knobs.differences(&Knobs::BASE).count(), 1);
}

#[test]
fn retired_knobs_are_dropped_with_a_line_each_and_all_others_are_kept() {
    let stored = include_str!("../../tests/samples/variant-2.toml");
    let variant_file = read("description = 'a'\nextends = 'b'\n[pruning]\nby_odds = false", stored).unwrap();
    let mut section = "";
    let mut retired_count = 0;
    for line in stored.lines().skip(1) {
        section = line.strip_prefix('[').map_or(section, |rest| rest.trim_end_matches(']'));
        let Some((key, value)) = line.split_once(" = ") else { continue };
        let name = format!("{section}.{key}");
        let is_dropped = variant_file.dropped.iter().any(|line| line.contains(&format!(" dropped {name}: ")));
        let kept = Knob::find(&name).map(|knob| knob.literal(&variant_file.knobs));
        assert_eq!(kept.as_deref(), (!is_dropped).then_some(value), "{name}");
        retired_count += usize::from(is_dropped);
    }
    assert_eq!(variant_file.dropped.len(), retired_count + 1);
    assert!(variant_file.dropped[retired_count].ends_with("a.toml:4: dropped pruning.by_odds: move odds were removed"));
}

#[test]
fn asking_for_a_retired_knob_says_why_it_went() {
    assert_eq!(
        Knob::named("ordering.odds").err().unwrap(),
        "ordering.odds is no longer a knob: move odds were removed"
    );
    assert_eq!(retired("ordering.odd"), None);
}

#[test]
fn a_mistake_is_one_line_with_its_place_cause_and_choices() {
    for (text, expected) in [
        (
            "[quiescence]\ncheck_plys = 1",
            "a.toml:3: unknown knob \"quiescence.check_plys\"; the nearest is quiescence.check_plies",
        ),
        (
            "[quiescence]\ncheck_plies = '1'",
            "a.toml:3: quiescence.check_plies has the wrong type (string); it takes 0 to 4",
        ),
        ("[quiescence]\ncheck_plies = 5", "a.toml:3: quiescence.check_plies cannot be \"5\"; it takes 0 to 4"),
        (
            "[quiescence]\nsee = 'best'",
            "a.toml:3: quiescence.see cannot be \"best\"; it takes \"none\", \"attack-table\"",
        ),
        (
            "[quiescence]\ntable = true",
            "a.toml:3: contradictory knobs: quiescence.table has no effect without table.enabled",
        ),
        ("[quiescence]\ndepth_limit = 1\ncheck_plies = 2", "a.toml:4: contradictory knobs"),
        ("see = 'swap'", "a.toml:2: unknown key \"see\" (it belongs under [quiescence])"),
        ("extends = 'c'", "a.toml:2: extends \"c\", which does not exist; the variants are default"),
        ("extends = 'b'", "b.toml:2: extends is circular (a -> b -> a)"),
        ("[quiescence", "a.toml:2: "),
    ] {
        let error = read(&format!("description = 'a'\n{text}"), "description = 'b'\nextends = 'a'").unwrap_err();
        assert!(error.contains(expected) && !error.contains('\n'), "{error}");
    }
}

#[test]
fn every_knob_reads_its_own_text_and_needs_only_knobs_that_exist() {
    for knob in KNOBS {
        assert_eq!(knob.parse(&knob.value(&Knobs::BASE)), Ok((knob.get)(&Knobs::BASE)));
        for need in knob.rules.needs {
            let (name, value) = need.split_once('=').map_or((*need, None), |(name, value)| (name, Some(value)));
            let other = Knob::named(name).unwrap();
            assert!(value.is_none_or(|value| other.parse(value).is_ok()), "{need}");
        }
    }
}

#[test]
fn a_knob_is_suggested_only_when_it_is_close() {
    let suggested =
        |name| Knob::named(name).err().unwrap().split_once("the nearest is ").map(|(_, meant)| meant.to_string());
    for name in ["quiesence.check_ply", "quiescence.check", "check_plys", "pruning.check_plies"] {
        assert_eq!(suggested(name).as_deref(), Some("quiescence.check_plies"), "{name}");
    }
    for name in ["option.Hash", "quiescence.foo", "nodes", "a.b", ""] {
        assert_eq!(suggested(name), None, "{name}");
    }
}
