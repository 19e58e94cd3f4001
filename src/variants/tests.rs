use std::collections::BTreeSet;
use std::path::Path;

use super::*;
use crate::chess::Game;
use crate::engine::bench;
use crate::eval::{Evaluator, Tapered};
use crate::knobs::{Knob, See};
use crate::search::Limits;

pub fn assert_twin_agrees(variant: Variant) {
    let mut stamped = variant.engine();
    let mut twin = EngineSpec::of(&variant).twin().unwrap();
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
    assert_eq!(counts, [1_552_045, 2_020_786, 2_257_372, 2_210_924]);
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
    let mut engine = Variant::DEFAULT.engine();
    let game = Game::new(crate::Position::start());
    let first = engine.think(&game, &Limits::nodes(12_345));
    engine.clear();
    assert_eq!((first.nodes, first.lines), (12_345, engine.think(&game, &Limits::nodes(12_345)).lines));
}

/// Only a config's knobs are looked at, so that no further search is compiled.
#[test]
fn a_configs_constants_override_its_base_and_default_to_it() {
    struct Changed;

    impl Config for Changed {
        const NAME: &'static str = "changed";
        const BASE: Base = Base::variant("chal").with("pruning.razoring", "true").with("null_move.depth", "4");
        const CHECK_PLIES: u8 = 2;
        const DELTA_MARGIN: Option<i32> = None;
        const DEPTH_LIMIT: Option<u8> = Some(6);
        type Evaluator = Tapered;
    }

    let knobs = config::Stamped::<Changed>::KNOBS;
    let chal = Base::variant("chal").knobs;
    let changes = knobs.differences(&chal).map(|knob| (knob.name, knob.value(&knobs)));
    let changes: Vec<_> = changes.map(|(name, value)| format!("{name}={value}")).collect();
    let expected = "quiescence.check_plies=2 quiescence.delta_pruning=false quiescence.depth_limit=6 \
        pruning.razoring=true null_move.depth=4";
    assert_eq!(changes.join(" "), expected);
}

/// What fails the build in a constant panics at run time, with the same sentence.
#[test]
fn a_bad_value_is_refused_with_what_is_allowed() {
    fn refusal<T>(attempt: fn() -> T) -> String {
        *std::panic::catch_unwind(attempt).err().expect("a refusal").downcast().unwrap()
    }
    macro_rules! config {
        ($($item:item)*) => {{
            struct Bad;

            impl Config for Bad {
                const NAME: &'static str = "bad";
                type Evaluator = Tapered;
                $($item)*
            }

            config::knobs_of::<Bad>
        }};
    }
    for (refusal, expected) in [
        (
            refusal(config!(
                const CHECK_PLIES: u8 = 7;
            )),
            "Config::CHECK_PLIES cannot be 7; it takes 0 to 4",
        ),
        (
            refusal(config!(
                const DELTA_MARGIN: Option<i32> = Some(-15);
            )),
            "DELTA_MARGIN cannot be -15; it takes 0 to 2000",
        ),
        (
            refusal(config!(
                const DEPTH_LIMIT: Option<u8> = Some(65);
            )),
            "DEPTH_LIMIT cannot be 65; it takes 0 to 64",
        ),
        (
            refusal(config!(
                const CHECK_PLIES: u8 = 2;
                const DEPTH_LIMIT: Option<u8> = Some(1);
            )),
            "use 0 to 1, or raise",
        ),
        (refusal(|| config::check_name("a,b")), "Config::NAME cannot be \"a,b\"; use letters"),
        (refusal(|| Base::variant("chall")), "there is no variant \"chall\"; there are default chal"),
        (refusal(|| Base::DEFAULT.with("razoring", "true")), "unknown knob \"razoring\""),
        (refusal(|| Base::DEFAULT.with("search.driver", "x")), "cannot be \"x\"; it takes pvs or mtdf"),
        (refusal(|| Base::ALL_OFF.with("table.cutoffs", "true")), "has no effect without table.enabled"),
    ] {
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn a_config_with_its_own_evaluator_has_a_twin() {
    #[derive(Clone, Default)]
    struct PieceCount;

    impl Evaluator for PieceCount {
        fn evaluate(&mut self, position: &crate::Position) -> i32 {
            100 * (position.colored(position.side()).count() - position.colored(!position.side()).count())
        }
    }

    struct Own;

    impl Config for Own {
        const NAME: &'static str = "own";
        const SEE: See = See::PinAware;
        type Evaluator = PieceCount;
    }

    let variant = *Family::shipped().with::<Own>().variants().last().unwrap();
    assert_eq!(Knob::named("evaluation.evaluator").unwrap().value(variant.knobs), "own");
    assert_twin_agrees(variant);
    let game = Game::new(crate::Position::from_fen("4k3/8/8/8/8/8/8/Q3K3 w - -", crate::Rules::Standard).unwrap());
    assert_eq!(EngineSpec::of(&variant).twin().unwrap().evaluate(&game).centipawns(), 100);
}
