//! `tune`'s files, and the moves of a suite, as people write them.

use super::Desk;

const FREE: &str = "quiescence.delta_margin, int, 200, 0, 1000, 100, 0.5";
const TUNE: &str = "tune delta-on --parameters in.txt --nodes 30 --games 16 --folder run --out out.txt";

fn tuned(parameters: &str) -> Desk {
    let desk = Desk::new();
    desk.write("in.txt", parameters);
    desk.json(TUNE);
    desk
}

#[test]
fn semicolons_and_tabs_read_as_commas_do() {
    let expected = tuned(FREE).read("out.txt");
    for separator in [";", "; ", "\t", ",\t"] {
        assert_eq!(tuned(&FREE.replace(", ", separator)).read("out.txt"), expected, "{separator:?}");
    }
    let desk = tuned(&FREE.replace(", ", ";").replace("0.5", "0,500"));
    assert_eq!(desk.read("out.txt"), expected);

    let desk = Desk::new();
    desk.write("in.txt", FREE.replace(", ", ";").replace("1000", "1,000"));
    desk.refuses(TUNE, "\"1,000\", which is not a number");
    desk.write("in.txt", FREE.replace(", ", " | "));
    desk.refuses(TUNE, "separated by commas, semicolons or tabs");
}

#[test]
fn a_c_end_of_0_holds_its_value_in_every_game() {
    let held = "quiescence.depth_limit, int, 1, 0, 8, 0, 0.5";
    let desk = tuned(&format!("{FREE}\n{held}"));
    assert_eq!(desk.read("out.txt").lines().nth(1), Some(held));
    let pinned = tuned(&format!("{FREE}\nquiescence.depth_limit, int, 1, 1, 1, 1, 0.5"));
    assert_eq!(desk.games("run"), pinned.games("run"));

    let desk = Desk::new();
    desk.write("in.txt", held);
    desk.refuses(TUNE, "nothing to tune");
}

#[test]
fn resume_leaves_an_edited_output_alone() {
    let desk = tuned(FREE);
    let values = desk.read("out.txt");
    // Even an edit back to values that the run once had.
    let edited = format!("{FREE}\n");
    assert_ne!(values, edited);
    desk.write("out.txt", &edited);
    for share_of_log in [1.0, 0.5] {
        desk.cut_log("run", share_of_log);
        assert!(desk.warnings("resume run").contains("out.txt has been edited"));
        assert_eq!([desk.read("out.txt"), desk.read("run/unedited-tuned.txt")], [edited.as_str(), &values]);
    }
    std::fs::remove_file(desk.path("out.txt")).unwrap();
    desk.json("resume run");
    assert_eq!(desk.read("out.txt"), values);
}

#[test]
fn a_suites_move_may_stand_apart_from_its_marks() {
    let desk = Desk::new();
    let lines = ["Rb8 + ;", "Rb8 # ;", "Rb8 !! ;", "Rb8 (!), Ra1 ?;"];
    desk.write("s.epd", lines.map(|moves| format!("6k1/5ppp/8/8/8/8/8/1R4K1 w - - bm {moves}\n")).concat());
    assert_eq!(desk.json("suite s.epd --depth 2")["players"][0]["solved"], 4);
}
