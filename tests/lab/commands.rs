use serde_json::{Value, json};

use super::Desk;

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn a_wrong_name_is_refused_with_the_nearest() {
    let desk = Desk::new();
    desk.refuses("match chesml chal", "the nearest variant is chessml");
    desk.refuses("match chal,quiescence.check_plys=1 chal", "the nearest is quiescence.check_plies");
    desk.refuses("match chal,option.Hsh=1 chal", "the nearest is Hash");
    desk.refuses("match chal,name= chal", "needs a name");
    desk.refuses("match chal chal --nodes 5,10", "one number here");
    desk.refuses("sweep quiescence.check_plies=0,9", "it takes 0 to 4");
    assert!(!desk.path("runs").exists());
}

#[test]
fn list_shows_how_a_variant_differs_from_its_parent() {
    let listed = Desk::new().json("list");
    let variant = listed["variants"].as_array().unwrap().iter().find(|variant| variant["name"] == "see-none").unwrap();
    assert_eq!(variant["changes"], json!({"quiescence.see": "none"}));
    assert_eq!(variant["knobs"]["quiescence"]["see"], "none");
}

#[test]
fn stats_gives_null_for_what_is_undefined() {
    let figures = Desk::new().json("stats --pentanomial 0,0,0,0,9 --sprt -1.75,0.25");
    assert!(figures["elo"].is_null() && figures["llr"].as_f64() > Some(0.0), "{figures}");
}

#[test]
fn compare_gives_three_figures_and_plays_twin_against_twin() {
    let desk = Desk::new();
    let compared = desk
        .json("compare chal,quiescence.depth_limit=0 --baseline chal --games 4 --nodes 200 --tree-depth 3 --out run");
    let row = &compared["variants"][1];
    assert!(
        row["equal_nodes"]["games"] == 4 && row["equal_time"]["games"] == 4 && row["speed_ratio"].is_f64(),
        "{row}"
    );
    assert!(row["quiescence_share"].as_f64() < compared["variants"][0]["quiescence_share"].as_f64());
    assert_eq!(column(&compared["players"], "twin"), json!([true, true]));
    desk.json("report run");
    assert!(desk.read("run/report.html").contains("Speed, as a ratio to chal"));
}

#[test]
fn ablate_ranks_techniques_and_names_those_that_cannot_matter() {
    let only = "quiescence.depth_limit,stalemate.deep_entries,reductions.cut_nodes,time.management";
    let ablated = Desk::new().json(&format!("ablate chal,quiescence.depth_limit=0 --only {only} --depth 1 --games 40"));
    let techniques = &ablated["techniques"];
    assert_eq!(column(techniques, "technique"), json!(["stalemate.deep_entries=true", "quiescence.depth_limit=0"]));
    assert_eq!(column(techniques, "finding"), json!(["every game identical", "weaker"]));
    assert_eq!(column(&ablated["unplayed"], "label"), json!(["reductions.cut_nodes=true", "time.management=true"]));
}

#[test]
fn sweep_plays_only_the_points_that_differ_from_the_base() {
    let desk = Desk::new();
    let idle = desk.json("sweep quiescence.delta_margin=100,300 --base chessml");
    assert!(idle["unplayed"][0]["reason"].as_str().unwrap().contains("without quiescence.delta_pruning"));
    let swept = desk
        .json("sweep quiescence.see=none,swap quiescence.check_plies=0,1 --base chal --nodes 200 --games 20 --out run");
    assert_eq!(swept["points"].as_array().unwrap().len(), 3);
    assert!(swept["interaction"]["interacts"].is_boolean(), "{swept}");
    desk.json("report run");
    assert!(desk.read("run/report.html").contains("Elo against chal"));
}

#[test]
fn a_tournament_puts_the_weakest_last() {
    let played =
        Desk::new().json("tournament chal,quiescence.depth_limit=0,name=blind chal chessml --depth 1 --games 20");
    assert_eq!(column(&played["ratings"], "games"), json!([40, 40, 40]));
    assert_eq!(played["ratings"][2]["name"], "blind");
}

#[test]
fn suite_counts_solutions_and_marks_where_players_differ() {
    let desk = Desk::new();
    let lines = [
        "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;",
        "4k3/8/2p5/3p4/8/8/8/3QK3 w - - am Qxd5;",
        "6k1/5ppp/8/8/8/8/8/R3K3 w - - dm 1;",
        "6k1/5ppp/8/8/8/8/8/1N2K3 w - - dm 1;",
    ];
    desk.write("suite.epd", lines.join("\n"));
    let solved = desk.json("suite suite.epd chal chal,quiescence.depth_limit=0 --depth 1");
    assert_eq!(
        (column(&solved["players"], "solved"), column(&solved["players"], "total")),
        (json!([3, 2]), json!([4, 4]))
    );
    assert_eq!(column(&solved["positions"], "differs"), json!([false, true, false, false]));
    desk.write("suite.epd", format!("{}\n{}", lines[0], lines[0].replace("Ra8", "Rb8")));
    desk.refuses("suite suite.epd", "suite.epd:2: bm:");
}

#[test]
fn audit_finds_that_pruning_saves_nodes_and_checks_cost_them() {
    let audited = Desk::new().json("audit chessml --positions 12");
    assert_eq!(column(&audited["rules"], "on"), json!([true, false, true, true]));
    let (see, checks) = (&audited["rules"][0], &audited["rules"][3]);
    assert!(see["fires"].as_u64() > Some(0) && see["nodes_saved"].as_i64() > Some(0), "{see}");
    assert!(checks["nodes_saved"].as_i64() < Some(0) && checks["examples"][0]["fen"].is_string(), "{checks}");
}

#[test]
fn explain_says_why_a_move_was_searched_or_skipped() {
    let explained = Desk::new().json("explain '4k3/8/2p5/3p4/8/8/8/3QK3 w - -' chessml chal");
    let [skipped, searched] = [0, 1].map(|player| &explained["players"][player]["tree"]["moves"][0]);
    assert_eq!(*skipped, json!({"move": "Qxd5", "reason": "it loses material by SEE", "node": null}));
    assert_eq!(searched["node"]["moves"][0]["move"], "cxd5");
}

#[test]
fn self_play_resumes_and_feeds_the_fitter_and_the_trainer() {
    let desk = Desk::new();
    for arguments in ["--games 12 --out whole --jobs 1", "--games 5 --out resumed", "--games 12 --out resumed"] {
        desk.json(&format!("datagen chal --nodes 50 --seed 1 {arguments}"));
    }
    assert!(std::fs::read(desk.path("whole")).unwrap() == std::fs::read(desk.path("resumed")).unwrap());
    let positions = desk.json("export whole --out bullet")["positions"].as_u64().unwrap();
    assert_eq!(desk.path("bullet").metadata().unwrap().len(), 32 * positions);
    desk.json("fit whole --epochs 1 --out weights.rs");
    assert!(desk.read("weights.rs").contains("pub const WEIGHTS"));
    desk.json("train whole --epochs 1 --width 32 --out new.net");
    assert_eq!(desk.json("match default,evaluation.network=new.net default --nodes 50 --games 2")["games"], 2);
}

#[test]
fn tune_writes_a_variant_file_that_depends_on_the_seed_alone() {
    let desk = Desk::new();
    for jobs in [1, 3] {
        desk.json(&format!("tune chal --only pruning --nodes 100 --games 70 --jobs {jobs} --out {jobs}.toml"));
    }
    let tuned = desk.read("1.toml");
    assert!(
        tuned == desk.read("3.toml") && tuned.contains("reverse_futility_margin") && !tuned.contains("razoring"),
        "{tuned}"
    );
    desk.json("explain '4k3/8/8/8/8/8/8/3QK3 w - -' 1.toml");
    desk.refuses("tune chal --out 1.toml", "exists already");
    desk.refuses("tune chal --out runs", "--folder the run's folder");
}

#[test]
fn screen_tells_a_harmful_change_from_a_slight_one_in_the_same_games() {
    let desk = Desk::new();
    let line =
        "screen quiescence.depth_limit=0 search.aspiration_window=51 --base chal,option.Hash=1 --nodes 200 --games 200";
    let json = desk.json(&format!("{line} --jobs 1 --out one"));
    let [slight, harmful] = [0, 1].map(|rank| &json["changes"][rank]);
    assert!(
        harmful["change"] == "quiescence.depth_limit=0" && harmful["corrected_p"].as_f64().unwrap() < 0.001,
        "{json}"
    );
    assert!(slight["corrected_p"].as_f64().unwrap() > 0.01, "{json}");
    assert_eq!(json["changes"], desk.json(&format!("{line} --jobs 3"))["changes"]);
    desk.refuses("screen pruning.futility=true", "already has");
    desk.refuses("screen pruning.futility_base=1 pruning.futility_base=2", "twice");
    desk.refuses("screen pruning.futility_base=1 --base chal", "no effect");
}
