//! What users stored with a release opens in every later one. The samples never change.

use serde_json::json;

use super::{Desk, unzipped};

#[test]
fn a_run_of_format_1_opens() {
    let desk = Desk::new();
    desk.write("run/log.jsonl", include_bytes!("../samples/run-1.jsonl"));
    assert_eq!(desk.json("resume run")["pentanomial"], json!([1, 1, 0, 0, 0]));
    assert_eq!(desk.json("report run")["games"], 4);
}

#[test]
fn runs_of_format_2_open_and_go_on_from_halfway() {
    let desk = Desk::new();
    let resumed = |run: &str, sample| {
        desk.write(&format!("{run}/log.jsonl"), unzipped(sample));
        let whole = desk.json(&format!("report {run}"));
        desk.cut_log(run, 0.5);
        let resumed = desk.json(&format!("resume {run}"));
        assert_eq!(resumed["pairings"], whole["pairings"], "{run}");
        resumed
    };
    let screen = resumed("screen", include_bytes!("../samples/run-2-screen.jsonl.gz"));
    assert_eq!(screen["changes"][0]["pentanomial"], json!([0, 0, 3, 3, 6]));
    let tune = resumed("tune", include_bytes!("../samples/run-2-tune.jsonl.gz"));
    assert_eq!([&tune["games"], &tune["parameters"][0]["value"]], [16, 70]);
    let timed = resumed("timed", include_bytes!("../samples/run-2-virtual-clock.jsonl.gz"));
    assert_eq!(timed["pentanomial"], json!([1, 0, 0, 0, 1]));
    assert_eq!(timed["speeds"][1]["nps"], 900_000);
}

#[test]
fn a_checkpoint_of_format_2_and_a_learning_state_of_format_1_open() {
    let desk = Desk::new();
    desk.write("games", include_bytes!("../samples/games-1.games"));
    desk.write("start.net", include_bytes!("../samples/network-1.net"));
    desk.write("new.net.checkpoint", unzipped(include_bytes!("../samples/checkpoint-2.gz")));
    desk.refuses("train games --from start.net --epochs 201 --out new.net", "epochs was 200");
    let resumed = desk.json("train games --from start.net --epochs 200 --motif-rate 0 --out new.net");
    let loss = resumed["held_out_loss"].as_f64().unwrap();
    assert!((loss - 0.1321).abs() < 1e-4, "{loss}");

    desk.write("learn/state.json", include_bytes!("../samples/learn-1.state.json"));
    assert_eq!(desk.json("learn --status")["rounds"][0]["pentanomial"], json!([0, 0, 0, 1, 0]));
}

#[test]
fn games_and_a_network_of_format_1_open() {
    let desk = Desk::new();
    desk.write("games", include_bytes!("../samples/games-1.games"));
    desk.write("old.net", include_bytes!("../samples/network-1.net"));
    assert_eq!(desk.json("export games --out bullet")["positions"], 166);
    let loss = desk.json("train games --from old.net --epochs 1 --rate 0 --result-weight 0.2 --lambda 0 --out new.net")
        ["held_out_loss"]
        .as_f64()
        .unwrap();
    assert!((loss - 0.1329).abs() < 1e-4, "{loss}");
}

#[test]
fn a_network_of_format_2_and_a_checkpoint_of_format_3_open() {
    let desk = Desk::new();
    desk.write("games", include_bytes!("../samples/games-1.games"));
    desk.write("start.net", unzipped(include_bytes!("../samples/network-2.net.gz")));
    let loss = |line| desk.json(line)["held_out_loss"].as_f64().unwrap();
    let as_stored =
        loss("train games --from start.net --epochs 1 --rate 0 --result-weight 0.2 --lambda 0 --out same.net");
    assert!((as_stored - 0.133325).abs() < 1e-5, "{as_stored}");

    desk.write("new.net.checkpoint", unzipped(include_bytes!("../samples/checkpoint-3.gz")));
    desk.refuses("train games --from start.net --epochs 200 --motif-rate 0 --out new.net", "motif_rate was 2");
    desk.refuses("train games --from start.net --epochs 200 --lambda 0.5 --out new.net", "lambda was 0.0");
    let resumed = loss("train games --from start.net --epochs 200 --out new.net");
    assert!((resumed - 0.1345).abs() < 1e-4, "{resumed}");
}

#[test]
fn a_variant_file_of_the_first_release_opens() {
    let desk = Desk::new();
    desk.write("old.toml", include_bytes!("../samples/variant-1.toml"));
    let explained = desk.json("explain '6k1/5ppp/8/8/8/8/8/R3K3 w - -' old.toml");
    assert_eq!(explained["players"][0]["tree"]["moves"][0]["move"], "Ra8#");
}

#[test]
fn a_variant_file_with_retired_knobs_plays_and_says_what_it_dropped() {
    let desk = Desk::new();
    desk.write("old.toml", include_bytes!("../samples/variant-2.toml"));
    let output = desk.run("match old.toml chal --nodes 50 --games 2");
    let warnings = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && warnings.contains("dropped ordering.odds_nodes: move odds"), "{warnings}");
}

#[test]
fn a_study_and_its_results_of_formats_1_and_2_open() {
    let desk = Desk::new();
    desk.write("old.toml", include_bytes!("../samples/study-1.toml"));
    for results in [include_str!("../samples/study-1.results.jsonl"), include_str!("../samples/study-2.results.jsonl")]
    {
        desk.write("old.results.jsonl", results);
        assert_eq!(desk.json("study old.toml --status")["experiments"][0]["pentanomial"], json!([1, 0, 8, 3, 13]));
    }
}

/// These ended their games by figures that are no longer shown.
#[test]
fn runs_of_format_2_that_stopped_at_a_precision_open_whole() {
    let desk = Desk::new();
    desk.write("run/log.jsonl", unzipped(include_bytes!("../samples/run-2-compare.jsonl.gz")));
    let compared = desk.json("resume run");
    assert!(compared["complete"] == true && compared["total_games"] == 430, "{compared}");
    assert!(compared["variants"][1]["nodes_to_depth"].is_u64(), "{compared}");
    assert!(compared["variants"][1]["speed_ratio_error"].as_f64() > Some(0.015), "{compared}");
}

#[test]
fn a_run_and_a_study_that_name_move_odds_open_and_say_what_is_dropped() {
    let desk = Desk::new();
    desk.write("run/log.jsonl", unzipped(include_bytes!("../samples/run-2-odds.jsonl.gz")));
    let whole = desk.json("report run");
    desk.cut_log("run", 0.5);
    assert!(desk.warnings("resume run").contains("dropped pruning.by_odds: move odds were removed"));
    assert_eq!(desk.json("report run")["pairings"], whole["pairings"]);

    let study = include_str!("../samples/study-1.toml").replace("with = \"", "with = \"ordering.odds=false,");
    desk.write("old.toml", study);
    assert!(desk.warnings("study old.toml --status").contains("dropped ordering.odds"));
    desk.json("study old.toml --status");
    desk.refuses("match chal,ordering.odds=false chal", "move odds were removed");
}

#[test]
fn a_run_and_study_results_of_format_3_open() {
    let desk = Desk::new();
    desk.write("run/log.jsonl", unzipped(include_bytes!("../samples/run-3-screen.jsonl.gz")));
    let screened = desk.json("resume run");
    assert_eq!(
        [&screened["leaders"]["pentanomial"], &screened["charged_speeds"]],
        [&json!([0, 0, 1, 3, 1]), &json!("4779995,4779995/4093390@9,4779995,4779995")]
    );

    desk.write("old.toml", include_bytes!("../samples/study-1.toml"));
    desk.write("old.results.jsonl", include_bytes!("../samples/study-3.results.jsonl"));
    assert_eq!(desk.json("study old.toml --status")["experiments"][0]["pentanomial"], json!([1, 0, 8, 3, 13]));
}

#[test]
fn a_run_of_format_2_in_which_a_shared_change_played_alike_opens_whole() {
    let desk = Desk::new();
    desk.write("run/log.jsonl", unzipped(include_bytes!("../samples/run-2-ablate.jsonl.gz")));
    let ablated = desk.json("resume run");
    assert!(ablated["complete"] == true && ablated["total_games"] == 252, "{ablated}");
    assert!(ablated["techniques"][1]["identical"] == true && ablated["techniques"][1]["games"] == 76, "{ablated}");
}
