//! What users stored with a release opens in every later one. The samples never change.

use serde_json::json;

use super::Desk;

#[test]
fn a_run_of_format_1_opens() {
    let desk = Desk::new();
    desk.write("run/log.jsonl", include_bytes!("../samples/run-1.jsonl"));
    assert_eq!(desk.json("resume run")["pentanomial"], json!([1, 1, 0, 0, 0]));
    assert_eq!(desk.json("report run")["games"], 4);
}

#[test]
fn games_and_a_network_of_format_1_open() {
    let desk = Desk::new();
    desk.write("games", include_bytes!("../samples/games-1.games"));
    desk.write("old.net", include_bytes!("../samples/network-1.net"));
    assert_eq!(desk.json("export games --out bullet")["positions"], 166);
    let loss =
        desk.json("train games --from old.net --epochs 1 --rate 0 --out new.net")["held_out_loss"].as_f64().unwrap();
    assert!((loss - 0.1329).abs() < 1e-4, "{loss}");
}

#[test]
fn a_variant_file_of_the_first_release_opens() {
    let desk = Desk::new();
    desk.write("old.toml", include_bytes!("../samples/variant-1.toml"));
    let explained = desk.json("explain '6k1/5ppp/8/8/8/8/8/R3K3 w - -' old.toml");
    assert_eq!(explained["players"][0]["tree"]["moves"][0]["move"], "Ra8#");
}

#[test]
fn a_study_and_its_results_of_format_1_open() {
    let desk = Desk::new();
    desk.write("old.toml", include_bytes!("../samples/study-1.toml"));
    desk.write("old.results.jsonl", include_bytes!("../samples/study-1.results.jsonl"));
    assert_eq!(desk.json("study old.toml --status")["experiments"][0]["pentanomial"], json!([1, 0, 8, 3, 13]));
}
