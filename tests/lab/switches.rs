//! Compile-time switches and working trees, on the C engine in `examples/tiny-engine`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::Desk;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const SMALL: &str = "--nodes 60 --max-moves 8";
/// Two changes that both gain, so that their leaders need a build of their own.
const LOSSES_UNDONE: &str =
    "define.MOBILITY=0 define.DELTA_MARGIN=0 --design apart --base rev=.,define.MOBILITY=-40,define.DELTA_MARGIN=-900";
/// It counts its builds outside the tree, and leaves the folder's name and the time in the binary.
const MAKEFILE: &str = "CC = cc\nCFLAGS = -g -DOWN_FLAG\nLEVEL ?= 0\nall:\n\techo >> $(STANDPAT_CACHE)/revisions/tally\n\
    \t$(CC) $(CFLAGS) -DLEVEL=$(LEVEL) $(CURDIR)/*.c -o $(EXE)\n";

impl Desk {
    /// A repository whose engine also has the switches `S1` to `S8`, and `DEAD`, which changes nothing.
    fn with_engine() -> Self {
        let desk = Self::new();
        for name in ["board.c", "search.c", "uci.c", "tiny.h"] {
            fs::copy(Path::new(ROOT).join("examples/tiny-engine").join(name), desk.path(name)).unwrap();
        }
        let switch = |number| format!("#ifdef S{number}\nint s{number} = 1;\n#endif\n");
        let rest = "#ifndef OWN_FLAG\n#error the makefile's flags are gone\n#endif\n#ifdef DEAD\n#endif\n\
            const char *built = __FILE__ __TIME__;\nint level = LEVEL;\n";
        desk.write("extra.c", (1..=8).map(switch).collect::<String>() + rest);
        desk.write("Makefile", MAKEFILE);
        desk.write(".gitignore", "/cache\n");
        desk.git("init");
        desk.commit("Start");
        desk
    }

    fn git(&self, line: &str) -> String {
        let mut git = Command::new("git");
        for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            git.env_remove(variable);
        }
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(self.path(""));
        let output = git.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]).args(line.split(' '));
        let output = output.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    fn commit(&self, subject: &str) {
        self.git("add --all");
        self.git(&format!("commit --message {subject}"));
    }

    fn builds(&self) -> usize {
        self.read("cache/revisions/tally").lines().count()
    }

    fn write_study(&self) {
        let contrast = "{ label = 'mobility', with = 'define.MOBILITY=9', without = 'define.MOBILITY=0' }";
        let question = format!("[[question]]\nname = 'm'\ntitle = 'M'\ncontrasts = [{contrast}]");
        self.write(
            "s.toml",
            format!("page = 's.md'\nbases = ['rev=.']\nnodes = 30\nerror = 500\nseed = 1\n{question}"),
        );
    }

    fn edit(&self, old: &str, new: &str) {
        let source = self.read("search.c");
        assert!(source.contains(old), "{old}");
        self.write("search.c", source.replace(old, new));
    }
}

#[test]
fn a_switch_plays_as_the_same_edit_of_the_source_does() {
    let desk = Desk::with_engine();
    let switched = desk.json(&format!("match rev=.,define.MOBILITY=9 rev=. {SMALL} --games 8"));
    assert_eq!(switched["players"][0]["switches"], json!([{"key": "define.MOBILITY", "value": "9"}]));
    assert!(switched["identical_share"].as_f64() < Some(1.0), "{switched}");
    desk.edit("MOBILITY 0", "MOBILITY 9");
    let edited = desk.json(&format!("match rev=HEAD,define.MOBILITY=9 rev=. {SMALL} --games 8"));
    assert_eq!(edited["identical_share"], 1.0);
    assert_eq!(desk.builds(), 3);
    assert_eq!(desk.git("status --short"), "M search.c");
}

#[test]
fn a_switch_that_leaves_the_binary_unchanged_is_named() {
    let desk = Desk::with_engine();
    let refuses = |line: &str, cause: &str| desk.refuses(&format!("{line} {SMALL} --games 2"), cause);
    for idle in ["define.DEAD=1", "define.KILLERS=0", "make.LEVEL=0", "make.UNREAD=1"] {
        refuses(&format!("screen define.S1=1 {idle} --base rev=."), &format!("{idle} leaves the binary unchanged"));
    }
    refuses("match rev=.,define.S1=1,define.DEAD=1 rev=.", "define.DEAD=1 leaves");
    let others = "define.S1=1 define.S2=1 define.S3=1 define.S4=1";
    refuses(&format!("screen {others} define.KILLERS=0 --base rev=."), "define.KILLERS=0 leaves");
    refuses("match rev=.,define.KILERS=1 rev=.", "no C or C++ source has KILERS; the nearest is KILLERS");
    refuses("match chal,define.S1=1 chal", "needs a player such as rev=.");
    assert!(!desk.path("runs").exists());
}

#[test]
fn eight_switches_share_their_games_in_sixteen_builds() {
    let desk = Desk::with_engine();
    let switches =
        "define.MOBILITY=9 make.LEVEL=1 define.S1=1 define.S2=1 define.S3=1 define.S4=1 define.S5=1 define.S6=1";
    desk.json(&format!("screen {switches} --base rev=. {SMALL} --games 32 --queue --out runs/all"));
    assert_eq!(desk.builds(), 16);
    desk.write("search.c", "no longer C");
    let screened = desk.json("resume runs/all");
    assert!(screened["changes"].as_array().unwrap().iter().all(|change| change["games"] == 32), "{screened}");
    // The leaders may be a combination of their own.
    assert!(desk.builds() <= 17);
    let pgn = desk.read("runs/all/games.pgn");
    let sides: std::collections::BTreeSet<&str> =
        pgn.lines().filter(|line| line.starts_with("[White ")).take(32).collect();
    assert_eq!(sides.len(), 16);
}

#[test]
fn leaders_are_not_built_with_other_flags_than_their_base() {
    let desk = Desk::with_engine();
    desk.json(&format!("screen {LOSSES_UNDONE} --nodes 300 --games 40 --queue --out runs/two"));
    let refused = desk.command("resume runs/two").env("LEVEL", "5").output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("no longer builds as it did"), "{refused:?}");
    let resumed = desk.command("resume runs/two").env("UNREAD", "5").output().unwrap();
    assert!(String::from_utf8_lossy(&resumed.stdout).contains("Verdict on the leaders"), "{resumed:?}");
}

#[test]
fn every_command_that_weighs_changes_takes_switches() {
    let desk = Desk::with_engine();
    let changed = "rev=.,define.MOBILITY=9";
    for command in [
        format!("compare {changed} --baseline rev=. --tree-depth 1"),
        format!("scale {changed} rev=."),
        "sweep define.MOBILITY=0,9 --base rev=.".into(),
        "ablate rev=. define.MOBILITY=9".into(),
    ] {
        let found = desk.json(&format!("{command} {SMALL} --games 4"));
        assert!(found["pairings"].as_array().unwrap().iter().any(|row| row["identical"] == false), "{found}");
    }
    assert_eq!(desk.builds(), 3);
}

#[test]
fn a_study_keeps_to_the_tree_that_it_was_queued_with() {
    let desk = Desk::with_engine();
    desk.write_study();
    desk.json("study s.toml --queue --out first");
    assert_eq!(desk.builds(), 2);
    desk.edit("DELTA_MARGIN 0", "DELTA_MARGIN 77");
    assert_eq!(desk.json("resume first")["experiments"][0]["state"], "done");
    assert_eq!(desk.builds(), 2);
    assert_eq!(desk.json("runs first")["runs"][0]["verdict"], "0 of 1 experiments show a difference");

    desk.json("report first");
    let report = desk.read("first/report.md");
    let command = report.lines().find_map(|line| line.strip_prefix("    standpat-lab ")).unwrap();
    fs::remove_file(desk.path("s.results.jsonl")).unwrap();
    desk.json(&format!("{command} --out again"));
    assert_eq!(desk.games("again"), desk.games("first"));
    assert_eq!(desk.json("study s.toml --status")["experiments"][0]["state"], "stale");

    assert_eq!(desk.json("study s.toml")["experiments"][0]["state"], "done");
    let newer = desk.read("s.results.jsonl");
    desk.refuses(&format!("{command} --out third"), "which --rev does not replace");
    assert_eq!(desk.json("resume first")["experiments"][0]["state"], "done");
    assert_eq!(desk.read("s.results.jsonl"), newer);
}

#[test]
fn what_the_lab_writes_into_the_tree_is_no_change_to_the_engine() {
    let desk = Desk::with_engine();
    desk.write_study();
    desk.commit("Study");
    desk.json("study s.toml --out mine/study");
    desk.json("report mine");
    desk.json("report mine --out site");
    desk.write("site/own.html", "mine");
    desk.json(&format!("match rev=. rev=HEAD {SMALL} --games 2 --out mine/match"));
    let diff = desk.json("runs mine/match")["runs"][0]["players"][0]["diff"].to_string();
    assert!(diff.matches("diff --git").count() == 1 && diff.contains("own.html"), "{diff}");
}

#[test]
fn the_clock_stops_while_the_leaders_are_built() {
    let desk = Desk::with_engine();
    desk.json(&format!("screen {LOSSES_UNDONE} --nodes 300 --precision 150 --budget 1h --out run"));
    let log = desk.read("run/log.jsonl");
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let first_of_leaders = lines.iter().position(|line| line["pairing"] == 2).unwrap();
    assert!(lines[first_of_leaders - 1]["spent"].is_number(), "{log}");
}

#[test]
fn three_states_of_one_tree_are_queued_played_killed_resumed_and_listed() {
    let desk = Desk::with_engine();
    let start = desk.git("rev-parse HEAD");
    let ideas = [("MOBILITY 0", "MOBILITY 9"), ("KILLERS 0", "KILLERS 1"), ("centre_bonus = 3", "centre_bonus = 30")];
    for (old, new) in ideas {
        desk.edit(old, new);
        let queued = desk.json(&format!("match rev=. rev=HEAD {SMALL} --games 100 --queue --note '{new}'"));
        assert_eq!(desk.read(&format!("{}/games.pgn", queued["folder"].as_str().unwrap())), "");
        desk.edit(new, old);
    }
    assert_eq!(desk.git("status --short"), "");

    let mut child = desk.command("resume runs").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while desk.read("runs/match-2/games.pgn").is_empty() {
        assert!(child.try_wait().unwrap().is_none() || !desk.read("runs/match-2/games.pgn").is_empty());
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    desk.json("resume runs");

    let listed = desk.json("runs");
    let mut names = Vec::new();
    for (run, (_, new)) in listed["runs"].as_array().unwrap().iter().zip(ideas) {
        assert_eq!([&run["note"], &run["complete"], &run["games"]], [&json!(new), &json!(true), &json!(100)]);
        let [tree, head] = [0, 1].map(|player| &run["players"][player]);
        assert!(tree["commit"] == *start && head["commit"] == *start && head["subject"] == "Start", "{run}");
        let added: Vec<&str> = tree["diff"].as_str().unwrap().lines().filter(|line| line.starts_with('+')).collect();
        assert!(added.len() == 2 && added[1].contains(new) && head["diff"] == Value::Null, "{run}");
        let pgn = desk.read(&format!("{}/games.pgn", run["folder"].as_str().unwrap()));
        names.extend(pgn.lines().filter(|line| line.starts_with("[White ")).map(String::from));
    }
    names.sort();
    names.dedup();
    assert_eq!(names.len(), 4, "{names:?}");
    assert!(String::from_utf8_lossy(&desk.run("runs --diffs").stdout).contains("+#define KILLERS 1"));
}

#[test]
fn the_command_in_a_report_plays_the_same_games_after_further_commits() {
    let desk = Desk::with_engine();
    desk.edit("MOBILITY 0", "MOBILITY 9");
    desk.write("runs/two.toml", "players = ['rev=.', 'rev=HEAD,define.KILLERS=1']");
    desk.json(&format!("match --config runs/two.toml {SMALL} --games 8 --out first"));
    desk.json("report first");
    desk.edit("MOBILITY 9", "MOBILITY -9");
    desk.commit("Later");
    desk.write("runs/two.toml", "");
    let report = desk.read("first/report.md");
    let command = report.lines().find_map(|line| line.strip_prefix("    standpat-lab ")).unwrap();
    desk.json(&format!("{command} --out again"));
    assert_eq!(desk.games("again"), desk.games("first"));
}

#[test]
fn tune_takes_the_declared_options_and_ends_with_a_match_that_runs() {
    let desk = Desk::with_engine();
    let names = |flags: &str| {
        let tuned = desk.json(&format!("tune rev=.,option.CentreBonus=7 {SMALL} --games 8 {flags}"));
        assert_eq!(tuned["parameters"][0]["start"], 7);
        tuned["margins"].as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!(names(""), ["CentreBonus", "PawnPushBonus"]);
    assert_eq!(names("--only centre*"), ["CentreBonus"]);
    desk.refuses("tune rev=. --only CenterBonus", "the nearest is CentreBonus");

    let said = String::from_utf8(desk.run("resume runs/tune-1").stdout).unwrap();
    let command = said.lines().last().unwrap().strip_prefix("standpat-lab ").unwrap();
    let (confirmed, _) = desk.json_and_code(&format!("{command} --games 2"));
    assert!(confirmed["seed"] == 2 && confirmed["pairings"][0]["limit"]["nodes"] == 60, "{confirmed}");
    assert_eq!(confirmed["players"][0]["options"].as_array().unwrap().len(), 2);
}

/// Its blocks of `bash` are run by a shell, since they also use git.
#[test]
fn the_tutorials_steps_on_the_example_run() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/tutorial.md")).unwrap();
    let blocks: String = page.split("```bash\n").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    let smaller = |line: &str| match line.split_once(" --games ") {
        Some((before, after)) => {
            format!("{before} --games 4 --nodes 30 {}\n", after.split_once(' ').unwrap_or_default().1)
        }
        None => format!("{line}\n"),
    };
    let blocks = blocks.replace(" --time-of-nodes 2000", "");
    let script: String = blocks.replace("examples/", &format!("'{ROOT}'/examples/")).lines().map(smaller).collect();
    let lab = env!("CARGO_BIN_EXE_standpat-lab");
    // So few games leave an SPRT undecided.
    let opening = format!("lab() {{ '{lab}' \"$@\" || [ $? = 3 ]; }}\n");
    let desk = Desk::new();
    desk.write("standpat/.gitconfig", "[user]\nname = Test\nemail = test@example.org\n");
    let mut shell = Command::new("sh");
    shell.arg("-ec").arg(opening + &script.replace("standpat-lab ", "lab ")).current_dir(desk.path("standpat"));
    shell.env("GIT_CONFIG_GLOBAL", desk.path("standpat/.gitconfig")).env("STANDPAT_CACHE", desk.path("cache"));
    let output = shell.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").output().unwrap();
    assert!(output.status.success() && desk.path("tiny/runs/index.html").exists(), "{output:?}");
}

#[test]
fn a_macro_that_is_only_asked_after_is_switched_off_by_undefining_it() {
    let desk = Desk::with_engine();
    desk.write("asked.c", "#define ASKED\n#ifdef ASKED\nint asked = 1;\n#endif\n");
    desk.refuses("ablate rev=. define.ASKED=0", "use define.ASKED=undefined");
    let ablated = desk.json(&format!("ablate rev=. define.ASKED=undefined {SMALL} --games 2"));
    assert!(ablated["techniques"][0]["technique"] == "define.ASKED" && ablated["techniques"][0]["on"] == true);
    desk.refuses("match rev=.,define.S1=undefined rev=.", "leaves the binary unchanged");
}
