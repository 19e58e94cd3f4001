//! `datagen`, `train` and `learn` agree on their defaults, and no game counts twice.

use std::fs;
use std::io::Read;

use super::Desk;

#[test]
fn each_file_gets_a_fresh_seed_and_goes_on_with_it() {
    let desk = Desk::new();
    let [first, second] = ["a", "b"].map(|name| desk.json(&format!("datagen --games 1 --nodes 20 --out {name}")));
    assert_ne!(first["seed"], second["seed"]);
    desk.json("datagen --games 3 --out a");
    desk.json(&format!("datagen --games 3 --nodes 20 --seed {} --out whole", first["seed"]));
    assert!(fs::read(desk.path("a")).unwrap() == fs::read(desk.path("whole")).unwrap());
}

#[test]
fn a_file_that_says_nothing_of_its_starts_goes_on_with_random_openings() {
    let desk = Desk::new();
    desk.json("datagen chal --games 0 --nodes 20 --endings 0 --sound-openings 0 --out games");
    let header = desk.read("games").replace(r#""endings":0,"sound openings":0,"tablebase pieces":0,"#, "");
    assert!(!header.contains("endings"));
    desk.write("games", header);
    desk.refuses("datagen chal --games 1 --endings 50 --out games", "endings 0");
    desk.refuses("datagen chal --games 1 --sound-openings 50 --out games", "sound openings 0");
    desk.json("datagen chal --games 1 --out games");
}

#[test]
fn the_loss_that_a_training_reports_is_that_of_its_file() {
    let desk = Desk::new();
    desk.write("start.net", include_bytes!("../../networks/default.net"));
    desk.json("datagen --games 4 --nodes 20 --seed 5 --out games");
    // Such steps are all rounded away.
    let [slow, slower] = ["0.00001", "0.000001"].map(|rate| {
        let answer = desk.json(&format!("train games --from start.net --epochs 3 --rate {rate} --out {rate}.net"));
        answer["held_out_loss"].as_f64().unwrap()
    });
    assert!(fs::read(desk.path("0.00001.net")).unwrap() == fs::read(desk.path("0.000001.net")).unwrap());
    assert_eq!(slow, slower);
}

#[test]
fn a_game_that_several_files_have_counts_once() {
    let desk = Desk::new();
    let play = |flags: &str| desk.json(&format!("datagen --nodes 20 --seed 5 {flags}"))["positions"].clone();
    let positions = play("--games 6 --out whole");
    play("--games 2 --out start");
    play("--games 6 --shard 2/2 --out half");
    let exported = |files: &str, out: &str| desk.json(&format!("export {files} --out {out}"))["positions"].clone();
    assert_eq!(exported("start half whole whole", "all"), exported("whole", "one"));

    desk.json("train whole --epochs 1 --width 32 --out once.net");
    assert!(desk.warnings("train whole half --epochs 1 --width 32 --out twice.net").contains("left out 3 games"));
    assert!(fs::read(desk.path("once.net")).unwrap() == fs::read(desk.path("twice.net")).unwrap());

    desk.json("learn --rounds 0 --data half start");
    assert_eq!(desk.json("learn --rounds 0 --data whole")["positions_at_hand"], positions);
}

#[test]
fn datagen_and_train_with_no_flags_do_what_learn_does() {
    let desk = Desk::new();
    let positions = desk.json("datagen --games 20 --seed 1 --out games")["positions"].as_u64().unwrap();
    let settings = String::from_utf8_lossy(&fs::read(desk.path("games")).unwrap()).into_owned();
    assert!(positions > 1000 && settings.contains("\"nodes\":1500,"));
    desk.write("start.net", include_bytes!("../samples/network-1.net"));
    for (name, origin, from) in [("fresh", "handcrafted", ""), ("further", "start.net", "--from start.net")] {
        let round = "--positions 1000 --rounds 1 --games 2 --match-nodes 100";
        desk.json(&format!("learn --from {origin} --data games {round} --out {name}"));
        // A round's seed is its number of positions.
        desk.json(&format!("train games {from} --seed {positions} --out {name}.net"));
        let [learned, trained] =
            [format!("{name}/candidate.net"), format!("{name}.net")].map(|path| fs::read(desk.path(&path)));
        assert!(learned.unwrap() == trained.unwrap(), "{name}");
    }
}

#[test]
fn a_trained_network_keeps_the_age_of_the_one_that_it_came_from() {
    let desk = Desk::new();
    let positions = desk.json("datagen --games 4 --nodes 20 --seed 5 --out games")["positions"].as_u64().unwrap();
    let age = |network: &str| {
        let status = desk.json(&format!("learn --rounds 0 --from {network}.net --out {network}"));
        status["positions"].as_u64().unwrap()
    };
    desk.write("shipped.net", include_bytes!("../../networks/default.net"));
    desk.json("train games --from shipped.net --out child.net");
    desk.json("train games --from child.net --out grandchild.net");
    assert_eq!(age("grandchild"), age("shipped") + 2 * positions);

    desk.write("other.json", "my notes");
    assert!(desk.warnings("train games --from shipped.net --out other.net").contains("gets no record"));
    assert_eq!(desk.read("other.json"), "my notes");
    desk.refuses("train games --from other.net --out next.net", "other.json as the record of other.net");
}

#[test]
fn packed_games_that_end_early_are_refused() {
    let desk = Desk::new();
    desk.json("datagen --games 20 --nodes 20 --seed 5 --out games");
    let mut packed = Vec::new();
    let games = fs::File::open(desk.path("games")).unwrap();
    flate2::read::GzEncoder::new(games, flate2::Compression::fast()).read_to_end(&mut packed).unwrap();
    desk.write("whole.gz", &packed);
    desk.json("export whole.gz --out whole");
    desk.write("cut.gz", &packed[..packed.len() / 2]);
    desk.refuses("export cut.gz --out cut", "cut.gz");
}
