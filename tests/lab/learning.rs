//! `learn`, and the commands that it is made of.

use std::fs;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Desk, unzipped};

const GAMES_1: &[u8] = include_bytes!("../samples/games-1.games");
const NETWORK_1: &[u8] = include_bytes!("../samples/network-1.net");
const NETWORK_2: &[u8] = include_bytes!("../samples/network-2.net.gz");
/// Six games, one of them twice, as OpenBench's worker packs them and its server gathers them.
const OPENBENCH: &[u8] = include_bytes!("../samples/openbench.pgn.tar");
const OPENBENCH_POSITIONS: u64 = 433;
const TINY_ROUND: &str = "--rounds 1 --positions 1000 --nodes 20 --games 2 --match-nodes 1500 --jobs 1 --seed 1";
const ENDLESS_ROUND: &str = "learn --positions 1000000000 --nodes 20 --jobs 1";

/// Killed when dropped.
struct Running(Child);

impl Running {
    fn start(desk: &Desk, line: &str) -> Self {
        Self(desk.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(300), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn bytes_of_games(desk: &Desk) -> u64 {
    let files = fs::read_dir(desk.path("learn/games")).into_iter().flatten().flatten();
    files.flat_map(|file| file.metadata()).map(|metadata| metadata.len()).sum()
}

fn count(value: &Value) -> usize {
    value.as_array().unwrap().len()
}

#[test]
fn learning_goes_on_from_a_network_and_its_record_alone_with_new_seeds() {
    let desk = Desk::new();
    let network = unzipped(NETWORK_2);
    desk.write("first.net", &network);
    let first = desk.json(&format!("learn {TINY_ROUND} --from first.net"));
    // Two games prove nothing.
    assert_eq!(first["rounds"][0]["kept"], false);
    assert_eq!(first["rounds"][0]["limit"], "1500 nodes a move");
    assert!(fs::read(desk.path("learn/champion.net")).unwrap() == network);
    assert!(desk.read("learn/history.svg").contains("<circle") && desk.read("learn/history.txt").contains("Elo"));
    desk.refuses("learn --from handcrafted", "did not come from");

    let elsewhere = Desk::new();
    elsewhere.write("kept.net", &network);
    elsewhere.write("kept.json", desk.read("learn/champion.json"));
    let second = elsewhere.json(&format!("learn {TINY_ROUND} --from kept.net --width 64"));
    assert_eq!(second["rounds"][0], first["rounds"][0]);
    assert!(second["seeds"][0] == first["seeds"][0] && second["seeds"][1].as_u64() != first["seeds"][0].as_u64());
    assert_eq!(count(&second["seeds"]), 2);
    assert_eq!(second["rounds"][1]["width"], 64);
    assert!(!second["rounds"][1]["limit"].as_str().unwrap().contains("nodes a move"), "{second}");
}

#[test]
fn a_candidate_with_the_first_motifs_plays_on_the_clock() {
    let desk = Desk::new();
    desk.write("plain.net", NETWORK_1);
    let round = &desk.json(&format!("learn {TINY_ROUND} --from plain.net"))["rounds"][0];
    assert_eq!([&round["width"], &round["limit"]], [&json!(32), &json!("0.1+0.001")]);
}

#[test]
fn a_candidate_that_wins_becomes_the_champion() {
    let desk = Desk::new();
    desk.write("weak.net", NETWORK_1);
    desk.json("learn --from weak.net --rounds 0");
    // As if a training had ended with this, which would take too long.
    desk.write("learn/networks/round-1.net", include_bytes!("../../networks/default.net"));
    let status = desk.json("learn --rounds 1 --positions 1000 --nodes 20 --games 16 --match-nodes 1500 --seed 1");
    let round = &status["rounds"][0];
    assert_eq!(round["kept"], true, "{status}");
    assert_eq!(status["positions"], round["positions"]);
    assert!(fs::read(desk.path("learn/champion.net")).unwrap() == fs::read(desk.path("learn/candidate.net")).unwrap());
    assert!(desk.read("learn/champion.json").contains(&format!("\"network_sha256\": {}", round["network_sha256"])));
}

#[test]
fn the_handcrafted_evaluator_s_games_give_a_network_that_plays() {
    let desk = Desk::new();
    let status = desk.json(&format!("learn {TINY_ROUND} --from handcrafted --width 32"));
    assert_eq!(status["champion"], Value::Null);
    let result = desk.json("match default,evaluation.network=learn/candidate.net default --nodes 50 --games 2");
    assert_eq!(result["games"], 2);
}

#[test]
fn the_loop_pauses_and_keeps_its_games_when_killed() {
    let desk = Desk::new();
    let running = Running::start(&desk, ENDLESS_ROUND);
    wait_until(|| bytes_of_games(&desk) > 5000);
    desk.refuses(ENDLESS_ROUND, "another process");
    let paused = desk.json("learn --pause");
    let bytes_at_pause = bytes_of_games(&desk);
    std::thread::sleep(Duration::from_millis(200));
    assert!(paused["paused"] == true && bytes_of_games(&desk) == bytes_at_pause);

    desk.json("learn --unpause");
    wait_until(|| bytes_of_games(&desk) > bytes_at_pause + 5000);
    drop(running);
    let positions = desk.json("learn --rounds 0")["new_positions"].as_u64().unwrap();
    assert!(positions > paused["new_positions"].as_u64().unwrap() + 500, "{positions} after {paused}");
}

#[cfg(unix)]
#[test]
fn a_disk_that_takes_no_more_ends_the_loop_with_its_games_kept() {
    let desk = Desk::new();
    desk.write("small.net", NETWORK_1);
    let script = format!("trap '' XFSZ; ulimit -f 120; exec \"$0\" {ENDLESS_ROUND} --from small.net");
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_standpat-lab")]).current_dir(desk.path("")).output();
    let output = output.unwrap();
    assert!(
        output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(".games"),
        "{output:?}"
    );
    let status = desk.json(&format!("learn {TINY_ROUND}"));
    assert!(status["rounds"][0]["positions"].as_u64().unwrap() > bytes_of_games(&desk) / 6, "{status}");
}

/// Leaves the round planned, with no candidate trained.
fn plan_a_round(desk: &Desk) {
    let obstacle = desk.path("learn/networks/round-2.net.checkpoint");
    fs::create_dir(&obstacle).unwrap();
    desk.refuses(&format!("learn {TINY_ROUND}"), "checkpoint");
    fs::remove_dir(&obstacle).unwrap();
}

fn delete_games(desk: &Desk, prefix: &str) {
    let files = fs::read_dir(desk.path("learn/games")).unwrap().flatten();
    for file in files.filter(|file| file.file_name().to_string_lossy().starts_with(prefix)) {
        fs::remove_file(file.path()).unwrap();
    }
}

#[test]
fn deleting_old_games_costs_a_planned_round_none_of_its_own() {
    let desk = Desk::new();
    desk.write("first.net", unzipped(NETWORK_2));
    desk.json(&format!("learn {TINY_ROUND} --from first.net"));
    plan_a_round(&desk);
    assert!(desk.warnings("learn --rounds 0 --games 8").contains("--games holds from the next round"));
    delete_games(&desk, "round-1");
    let status = desk.json("learn --rounds 0");
    assert!(status["new_positions"].as_u64() >= Some(1000), "{status}");
    assert_eq!(status["new_positions"], status["positions_at_hand"]);
}

#[test]
fn games_that_are_deleted_before_any_training_are_behind_no_network() {
    let desk = Desk::new();
    desk.write("first.net", unzipped(NETWORK_2));
    desk.write("1.pgn.tar", OPENBENCH);
    desk.json("learn --rounds 0 --from first.net --data 1.pgn.tar");
    delete_games(&desk, "imported");
    let status = desk.json(&format!("learn {TINY_ROUND}"));
    assert_eq!(status["rounds"][0]["positions"], status["positions_at_hand"]);
}

#[test]
fn a_match_that_another_process_holds_is_left_alone() {
    let desk = Desk::new();
    desk.write("first.net", unzipped(NETWORK_2));
    desk.json("learn --rounds 0 --from first.net");
    desk.json("match default chal --nodes 100 --games 2 --out learn/matches/round-1");
    let lock = fs::File::create(desk.path("learn/matches/round-1/log.jsonl.lock")).unwrap();
    lock.lock().unwrap();
    desk.refuses(&format!("learn {TINY_ROUND}"), "another process");
    assert!(desk.path("learn/matches/round-1/log.jsonl").exists());
}

#[test]
fn shards_and_openbench_s_archive_are_taken_in_once() {
    let desk = Desk::new();
    let shard = |number: u32, games: u32| {
        let line = format!("datagen --nodes 20 --seed 77 --games {games} --shard {number}/2 --out {number}.games");
        desk.json(&line)["positions"].as_u64().unwrap()
    };
    desk.write("1.pgn.tar", OPENBENCH);
    let take_in = |files: &str| desk.json(&format!("learn --rounds 0 --data {files}"));
    let from_openbench = take_in("1.pgn.tar")["positions_at_hand"].as_u64().unwrap();
    assert_eq!(from_openbench, OPENBENCH_POSITIONS);
    let (short, other) = (shard(1, 4), shard(2, 4));
    assert_eq!(take_in("1.games 2.games 1.pgn.tar 1.games")["positions_at_hand"], from_openbench + short + other);
    let long = shard(1, 8);
    let status = take_in("1.games");
    assert_eq!(status["positions_at_hand"], from_openbench + long + other);
    assert!(status["seeds"].as_array().unwrap().contains(&json!(77)));
    desk.json("train 1.pgn.tar 2.games --epochs 1 --width 32 --out new.net");

    desk.write("cut.tar", &OPENBENCH[..1000]);
    desk.refuses("export cut.tar --out bullet", "cut.tar");
    desk.write("plain.pgn", "[Result \"1-0\"]\n\n1. e4 e5 1-0\n");
    desk.refuses("export plain.pgn --out bullet", "no finished game with scores");
}

#[test]
fn a_run_s_folder_gives_the_games_that_its_pgn_has() {
    let desk = Desk::new();
    // Its log then has a line that is no pair.
    desk.json("match default chal --nodes 100 --games 2 --seed 1 --out run");
    desk.json("resume run --games 4");
    let exported = |games: &str, out: &str| {
        desk.json(&format!("export {games} --out {out}"));
        fs::read(desk.path(out)).unwrap()
    };
    let from_folder = exported("run", "from-folder");
    assert!(!from_folder.is_empty() && from_folder == exported("run/games.pgn", "from-pgn"));
    assert!(desk.json("learn --rounds 0 --data run")["positions_at_hand"].as_u64() > Some(100));
    assert!(desk.json("wdl run")["moves"].as_u64() > Some(10));
    desk.refuses("export learn --out none", "is not a run");
}

#[test]
fn loss_tells_a_weak_network_from_the_shipped_one_and_an_equal_from_neither() {
    let desk = Desk::new();
    desk.write("weak.net", NETWORK_1);
    desk.write("same.net", include_bytes!("../../networks/default.net"));
    desk.json("datagen --games 12 --nodes 50 --seed 1 --out games");
    let answer = desk.json("loss weak.net same.net --data games --lambda 0");
    let loss = |network: usize, stage: usize, key: &str| {
        answer["networks"][network]["stages"][stage]["loss"][key].as_f64().unwrap()
    };
    assert!(answer["games"] == 12 && loss(1, 0, "value") > loss(1, 0, "error"), "{answer}");
    assert!((0..4).all(|stage| loss(0, stage, "value") > 0.0 && loss(2, stage, "value") == 0.0), "{answer}");
    desk.refuses("loss missing.net --data games", "missing.net");
}

#[test]
fn a_checkpoint_of_format_1_resumes_with_its_own_settings() {
    let desk = Desk::new();
    desk.write("games", GAMES_1);
    desk.write("start.net", NETWORK_1);
    desk.write("new.net.checkpoint", unzipped(include_bytes!("../samples/checkpoint-1.gz")));
    desk.json("train games --from start.net --epochs 12 --out unbroken.net");
    desk.refuses("train games --from start.net --epochs 13 --out new.net", "epochs was 12");
    assert!(desk.warnings("train games --from start.net --epochs 12 --out new.net").contains("its own weights"));
    assert!(!desk.path("new.net.checkpoint").exists());
    // The first six epochs were the release's.
    assert!(fs::read(desk.path("new.net")).unwrap() != fs::read(desk.path("unbroken.net")).unwrap());
}

#[test]
fn games_continue_only_with_the_search_that_began_them() {
    let desk = Desk::new();
    desk.json("datagen --games 1 --nodes 20 --out games");
    desk.refuses("datagen --games 2 --nodes 21 --out games", "nodes 20");
    desk.refuses("datagen --games 2 --endings 10 --out games", "endings 0");
    desk.write("old.net", NETWORK_1);
    desk.refuses("datagen default,evaluation.network=old.net,name=default --nodes 20 --out games", "another search");
}

#[test]
fn learn_refuses_what_it_would_ignore_or_spoil() {
    let desk = Desk::new();
    desk.refuses("learn --pause", "has not run");
    desk.refuses("learn --status --budget 1m", "cannot be used with");
    desk.refuses("learn --width 100", "multiple of 32");
    desk.refuses("learn --from missing.net", "missing.net");
    assert!(!desk.path("learn").exists());
    desk.refuses("learn --width 32", "cannot be narrowed");
    desk.write("notes/todo.txt", "");
    desk.refuses("learn --out notes", "not an empty folder");
}
