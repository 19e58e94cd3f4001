//! Queues, extensions, deadlines, and the pages about runs.

use serde_json::Value;

use super::Desk;

const MATCH: &str = "match chessml chal --nodes 100";
const CHANGES: &str = "quiescence.depth_limit=0 quiescence.check_plies=1 --base chal --nodes 50";
const GAINING_SCREEN: &str =
    "screen quiescence.depth_limit=8 quiescence.check_plies=1 --base chal,quiescence.depth_limit=0 --nodes 50";

fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[field]).collect()
}

#[test]
fn a_queue_is_played_in_order_and_goes_on_past_a_failure() {
    let desk = Desk::new();
    desk.write("mine.toml", "description = 'mine'\nextends = 'chal'");
    desk.json(&format!("{MATCH} --games 2 --queue --out runs/z"));
    desk.json("match mine.toml chal --nodes 100 --games 2 --queue --out runs/m");
    desk.json("tune chal --only pruning --nodes 30 --games 8 --queue --note <i>third --folder runs/a#");
    assert_eq!(column(&desk.json("runs")["runs"], "state"), ["queued"; 3]);
    desk.write("mine.toml", "description = 'mine'\nextends = 'chessml'");
    desk.write("runs/torn/log.jsonl", "{");

    let (played, code) = desk.json_and_code("resume runs");
    let names = column(&played["runs"], "folder").into_iter().map(|folder| &folder.as_str().unwrap()["runs/".len()..]);
    assert_eq!(names.collect::<Vec<_>>(), ["z", "m", "a#", "torn"]);
    assert_eq!(column(&played["runs"], "state"), ["finished", "queued", "finished", "unreadable"]);
    assert!(code == 2 && played["runs"][1]["error"].as_str().unwrap().contains("has changed"), "{played}");
    assert_eq!(desk.read("runs/.gitignore"), "*\n");

    desk.json("report runs");
    let index = desk.read("runs/index.html");
    assert!(index.contains("href=\"a%23/report.html\"") && index.contains("&lt;i&gt;third"), "{index}");
    assert!(desk.read("runs/a#/report.html").contains("&lt;i&gt;third"));
    desk.json("report runs");
    desk.write("runs/index.html", "mine");
    desk.refuses("report runs", "is not the lab's");
    assert_eq!(desk.read("runs/index.html"), "mine");
}

#[test]
fn an_extended_match_has_the_games_of_a_longer_one_and_wider_intervals() {
    let desk = Desk::new();
    let whole = desk.json(&format!("{MATCH} --games 60 --out whole"));
    desk.json(&format!("{MATCH} --games 20 --out run"));
    desk.refuses("resume run --games 10", "has 20 games already");
    desk.json("resume run --games 60");
    desk.cut_log("run", 0.7);
    // The same command again goes on with that extension, and is no further look.
    let extended = desk.json("resume run --games 60");
    assert_eq!(desk.games("run"), desk.games("whole"));
    let widening = extended["elo_error"].as_f64().unwrap() / whole["elo_error"].as_f64().unwrap();
    assert!(extended["extensions"] == 1 && (widening - 1.5425).abs() < 1e-3, "{extended}");
    desk.json("report run");
    assert!(desk.read("run/report.md").contains("--nodes 100 --games 60"));
}

#[test]
fn an_unfinished_run_has_wider_intervals_and_its_end_has_the_usual_ones() {
    let desk = Desk::new();
    let whole = desk.json(&format!("{MATCH} --games 80 --out run"));
    desk.cut_log("run", 0.7);
    let early = desk.json("report run");
    let of_that_length = desk.json(&format!("{MATCH} --games {}", early["games"]));
    let widening = early["elo_error"].as_f64().unwrap() / of_that_length["elo_error"].as_f64().unwrap();
    assert!((widening - 1.985).abs() < 1e-3, "{widening}");
    assert_eq!(desk.json("resume run")["elo_error"], whole["elo_error"]);
}

#[test]
fn a_screen_says_when_its_budget_left_the_leaders_no_time() {
    let desk = Desk::new();
    desk.json(&format!("{GAINING_SCREEN} --precision 150 --budget 1h --out run"));
    let log = desk.read("run/log.jsonl");
    let screening: String =
        log.split_inclusive('\n').take_while(|line| !line.contains("\"pairing\":2,\"opening")).collect();
    desk.write("run/log.jsonl", screening + "{\"spent\":3600.0}\n");
    let said = String::from_utf8(desk.run("resume run").stdout).unwrap();
    assert!(said.contains("the budget ended before the leaders had played"), "{said}");
}

#[test]
fn a_screen_whose_first_step_ends_within_a_round_finishes_it_and_plays_its_leaders() {
    let desk = Desk::new();
    desk.json(&format!("{GAINING_SCREEN} --design apart --precision 150 --budget 1h --out run"));
    let log = desk.read("run/log.jsonl");
    let plan_and_pairs: String =
        log.split_inclusive('\n').filter(|line| !line.contains("\"spent\"")).take(1 + 41).collect();
    desk.write("run/log.jsonl", plan_and_pairs + "{\"spent\":3000.0}\n");
    let resumed = desk.json("resume run");
    assert!(resumed["complete"] == true && resumed["leaders"]["games"].as_u64() > Some(0), "{resumed}");
}

#[test]
fn figures_that_stopped_at_different_times_are_brought_to_one_total() {
    let desk = Desk::new();
    let sweep = "sweep quiescence.depth_limit=3,30 --base chal --nodes 50";
    let stopped = desk.json(&format!("{sweep} --precision 40 --games 140 --out run"));
    assert_ne!(stopped["points"][0]["games"], stopped["points"][1]["games"]);
    let whole = desk.json(&format!("{sweep} --games 160"));
    let extended = desk.json("resume run --games 160");
    assert_eq!(column(&extended["points"], "pentanomial"), column(&whole["points"], "pentanomial"));
}

#[test]
fn an_extended_screen_plays_its_leaders_afresh() {
    let desk = Desk::new();
    assert_eq!(desk.json(&format!("{GAINING_SCREEN} --games 40 --out run"))["leaders"]["games"], 20);
    desk.refuses("resume run --budget 1us", "leaders play a new match");
    let whole = desk.json(&format!("{GAINING_SCREEN} --games 80"));
    let extended = desk.json("resume run --games 80");
    assert_eq!(column(&extended["pairings"], "pentanomial"), column(&whole["pairings"], "pentanomial"));
    assert_eq!(desk.json("report run")["pairings"], extended["pairings"]);
}

#[test]
fn what_cannot_be_extended_says_why() {
    let desk = Desk::new();
    desk.write("book.pgn", "1. e4 *\n1. d4 *");
    for (command, cause) in [
        ("tune chal --only pruning --nodes 30 --games 8".into(), "tune again"),
        (format!("{MATCH} --games 4 --shard 1/2"), "a shard cannot be extended"),
        (format!("{MATCH} --book book.pgn"), "no more openings"),
        ("match chal chal,quiescence.depth_limit=0 --nodes 200 --sprt 0,100".into(), "the SPRT has ended"),
    ] {
        let folder = desk.json(&command)["folder"].as_str().unwrap().to_string();
        desk.refuses(&format!("resume {folder} --games 9000"), cause);
        desk.refuses(&format!("resume {folder} --budget 1h"), cause);
    }
}

#[test]
fn a_deadline_ends_even_a_game_that_is_under_way() {
    let desk = Desk::new();
    // One move would take ten minutes.
    let cut = desk.json("match chessml chal --movetime 600000 --budget 0.1 --out run");
    assert!(cut["complete"] == true && cut["games"] == 0, "{cut}");
    assert_eq!(desk.json("resume run")["complete"], true);
    assert_eq!(desk.json("resume run --budget 0.1")["complete"], true);

    desk.json("match chessml chal --movetime 600000 --queue --out queue/long");
    assert_eq!(desk.json("resume queue/long --budget 0.1")["complete"], false);
    assert_eq!(desk.json("resume queue --budget 0.1")["runs"][0]["complete"], false);
}

#[test]
fn runs_that_time_has_ended_read_back_as_they_were_played() {
    let desk = Desk::new();
    desk.json(&format!("screen {CHANGES} --budget 0.6 --out run"));
    let played = desk.json("resume run --budget 0.6");
    assert_eq!(desk.json("report run")["pairings"], played["pairings"]);
    let games = played["games"].as_u64().unwrap() + 10;
    assert_eq!(desk.json(&format!("resume run --games {games}"))["games"], games);
}

#[test]
fn a_verdict_that_more_time_would_bring_comes_with_its_command() {
    let desk = Desk::new();
    let output = desk.run("sweep quiescence.depth_limit=6 --base chal --nodes 50 --games 50 --out run");
    let said = String::from_utf8(output.stdout).unwrap();
    let (_, time) = said.split_once("too close to call: about ").unwrap();
    let count = time.split(' ').next().unwrap();
    assert!(said.contains(&format!("standpat-lab resume run --budget {count}")), "{said}");
}

#[test]
fn a_lab_that_cargo_runs_suggests_cargo_s_command() {
    let desk = Desk::new();
    let mut command = desk.command("match chal chessml --nodes 50 --games 2 --out run");
    let said = command.env("CARGO_PKG_NAME", "standpat").output().unwrap().stdout;
    assert!(String::from_utf8(said).unwrap().contains("Next: cargo lab report run"));
}

#[test]
fn a_match_says_how_each_player_searched_and_where_the_lost_pairs_part() {
    let desk = Desk::new();
    let played = desk.json("match chal,depth=1 chal,depth=3 --games 100 --max-moves 60 --out run");
    let depths = column(&played["thinking"], "depth");
    assert!(depths[0] == 1.0 && depths[1].as_f64() > Some(2.9) && played["identical_share"] == 0.0, "{played}");

    let reported = desk.json("report run");
    let lost = played["pentanomial"][0].as_u64().unwrap() + played["pentanomial"][1].as_u64().unwrap();
    assert_eq!(desk.read("run/report-lost.csv").lines().count() as u64, 1 + lost);
    assert_eq!(desk.read("run/report.html").matches("<details data-pair").count(), 40);
    for pair in reported["lost_pairs"].as_array().unwrap() {
        let depth = |field: &str| pair[field].as_str().unwrap().split_once('/').unwrap().1.to_string();
        assert!(pair["first_move"] != pair["second_move"] && depth("first_score") == "1", "{pair}");
        assert_eq!(depth("second_score"), "3");
    }
}

#[test]
fn speed_takes_a_depth() {
    let desk = Desk::new();
    let nodes = |depth| desk.json(&format!("speed chal --depth {depth}"))["players"][0]["nodes_to_depth"].as_u64();
    assert!(nodes(1) < nodes(3));
}
