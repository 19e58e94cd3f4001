use std::collections::BTreeSet;
use std::path::Path;

use super::*;
use crate::chess::Game;
use crate::engine::bench;
use crate::search::Limits;

pub fn assert_twin_agrees(variant: Variant) {
    let (mut stamped, mut twin) = (variant.engine(), EngineSpec::of(&variant).twin().unwrap());
    for position in bench::positions().into_iter().step_by(3) {
        let limits = Limits { soft_nodes: Some(15_000), ..Limits::nodes(100_000) };
        let [ours, theirs] =
            [&mut stamped, &mut twin].map(|engine| engine.think(&Game::new(position.clone()), &limits));
        assert_eq!(
            (ours.nodes, ours.quiescence_nodes, ours.lines),
            (theirs.nodes, theirs.quiescence_nodes, theirs.lines)
        );
    }
}

/// `default` moves as it improves. The others move only with a fix or a change to shared machinery.
#[test]
fn bench_counts_are_pinned() {
    let counts = ["default", "chessml", "chal", "romstad"]
        .map(|name| bench::run(&mut Variant::named(name).unwrap().engine(), &bench::limits(None)).nodes);
    assert_eq!(counts, [1_766_563, 2_020_786, 2_257_372, 2_210_924]);
}

#[test]
fn every_variant_feature_has_its_file_and_its_binary() {
    let manifest = include_str!("../../Cargo.toml");
    let features = manifest
        .lines()
        .filter_map(|line| line.strip_suffix(" = []"))
        .filter(|&name| name != "custom" && name != "family");
    let features: BTreeSet<_> = features.collect();
    assert!(features.contains("chessml"));
    for name in features {
        assert!(Variant::named(name).is_some(), "variants/{name}.toml");
        let entry =
            format!("name = \"standpat-{name}\"\npath = \"src/bin/{name}.rs\"\nrequired-features = [\"{name}\"]");
        assert!(manifest.replace('\r', "").contains(&entry), "{entry}");
        let source =
            std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("src/bin/{name}.rs"))).unwrap();
        assert!(source.contains(&format!("(VARIANT_{})", name.to_uppercase().replace('-', "_"))), "{source}");
    }
}

#[test]
fn a_neighbour_differs_from_default_only_in_the_value_that_names_it() {
    let axes = [("checks", "check_plies"), ("delta", "delta_pruning"), ("see", "see"), ("depth", "depth_limit")];
    let neighbours =
        ["checks-0", "checks-1", "checks-2", "delta-on", "delta-off", "depth-0", "depth-2", "depth-4", "depth-8"];
    let more = ["depth-none", "see-none", "see-attack-table", "see-swap", "see-pin-aware", "see-adaptive"];
    for name in neighbours.into_iter().chain(more) {
        let ((axis, value), variant) = (name.split_once('-').unwrap(), Variant::named(name).unwrap());
        let key = axes.iter().find(|(prefix, _)| *prefix == axis).unwrap().1;
        let knob = crate::knobs::Knob::named(&format!("quiescence.{key}")).unwrap();
        let value = match value {
            "on" => "true",
            "off" => "false",
            value => value,
        };
        assert_eq!(knob.value(variant.knobs), value);
        assert!(variant.knobs.differences(Variant::DEFAULT.knobs).all(|other| other.name == knob.name), "{name}");
    }
}

#[test]
fn node_limits_are_exact_and_clearing_repeats_a_search() {
    let (mut engine, game) = (Variant::DEFAULT.engine(), Game::new(crate::Position::start()));
    let first = engine.think(&game, &Limits::nodes(12_345));
    engine.clear();
    assert_eq!((first.nodes, first.lines), (12_345, engine.think(&game, &Limits::nodes(12_345)).lines));
}
