use std::process::Command;

use tempfile::TempDir;

use super::*;

/// The "engine" is a script that is made of the `.part` files.
const MAKEFILE: &str =
    "EXE = mock\nall:\n\tcat *.part > $(EXE)\n\tchmod +x $(EXE)\n\tsh -n $(EXE) || (echo 'error: no parse'; false)\n";

struct Project {
    tree: TempDir,
    cache: TempDir,
}

impl Project {
    /// With one commit, whose engine counts 100 nodes.
    fn new(folder: &str) -> Self {
        let project = Self { tree: tempfile::tempdir().unwrap(), cache: tempfile::tempdir().unwrap() };
        project.git(&["init"]);
        project.write(&format!("{folder}Makefile"), MAKEFILE);
        project.write(&format!("{folder}a.part"), "#!/bin/sh\necho 100 nodes 5 nps\n");
        project.write(".gitignore", "ignored.part\n");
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
        Builder { here, cache: self.cache.path(), command }.build(revision).map_err(|error| format!("{error:#}"))
    }

    fn build(&self, revision: &str, command: Option<&str>) -> Result<Build, String> {
        self.build_in(self.tree.path(), revision, command)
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
    project.write("runs/a/log.jsonl", "");
    assert_eq!(project.build(".", None).unwrap(), head);

    project.write("a.part", "#!/bin/sh\n# changed\n");
    project.write("new file.part", "# untracked\n");
    project.write("ignored.part", "# ignored\n");
    fs::remove_file(project.tree.path().join("gone.part")).unwrap();
    let state = || (project.git(&["status", "--short", "--ignored"]), project.git(&["count-objects"]));
    let before = state();
    let tree = project.build(".", None).unwrap();
    assert_eq!(text_of(&tree), "#!/bin/sh\n# changed\n# untracked\n");
    assert_eq!(text_of(&project.build("HEAD~1", None).unwrap()), "#!/bin/sh\necho 100 nodes 5 nps\n");
    assert_eq!(state(), before);

    project.write("a.part", "#!/bin/sh\n# changed again\n");
    assert!(text_of(&project.build(".", None).unwrap()).contains("again"));
    for build in [tree, head] {
        assert_eq!(project.build(&build.revision, None).unwrap(), build);
        assert_eq!(project.build_in(project.cache.path(), &build.revision, None).unwrap(), build);
    }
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
    assert!(text_of(&build).contains("100 nodes") && build != project.build("HEAD", None).unwrap());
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
