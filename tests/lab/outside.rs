//! Outside engines, sound and faulty.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;

use super::Desk;

#[test]
fn a_binary_plays_as_its_variant_does_in_process() {
    let (desk, engine) = (Desk::new(), env!("CARGO_BIN_EXE_standpat"));
    let played = desk.json(&format!("match 'cmd={engine},option.Hash=16' default --nodes 300 --games 4"));
    assert_eq!(played["identical"], true);
    desk.refuses(&format!("match 'cmd={engine},option.Hsh=16' default"), "the nearest is Hash");
}

#[test]
fn a_faulty_engine_forfeits_for_its_reason_and_leaves_no_process() {
    for (cause, misdeed) in [
        ("crash", "exit 1"),
        ("hang", "sleep 600 & echo $! >> pids; wait"),
        ("flood", "yes info string flood"),
        ("illegal_move", "echo bestmove a1a1"),
    ] {
        let desk = Desk::new();
        let answers = format!("uci) echo uciok;; isready) echo readyok;; go*) {misdeed};;");
        desk.write(
            "engine",
            format!("#!/bin/sh\necho $$ >> pids\nwhile read line; do case $line in {answers} esac; done\n"),
        );
        fs::set_permissions(desk.path("engine"), Permissions::from_mode(0o755)).unwrap();
        let patience = if cause == "hang" { "0.2" } else { "60" };
        let played = desk.json(&format!("match cmd=./engine chal --nodes 50 --games 4 --patience {patience}"));
        assert_eq!((&played["losses"], &played["forfeits"]), (&json!(4), &json!({"first": {cause: 4}, "second": {}})));
        for pid in desk.read("pids").lines() {
            let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
            assert!(state.trim_ascii().first().is_none_or(|&state| state == b'Z'), "{cause} left {pid}");
        }
    }
}

#[test]
fn an_engine_whose_script_has_changed_is_not_resumed() {
    let (desk, script) = (Desk::new(), format!("exec '{}'", env!("CARGO_BIN_EXE_standpat")));
    desk.write("engine.sh", &script);
    desk.json("match cmd=sh,arg=engine.sh chal --nodes 50 --games 2 --out run");
    desk.write("run/log.jsonl", desk.read("run/log.jsonl").trim_end());
    desk.write("engine.sh", script + " # edited");
    desk.refuses("resume run", "the list of arguments was");
}
