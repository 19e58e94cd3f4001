use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::scratch::Scratch;
use super::*;

#[derive(Debug, PartialEq)]
struct Build {
    binary: PathBuf,
    revision: String,
}

/// The "engine" is a script that is made of the `.part` files.
const MAKEFILE: &str =
    "EXE = mock\nall:\n\tcat *.part > $(EXE)\n\tchmod +x $(EXE)\n\tsh -n $(EXE) || (echo 'error: no parse'; false)\n";

struct Project {
    tree: TempDir,
    cache: TempDir,
    variables: Variables,
}

impl Project {
    /// With one commit, whose engine counts 100 nodes.
    fn new(folder: &str) -> Self {
        let variables = std::env::vars_os().filter(|(name, _)| name == "PATH").collect();
        let project = Self { tree: tempfile::tempdir().unwrap(), cache: tempfile::tempdir().unwrap(), variables };
        project.git(&["init"]);
        project.write(&format!("{folder}Makefile"), MAKEFILE);
        project.write(&format!("{folder}a.part"), "#!/bin/sh\necho 100 nodes 5 nps\n");
        project.write(".gitignore", "ignored.*\n*.mk\nmock\nextra/\n");
        project.commit("Start\n\nBench: 100");
        project
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.tree.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        for variable in git::REPOSITORY_VARIABLES {
            git.env_remove(variable);
        }
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(self.tree.path());
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "protocol.file.allow=always"]);
        let output = git.args(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    fn commit(&self, message: &str) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", message]);
    }

    fn build_in(&self, here: &Path, revision: &str, command: Option<&str>) -> Result<Build, String> {
        let build = || {
            let revision = self.workshop().take_snapshot(here, revision, command)?;
            anyhow::Ok(Build { binary: self.workshop().build(&revision)?.binary, revision: revision.name })
        };
        build().map_err(|error| format!("{error:#}"))
    }

    fn workshop(&self) -> Workshop {
        Workshop { cache: self.cache.path().into(), variables: self.variables.clone() }
    }

    fn build(&self, revision: &str, command: Option<&str>) -> Result<Build, String> {
        self.build_in(self.tree.path(), revision, command)
    }

    /// With one commit, whose engine is the word that `make` has for `$(DEFS)`, after these lines.
    fn echoing(lines: &str) -> Self {
        let project = Self::new("");
        project.write("Makefile", &format!("{lines}\nall:\n\techo $(DEFS) > $(EXE)\n"));
        project.commit("Echo");
        project
    }

    fn word(&self, revision: &str) -> String {
        text_of(&self.build(revision, None).unwrap()).trim().into()
    }

    fn set(&mut self, name: &str, value: impl Into<std::ffi::OsString>) {
        self.variables.insert(name.into(), value.into());
    }
}

fn text_of(build: &Build) -> String {
    fs::read_to_string(&build.binary).unwrap()
}

#[test]
fn the_working_tree_has_changed_and_untracked_files_and_is_left_alone() {
    let project = Project::new("");
    project.write("gone.part", "# gone\n");
    project.commit("Add");
    let head = project.build("HEAD", None).unwrap();
    assert_eq!(head.revision, project.git(&["rev-parse", "HEAD"]));
    for bystander in ["runs/a/log.jsonl", "ignored.log", "ignored.o"] {
        project.write(bystander, "text");
    }
    assert!(Command::new("make").current_dir(project.tree.path()).output().unwrap().status.success());
    assert_eq!(project.build(".", None).unwrap(), head);

    project.write("a.part", "#!/bin/sh\n# changed\n");
    project.write("new file.part", "# untracked\n");
    project.write("ignored.part", "# ignored\n");
    fs::remove_file(project.tree.path().join("gone.part")).unwrap();
    let state = || (project.git(&["status", "--short", "--ignored"]), project.git(&["count-objects"]));
    let before = state();
    let tree = project.build(".", None).unwrap();
    assert_eq!(text_of(&tree), "#!/bin/sh\n# changed\n# ignored\n# untracked\n");
    assert_eq!(text_of(&project.build("HEAD~1", None).unwrap()), "#!/bin/sh\necho 100 nodes 5 nps\n");
    assert_eq!(state(), before);

    project.write("a.part", "#!/bin/sh\n# changed again\n");
    assert!(text_of(&project.build(".", None).unwrap()).contains("again"));
    assert_eq!(project.build(&head.revision, None).unwrap(), head);
    assert_eq!(project.build_in(project.cache.path(), &tree.revision, None).unwrap(), tree);
}

#[test]
fn labs_that_want_one_revision_at_once_build_it_once() {
    let project = Project::new("");
    let tally = project.cache.path().join("tally");
    let command = format!("echo built >> '{}'; sleep 0.2; make", tally.display());
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert!(text_of(&project.build("HEAD", Some(&command)).unwrap()).contains("100 nodes")));
        }
    });
    assert_eq!(fs::read_to_string(tally).unwrap(), "built\n");
}

#[test]
fn the_makefile_may_be_in_a_subfolder() {
    let project = Project::new("engine/");
    project.write("engine/deeper/notes", "");
    assert!(project.build("HEAD", None).unwrap_err().contains("no Makefile"));
    let build = project.build_in(&project.tree.path().join("engine/deeper"), "HEAD", None).unwrap();
    assert!(build.revision.ends_with(":engine"));
    assert_eq!(project.build(&build.revision, None).unwrap(), build);
    assert!(project.build("HEAD:../..", None).unwrap_err().contains("no folder"));
    assert!(Project::new("src/").build(".", None).is_ok());
}

#[test]
fn a_submodule_is_built_as_the_revision_has_it() {
    let library = Project::new("");
    let project = Project::new("");
    project.git(&["submodule", "add", library.tree.path().to_str().unwrap(), "library"]);
    project.commit("Add a library");
    project.write("library/a.part", "# changed");
    let command = Some("cp library/a.part $EXE");
    assert!(text_of(&project.build("HEAD", command).unwrap()).contains("100 nodes"));
    assert_eq!(text_of(&project.build(".", command).unwrap()), "# changed");
}

#[test]
fn a_command_may_leave_the_binary_under_any_name() {
    let project = Project::new("");
    let build = project.build("HEAD", Some("mkdir -p out/aid; make EXE=out/mine; make EXE=out/aid/tool")).unwrap();
    assert!(text_of(&build).contains("100 nodes"));
    assert!(project.build("HEAD", Some("make EXE=a; make EXE=b")).unwrap_err().contains("made a, b;"));
    assert!(project.build("HEAD", Some("true")).unwrap_err().contains("made no program"));
}

#[test]
fn a_failure_is_explained_and_never_cached() {
    let project = Project::new("");
    project.commit("Promise too much\n\nBench: 101");
    project.write("b.part", "if");
    for _ in 0..2 {
        assert!(project.build("HEAD", None).unwrap_err().contains("Bench: 101, but its bench counts 100 nodes"));
        assert!(project.build(".", None).unwrap_err().contains("error: "));
    }
    for revision in ["nothing", "--all", "", "tree-0123"] {
        assert!(project.build(revision, None).is_err(), "{revision}");
    }
    assert!(project.build_in(project.cache.path(), "HEAD", None).unwrap_err().starts_with("git says"));
}

#[test]
fn counts_are_read_as_engine_authors_write_them() {
    for message in ["Bench: 1234", "Tune\n\nbench 1,234\n\nSigned-off-by: A", "BENCH : 1234", "Tune (bench: 1234)"] {
        assert_eq!(bench::promised_nodes(message), Some(1234), "{message}");
    }
    for message in ["Speed up bench 13", "Use OpenBench: 2", "Bench: same", "Search 500 nodes"] {
        assert_eq!(bench::promised_nodes(message), None, "{message}");
    }
    for output in ["info nodes 5\n1234 nodes 9 nps", "Nodes searched  : 1234\nNodes/second    : 9", "Nodes: 1234"] {
        assert_eq!(bench::counted_nodes(output), Some(1234), "{output}");
    }
}

#[test]
fn a_variable_holds_only_for_the_builds_that_have_it() {
    let mut project = Project::echoing("DEFS ?= plain");
    let clean = project.variables.clone();
    for (name, value) in [("DEFS", "other"), ("MAKEFLAGS", "DEFS=other")] {
        project.set(name, value);
        let earlier = project.build("HEAD", None).unwrap();
        project.variables = clean.clone();
        assert_eq!([project.word("HEAD"), project.word(".")], ["plain"; 2]);
        assert_eq!(text_of(&earlier), "other\n");
    }
}

#[test]
fn another_terminal_uses_the_same_build() {
    let mut project = Project::echoing("DEFS = $$$$");
    let first = project.word("HEAD");
    project.set("TERM", "dumb");
    project.set("OLDPWD", "/");
    assert_eq!(project.word("."), first);
}

#[test]
fn a_submodule_counts_from_when_it_is_checked_out() {
    let library = Project::new("");
    library.write("settings", "DEFS = library");
    library.commit("Set");
    let project = Project::echoing("DEFS = plain\n-include library/settings");
    project.git(&["submodule", "add", library.tree.path().to_str().unwrap(), "library"]);
    project.commit("Add a library");
    project.git(&["submodule", "deinit", "library"]);
    assert_eq!([project.word("HEAD"), project.word(".")], ["plain"; 2]);
    project.git(&["submodule", "update", "--init"]);
    assert_eq!([project.word("HEAD"), project.word(".")], ["library"; 2]);
}

#[test]
fn a_change_outside_the_tree_is_built() {
    let outside = tempfile::tempdir().unwrap();
    let (folder, file) = (outside.path(), outside.path().join("settings"));
    let relative = Path::new("..").join(folder.file_name().unwrap());
    let linking = |target: &Path, included: &str| {
        let project = Project::echoing(&format!("-include {included}"));
        std::os::unix::fs::symlink(target, project.tree.path().join("link")).unwrap();
        project.commit("Link");
        project
    };
    let mut by_variable = Project::echoing("-include $(SETTINGS)");
    by_variable.set("SETTINGS", &file);
    let mut by_tool = Project::echoing("DEFS = `. settings; echo $$DEFS`");
    by_tool.set("PATH", format!("{}:{}", std::env::var("PATH").unwrap(), folder.display()));
    let projects = [
        linking(&file, "link"),
        linking(&relative.join("settings"), "link"),
        linking(&relative, "link/settings"),
        Project::echoing(&format!("-include {}", file.display())),
        by_variable,
        by_tool,
    ];
    for word in ["first", "changed"] {
        fs::write(&file, format!("DEFS={word}")).unwrap();
        for (number, project) in projects.iter().enumerate() {
            assert_eq!([project.word("HEAD"), project.word(".")], [word; 2], "project {number}");
        }
    }
    let above = Project::echoing(&format!("-include {}/settings", relative.display()));
    assert!(above.build(".", None).unwrap_err().contains("outside the repository"));
}

#[test]
fn an_edit_that_git_is_told_to_overlook_is_built() {
    for flag in ["--skip-worktree", "--assume-unchanged"] {
        let project = Project::echoing("DEFS = plain");
        project.git(&["update-index", flag, "Makefile"]);
        project.write("Makefile", "all:\n\techo edited > $(EXE)\n");
        assert_eq!([project.word("HEAD"), project.word(".")], ["plain", "edited"]);
    }
}

#[test]
fn the_working_tree_has_the_ignored_files_that_its_build_reads() {
    for (included, name) in [
        ("local.mk", "local.mk"),
        ("$(wildcard *.mk)", "mine.mk"),
        ("$(subst a,b,a).mk", "b.mk"),
        ("extra/flags", "extra/flags"),
    ] {
        let project = Project::echoing(&format!("DEFS = plain\n-include {included}"));
        assert_eq!(project.word("."), "plain");
        project.write(name, "include ignored.more");
        for word in ["first", "changed"] {
            project.write("ignored.more", &format!("DEFS = {word}"));
            assert_eq!([project.word("."), project.word("HEAD")], [word, "plain"], "{included}");
        }
    }
}

#[test]
fn a_commit_has_the_filters_of_its_own_attributes() {
    let project = Project::echoing("DEFS = $(shell cat data)");
    project.git(&["config", "filter.up.smudge", "sh up.sh"]);
    project.write("up.sh", "tr a-z A-Z");
    project.write("data", "word");
    for attributes in ["data filter=up", "", "data filter=up"] {
        project.write(".gitattributes", attributes);
        project.commit("Filter");
    }
    assert_eq!([project.word("HEAD~1"), project.word("HEAD"), project.word(".")], ["word", "WORD", "word"]);
    project.write(".gitattributes", "");
    assert_eq!(project.word("HEAD~2"), "WORD");
    project.git(&["config", "filter.up.smudge", "false"]);
    assert!(project.build("HEAD", None).unwrap_err().contains("filter"));
}

#[test]
fn a_failed_link_shows_the_linkers_message() {
    let said = "echo 'main.c:(.text+0x5): undefined reference to probe'; echo 'collect2: error: ld returned 1'; false";
    assert!(Project::new("").build(".", Some(said)).unwrap_err().contains("undefined reference to probe"));
}

#[test]
fn what_a_killed_lab_left_is_cleared_and_a_living_labs_folder_is_not() {
    let project = Project::new("");
    let living = Scratch::new(project.cache.path()).unwrap();
    let abandoned = project.cache.path().join("building-abandoned");
    fs::create_dir_all(abandoned.join("tree")).unwrap();
    project.build("HEAD", None).unwrap();
    assert!(living.path().exists() && !abandoned.exists());
}

impl Project {
    fn switched(&self, command: Option<&str>, switch: &str) -> Result<(Outlook, String), String> {
        let build = || {
            let switch = Setting::parse(switch)?;
            let mut revision = self.workshop().take_snapshot(self.tree.path(), ".", command)?;
            revision.set(&switch);
            let outlook = Switch::of(&switch)?.outlook(&self.workshop().sources(&revision.snapshot)?)?;
            anyhow::Ok((outlook, fs::read_to_string(self.workshop().build(&revision)?.binary)?.trim().into()))
        };
        build().map_err(|error| format!("{error:#}"))
    }
}

#[test]
fn a_variable_reaches_make_as_it_would_from_the_command_line() {
    let project = Project::new("");
    project.write("Makefile", "DEFS = plain\nOTHER = x\nall:\n\tprintf %s '$(DEFS)' > $(EXE)\n");
    for command in [None, Some("make")] {
        let expected = (Outlook::Likely, r"-a  \b x".into());
        assert_eq!(project.switched(command, r"make.DEFS=-a  \b $(OTHER)"), Ok(expected));
    }
    assert_eq!(project.switched(None, "make.DEFS=plain").unwrap().0, Outlook::Doubtful);
}

#[test]
fn a_define_wins_over_the_sources_and_the_makefile_and_leaves_the_tree_alone() {
    let outside = tempfile::tempdir().unwrap();
    let header = "\u{feff}#ifndef GUARDED\r\n#define GUARDED 1\r\n#endif\r\n  #  define PLAIN 1 /* two\r\nlines */\r\n";
    fs::write(outside.path().join("real.h"), header).unwrap();
    let project = Project::new("");
    std::os::unix::fs::symlink(outside.path().join("real.h"), project.tree.path().join("link.h")).unwrap();
    project.write("main.c", "#include \"link.h\"\n// ONLY_TALKED_OF\nGUARDED PLAIN FLAG __LINE__\n");
    let command = Some("cc -E -P -Werror -DFLAG=1 main.c > $EXE");
    for (switch, expected) in [("GUARDED=7", "7 1 1 3"), ("PLAIN=(2 + 5)", "1 (2 + 5) 1 3"), ("FLAG=7", "1 1 7 3")] {
        assert_eq!(project.switched(command, &format!("define.{switch}")), Ok((Outlook::Likely, expected.into())));
    }
    assert_eq!(project.switched(command, "define.GUARDED=1").unwrap().0, Outlook::Doubtful);
    assert!(project.switched(command, "define.ONLY_TALKED_OF=1").unwrap_err().contains("no C or C++ source has"));
    assert_eq!(fs::read_to_string(outside.path().join("real.h")).unwrap(), header);
}

#[test]
fn a_feature_joins_or_leaves_the_default_list() {
    let project = Project::new("");
    project
        .write("src/main.rs", "#[cfg(all(feature = \"on\", feature=\"off\"))] // feature = \n// feature = \"unread\"");
    let defaults = |switch: &str| {
        let (outlook, manifest) = project.switched(Some("cp Cargo.toml $EXE"), switch)?;
        let manifest: serde_json::Value = toml::from_str(&manifest).unwrap();
        Ok::<_, String>((outlook, manifest["features"]["default"].to_string()))
    };
    project.write("Cargo.toml", "[features]\non = []\noff = []\nunread = []\n");
    assert_eq!(defaults("feature.off=true"), Ok((Outlook::Likely, r#"["off"]"#.into())));
    assert!(defaults("feature.unread=true").unwrap_err().contains("no Rust source has"));
    assert!(defaults("feature.of=true").unwrap_err().contains("under [features]"));
    project.write("Cargo.toml", "[features]\non = []\ndefault = [\n  'on', # usual\n]\noff = []\n");
    assert_eq!(defaults("feature.off=true"), Ok((Outlook::Likely, r#"["on","off"]"#.into())));
    assert_eq!(defaults("feature.on=false"), Ok((Outlook::Likely, "[]".into())));
    assert_eq!(defaults("feature.on=true"), Ok((Outlook::Doubtful, r#"["on"]"#.into())));
}

#[test]
fn a_working_trees_diff_makes_it_from_its_commit_and_has_no_ignored_file() {
    let project = Project::new("");
    project.write("a.part", "#!/bin/sh\n# changed\n");
    project.write("sub/new file.part", "# untracked\n");
    project.write("ignored.part", "# private\n");
    let take = |asked: &str| project.workshop().take_snapshot(project.tree.path(), asked, None).unwrap();
    let tree = take(".");
    let diff = tree.history.diff.clone().unwrap();
    assert!(!diff.contains("private") && tree.history.subject.as_deref() == Some("Start"), "{diff}");

    project.git(&["stash", "--include-untracked"]);
    let patch = project.cache.path().join("patch");
    fs::write(&patch, diff).unwrap();
    project.git(&["apply", patch.to_str().unwrap()]);
    assert_eq!(take(".").name, tree.name);
    assert_eq!(take(&tree.name).history, tree.history);
}
