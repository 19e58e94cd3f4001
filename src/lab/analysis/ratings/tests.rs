use super::results::GameResult;
use super::*;
use crate::random::Random;

fn game(white: &str, black: &str, result: &str, more: &str) -> String {
    format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n{more} {result}\n\n")
}

fn read(pgn: &str) -> Results {
    let mut results = Results::default();
    crate::pgn::read(pgn.as_bytes(), |game| results.add(game)).unwrap();
    results
}

fn rate(results: &Results, anchor: Option<&str>) -> Result<RatingList> {
    rate_with(results, anchor.as_slice(), WhiteAdvantage::Elo(0.0))
}

fn rate_with(results: &Results, anchors: &[&str], advantage: WhiteAdvantage) -> Result<RatingList> {
    let typed: Vec<String> = anchors.iter().map(|&anchor| anchor.into()).collect();
    super::rate(results, &Anchors::new(&typed, None, &results.names)?, advantage, &Control::default())
}

/// So many wins of White's, and then of Black's.
fn games(white: &str, black: &str, wins: usize, losses: usize) -> String {
    game(white, black, "1-0", "").repeat(wins) + &game(white, black, "0-1", "").repeat(losses)
}

fn player<'a>(list: &'a RatingList, name: &str) -> &'a RatedPlayer {
    list.players.iter().find(|player| player.name == name).unwrap()
}

fn fails_with(list: Result<RatingList>, cause: &str) -> bool {
    list.is_err_and(|error| format!("{error:#}").contains(cause))
}

#[test]
fn three_points_in_four_are_191_elo_from_any_anchor() {
    let results = read(&(game("A=1", "B", "1-0", "") + &game("B", "A=1", "1/2-1/2", "")).repeat(500));
    let elos =
        |anchor| rate(&results, anchor).unwrap().players.iter().map(|p| p.elo.unwrap().round()).collect::<Vec<_>>();
    assert_eq!(elos(None), [95.0, -95.0]);
    assert_eq!(elos(Some("A=1")), [0.0, -191.0]);
    assert_eq!(elos(Some("B=2800")), [2991.0, 2800.0]);
    for (anchor, cause) in [("C", "no game has a player"), ("B=NaN", "is no rating")] {
        assert!(fails_with(rate(&results, Some(anchor)), cause));
    }
    let text = rate(&results, None).unwrap().to_output().to_text();
    assert!(text.contains("750/1000") && text.contains("250/1000"), "{text}");
}

#[test]
fn several_anchors_are_all_held_and_each_rates_its_own_group() {
    let pgn = [games("New", "Low", 300, 300), games("New", "High", 300, 300), games("Far", "Apart", 300, 100)];
    let results = read(&(pgn.concat() + &games("X", "Y", 5, 5)));
    let rate = |anchors| rate_with(&results, anchors, WhiteAdvantage::Elo(0.0));
    let list = rate(&["Low=2000", "High=2100", "Apart=1000"]).unwrap();
    let elos = ["Low", "High", "New", "Far", "X"].map(|name| player(&list, name).elo.map(f64::round));
    assert_eq!(elos, [Some(2000.0), Some(2100.0), Some(2050.0), Some(1191.0), None]);
    assert_eq!((list.anchor.as_ref(), list.anchors.len(), player(&list, "High").elo_error), (None, 3, Some(0.0)));
    // Twice the games against anchors make the interval narrower by about the root of two.
    let against_one = player(&rate(&["Low=2000"]).unwrap(), "New").elo_error.unwrap();
    assert!((against_one / player(&list, "New").elo_error.unwrap() - 1.37).abs() < 0.01);

    assert_eq!(player(&rate(&["Low=0", "High=5000"]).unwrap(), "New").elo.unwrap().round(), 2500.0);
    assert!(fails_with(rate(&["Low=0", "High=5001"]), "over 5000 Elo apart"));
    assert!(fails_with(rate(&["Low", "High=2100"]), "needs a rating"));
    assert!(fails_with(rate(&["Low=1", "Low=2"]), "held at both 1 and 2"));
}

#[test]
fn whites_advantage_is_not_taken_for_the_strength_of_who_had_white_more_often() {
    let results = read(&(games("A", "B", 2700, 900) + &games("B", "A", 300, 100)));
    let lead = |advantage| {
        let list = rate_with(&results, &["B"], advantage).unwrap();
        [player(&list, "A").elo.unwrap(), list.white_advantage].map(f64::round)
    };
    assert_eq!(lead(WhiteAdvantage::Elo(0.0)), [147.0, 0.0]);
    assert_eq!(lead(WhiteAdvantage::Elo(191.0)), [0.0, 191.0]);
    assert_eq!(lead(WhiteAdvantage::Fitted), [0.0, 191.0]);
}

#[test]
fn whites_advantage_is_fitted_only_where_the_games_can_tell_it() {
    let fit = |pgn: &str, anchors| rate_with(&read(pgn), anchors, WhiteAdvantage::Fitted);
    let chain = games("A", "B", 60, 40) + &games("B", "C", 60, 40);
    let gauntlet: String = (0..100).map(|opponent| games("A", &opponent.to_string(), 6, 4)).collect();
    for one_way in [&chain, &gauntlet, &(chain.clone() + &games("B", "A", 1, 0))] {
        assert!(fails_with(fit(one_way, &[]), "too few games have the colours both ways"));
    }
    // A ring shows it, and so do two anchors.
    assert_eq!(fit(&(chain.clone() + &games("C", "A", 60, 40)), &[]).unwrap().white_advantage.round(), 70.0);
    assert_eq!(fit(&chain, &["A=0", "C=0"]).unwrap().white_advantage.round(), 70.0);

    let whitewash = fit(&(games("A", "B", 30, 0) + &games("B", "A", 30, 0)), &[]).unwrap();
    assert!((600.0..1200.0).contains(&whitewash.white_advantage) && whitewash.white_advantage_error.is_none());
}

#[test]
fn games_that_say_nothing_are_counted_and_left_out() {
    let long = game("A", "B", "1-0", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7");
    let annotated = long.replace("Nf3", "Nf3! {good} (2. f4)");
    let others = [game("A", "A", "1-0", ""), game("?", "B", "0-1", ""), game("A", "B", "*", "1. e4")];
    let results = read(&[long, annotated, others.concat()].concat());
    assert_eq!((results.games.len(), results.left_out.len()), (1, 4));

    let tags_alone = "[White \"R\\\"é\\\\\"][Black \"B\"][Result \"0-1\"]\n".repeat(2);
    assert_eq!((read(&tags_alone).games.len(), read(&tags_alone).names[0].as_str()), (2, "R\"é\\"));
    let disagreeing = game("A", "B", "1-0", "") + "[Result \"0-1\"]\n1-0";
    assert_eq!(crate::pgn::read(disagreeing.as_bytes(), |game| Results::default().add(game)).unwrap_err().0, 6);
}

#[test]
fn pairs_are_found_by_opening_round_or_first_moves() {
    let fen = "[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"]";
    for (first, second, pairs) in [
        (fen, fen, 1),
        (fen, &fen.replace("4P3", "3P4"), 0),
        ("1. e4 {book} e5 {+0.2/9} 2. d4", "1. e4 {book} c5", 1),
        ("[Round \"1\"] 1. e4 {book}", "[Round \"1\"] 1. d4 {book}", 0),
        ("[Round \"7.1\"] 1. e4", "[Round \"7.2\"] 1. d4", 1),
        ("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6", 1),
        ("1. e4", "1. d4", 0),
    ] {
        let pgn = [game("A", "B", "1-0", first), game("A", "C", "1-0", first), game("B", "A", "1-0", second)].concat();
        assert_eq!(rate(&read(&pgn), None).unwrap().pairs, pairs, "{first} and {second}");
    }
}

#[test]
fn what_the_games_cannot_tell_is_null() {
    let even = (game("A", "B", "1-0", "") + &game("A", "B", "0-1", "")).repeat(10);
    let pgn = [even, game("Ace", "A", "1-0", "").repeat(10), game("Rare", "A", "1/2", ""), game("X", "Y", "1-0", "")];
    for player in rate(&read(&pgn.concat()), Some("A")).unwrap().players {
        assert_eq!(player.elo.is_some(), !["X", "Y"].contains(&player.name.as_str()), "{}", player.name);
        assert_eq!(player.elo_error.is_some(), ["A", "B"].contains(&player.name.as_str()), "{}", player.name);
    }
}

/// How often intervals cover the truth, in round robins of players who are 300 Elo apart in all.
/// With `shares_openings`, an opening decides most of its games by its own luck, whoever plays them.
fn coverage(players: usize, openings: u64, shares_openings: bool, trials: usize) -> f64 {
    let random = &mut Random::new(1);
    let truth = |player: usize| 300.0 * (player as f64 / (players - 1) as f64 - 0.5);
    let mut covered = 0;
    for _ in 0..trials {
        let mut results = Results::default();
        results.names = (0..players).map(|player| player.to_string()).collect();
        for opening in 0..openings {
            let openings_luck = random.unit();
            for white in 0..players {
                for black in (0..players).filter(|&black| black != white) {
                    let luck = if shares_openings && random.unit() < 0.7 { openings_luck } else { random.unit() };
                    let expected = 1.0 / (1.0 + 10f64.powf((truth(black) - truth(white)) / 400.0));
                    let white_half_points = u8::from(luck < expected - 0.1) + u8::from(luck < expected + 0.1);
                    let opening = shares_openings.then_some(opening);
                    results.games.push(GameResult {
                        white,
                        black,
                        white_half_points,
                        opening,
                        round: None,
                        first_moves: None,
                    });
                }
            }
        }
        for player in rate(&results, None).unwrap().players {
            let miss = (player.elo.unwrap() - truth(player.name.parse().unwrap())).abs();
            covered += usize::from(miss <= player.elo_error.unwrap());
        }
    }
    covered as f64 / (players * trials) as f64
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    let shares = [coverage(4, 60, true, 1000), coverage(3, 40, false, 1500), coverage(25, 1, false, 200)];
    assert!(shares.iter().all(|share| (0.94..=0.96).contains(share)), "{shares:?}");
}

#[test]
fn intervals_with_anchors_and_a_fitted_advantage_cover_the_truth_95_times_in_100() {
    const TRIALS: usize = 2000;
    const ELOS: [f64; 4] = [0.0, 200.0, 60.0, 150.0];
    const ADVANTAGE: f64 = 50.0;
    let random = &mut Random::new(2);
    let mut covered = [0; 2];
    for _ in 0..TRIALS {
        let mut results = Results::default();
        results.names = (0..ELOS.len()).map(|player| player.to_string()).collect();
        for (white, black, count) in [(2, 0, 80), (0, 2, 20), (2, 3, 60), (3, 2, 30), (3, 1, 70), (1, 0, 20)] {
            let expected = 1.0 / (1.0 + 10f64.powf((ELOS[black] - ELOS[white] - ADVANTAGE) / 400.0));
            for luck in (0..count).map(|_| random.unit()) {
                let white_half_points = u8::from(luck < expected - 0.1) + u8::from(luck < expected + 0.1);
                let game =
                    GameResult { white, black, white_half_points, opening: None, round: None, first_moves: None };
                results.games.push(game);
            }
        }
        let list = rate_with(&results, &["0=0", "1=200"], WhiteAdvantage::Fitted).unwrap();
        let rated = player(&list, "2");
        covered[0] += usize::from((rated.elo.unwrap() - ELOS[2]).abs() <= rated.elo_error.unwrap());
        covered[1] += usize::from((list.white_advantage - ADVANTAGE).abs() <= list.white_advantage_error.unwrap());
    }
    let shares = covered.map(|count| count as f64 / TRIALS as f64);
    println!("a rating between anchors, and White's advantage: {shares:?}");
    assert!(shares.iter().all(|share| (0.935..=0.965).contains(share)), "{shares:?}");
}

#[test]
fn a_long_chain_of_players_has_each_links_rating_and_an_interrupt_ends_the_fit() {
    const PLAYERS: usize = 150;
    let link = |player: usize| {
        let (stronger, weaker) = (player.to_string(), (player + 1).to_string());
        (game(&stronger, &weaker, "1-0", "").repeat(11) + &game(&weaker, &stronger, "1-0", "").repeat(9)).repeat(2)
    };
    let results = read(&(0..PLAYERS - 1).map(link).collect::<String>());
    let list = rate(&results, Some("0")).unwrap();
    // Away from the ends a link has a quarter of a drawn game beside its 40, and the links' errors are independent.
    let step = 400.0 * (22.125f64 / 18.125).log10();
    for pair in list.players[1..PLAYERS - 1].windows(2) {
        assert!((pair[0].elo.unwrap() - pair[1].elo.unwrap() - step).abs() < 1e-4);
    }
    let error = |links: usize| list.players[links].elo_error.unwrap();
    assert!((error(100) / error(25) - 2.0).abs() < 0.01);

    let interrupt = Control::default();
    interrupt.stop();
    assert!(fails_with(super::rate(&results, &Anchors::default(), WhiteAdvantage::Fitted, &interrupt), "interrupted"));
}
