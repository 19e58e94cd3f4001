//! A verdict rests on games that support it, and agrees with the interval beside it.

#[cfg(unix)]
use serde_json::{Value, json};

use super::Desk;
#[cfg(unix)]
use super::outside::wrap_engine;

const BASE: &str = "chal,option.Hash=1";

#[test]
fn an_interval_leaves_out_zero_only_beside_a_verdict() {
    let variants = [0, 1, 2, 3, 4].map(|plies| format!("{BASE},quiescence.depth_limit={plies}")).join(" ");
    let line = format!("compare {variants} --baseline {BASE} --nodes 60 --games 60 --speeds 1000 --tree-depth 1");
    let compared = Desk::new().json(&line);
    let mut verdicts = 0;
    for (place, variant) in compared["variants"].as_array().unwrap()[1..].iter().enumerate() {
        let [elo, error] = ["elo", "elo_error"].map(|field| variant["equal_time"][field].as_f64());
        let (Some(elo), Some(error)) = (elo, error) else { continue };
        let is_decided = variant["verdict"] == "costs" || variant["verdict"] == "pays";
        assert_eq!(elo.abs() > error, is_decided, "{variant}");
        assert!(compared["pairings"][2 * place + 1]["elo_error"].as_f64() < Some(error), "{compared}");
        verdicts += u32::from(is_decided);
    }
    assert!(verdicts > 0, "{compared}");
}

#[test]
fn ablate_plays_until_its_figure_can_decide_something() {
    let ablated = Desk::new().json(&format!("ablate {BASE} --only quiescence.see --nodes 30 --max-moves 40"));
    let [elo, error] = ["elo", "elo_error"].map(|field| ablated["techniques"][0][field].as_f64().unwrap());
    assert!(error <= 15.0 || error <= 0.2 * elo.abs(), "{ablated}");
}

#[test]
fn a_screen_ends_with_its_leaders_on_openings_of_their_own_even_after_a_merge() {
    let desk = Desk::new();
    let changes = "quiescence.depth_limit=none search.aspiration_window=51";
    let line = format!("screen {changes} --base {BASE},quiescence.depth_limit=0 --nodes 100 --games 80");
    let screened = desk.json(&format!("{line} --out whole"));
    assert!(
        screened["verdict"] == "stronger, before its cost in time" && screened["leaders"]["games"] == 40,
        "{screened}"
    );
    assert_eq!(screened["leaders"]["changes"][0], "quiescence.depth_limit=none");
    let pgn = desk.read("whole/games.pgn");
    let openings: std::collections::BTreeSet<&str> = pgn.lines().filter(|line| line.starts_with("[FEN")).collect();
    assert_eq!(openings.len(), 60);

    for shard in 1..=2 {
        desk.json(&format!("{line} --shard {shard}/2 --out shard{shard}"));
    }
    assert!(desk.json("merge shard1 shard2 --out merged")["verdict"].is_null());
    assert_eq!(desk.json("resume merged")["leaders"], screened["leaders"]);
}

#[cfg(unix)]
#[test]
fn an_opponent_that_forfeits_leaves_the_other_pairings_as_they_would_be_without_it() {
    let desk = Desk::new();
    wrap_engine(&desk, "go*moves*) exit 1;;");
    let rating = |played: &Value, name: &str| {
        let rating = played["ratings"].as_array().unwrap().iter().find(|rating| rating["name"] == name).unwrap();
        json!([rating["elo"], rating["elo_error"], rating["games"]])
    };
    for (form, games) in [("--gauntlet", 4), ("--gauntlet", 30), ("", 30)] {
        let flags = format!("{form} --nodes 50 --games {games}");
        let clean = desk.json(&format!("tournament chal chessml {flags}"));
        let played = desk.json(&format!("tournament chal cmd=./engine chessml {flags} --out run{form}{games}"));
        assert_eq!(rating(&played, "chessml"), rating(&clean, "chessml"));
        assert_eq!(rating(&played, "chal"), json!([0.0, 0.0, games]));
        assert_eq!(rating(&played, "engine"), json!([null, null, 0]));
        assert!(played["pairings"][0]["void"] == true && played["pairings"][0]["games"].as_u64() <= Some(10));
        assert!(played["cautions"].to_string().contains("void: engine forfeited"), "{played}");
        assert_eq!(desk.json(&format!("resume run{form}{games}"))["ratings"], played["ratings"]);
    }
}

#[cfg(unix)]
#[test]
fn a_change_that_crashes_leaves_a_screen_and_is_named() {
    let desk = Desk::new();
    let remember = "*'Hash value 2 '*) is_broken=yes;; *'Hash value'*) is_broken=; echo \"$line\";;";
    wrap_engine(&desk, &format!("{remember} go*moves*) if [ -n \"$is_broken\" ]; then exit 1; fi; echo \"$line\";;"));
    let changes = "option.Hash=2 option.UCI_ShowWDL=true option.Ponder=true";
    let line =
        format!("screen {changes} --base cmd=./engine,option.Hash=1 --nodes 20 --games 100 --max-moves 2 --out run");
    let screened = desk.json(&line);
    let [first, second, last] = [0, 1, 2].map(|rank| &screened["changes"][rank]);
    assert!(last["change"] == "option.Hash=2" && last["void"] == true, "{screened}");
    for clean in [first, second] {
        assert!(clean["games"] == 50 && clean["forfeits"] == json!({"first": {}, "second": {}}), "{clean}");
    }
    assert!(screened["cautions"].to_string().contains("option.Hash=2 forfeited"), "{screened}");
    assert_eq!(desk.json("resume run")["changes"], screened["changes"]);
}
