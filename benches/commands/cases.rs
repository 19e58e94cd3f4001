//! What each command is given.

use anyhow::Result;

use super::{Trial, inputs};

/// The flags of every command that plays.
const TINY: &str = "--nodes 20 --max-moves 20 --seed {seed}";
const SCREENED: &str = "quiescence.see=none quiescence.check_plies=1 pruning.futility_margin=70 \
    quiescence.depth_limit=4 evaluation.hanging_term=true quiescence.promotions=all";

pub struct Case {
    /// It begins with the command, in backquotes.
    pub name: &'static str,
    /// 0 for a command that has no size.
    pub usual: usize,
    unit: &'static str,
    /// Makes the inputs of this size, and returns the line that is timed.
    pub prepare: fn(&Trial, usize) -> Result<String>,
}

impl Case {
    pub fn command(&self) -> &str {
        self.name.split('`').nth(1).unwrap_or_default()
    }

    pub fn size(&self) -> String {
        if self.usual == 0 { "-".into() } else { format!("{} {}", self.usual, self.unit) }
    }
}

const fn case(
    name: &'static str,
    usual: usize,
    unit: &'static str,
    prepare: fn(&Trial, usize) -> Result<String>,
) -> Case {
    Case { name, usual, unit, prepare }
}

pub const CASES: &[Case] = &[
    case("`match`", 1000, "games", |_, games| Ok(format!("match default chal --games {games} {TINY}"))),
    case("`tournament`, a gauntlet", 4, "opponents, 100 games each", |_, count| {
        let opponents = margins(count).map(|margin| format!("default,pruning.futility_margin={margin} "));
        Ok(format!("tournament --gauntlet default {} --games 100 {TINY}", opponents.collect::<String>()))
    }),
    case("`speed`", 5, "rounds", |_, rounds| Ok(format!("speed default chal --nodes 100 --rounds {rounds}"))),
    case("`suite`", 300, "positions", |trial, count| {
        inputs::positions(trial, count)?;
        Ok("suite positions.epd default chal --nodes 100".into())
    }),
    case("`fastchess`, with its engines", 100, "games", |trial, games| {
        inputs::positions(trial, games)?;
        Ok(format!(
            "fastchess -engine cmd={{engine}} name=a -engine cmd={{engine}} name=b -each nodes=20 option.Hash=1 \
             -rounds {} -concurrency 2 -maxmoves 20 -srand {{seed}} -openings file=positions.epd format=epd",
            games / 2
        ))
    }),
    case("`compare`", 100, "games a figure", |_, games| Ok(format!("compare --games {games} --tree-depth 3 {TINY}"))),
    case("`scale`", 200, "games a figure", |_, games| {
        Ok(format!("scale default see-none --games {games} {}", TINY.replace("--nodes 20", "--nodes 10,20")))
    }),
    case("`ablate`", 10, "games a technique", |_, games| Ok(format!("ablate --games {games} {TINY}"))),
    case("`sweep`", 3, "values, 100 games each", |_, count| {
        let values: Vec<String> = margins(count).map(|margin| margin.to_string()).collect();
        Ok(format!("sweep pruning.futility_margin={} --games 100 {TINY}", values.join(",")))
    }),
    case("`screen`", 400, "games", |_, games| Ok(format!("screen {SCREENED} --games {games} {TINY}"))),
    case("`tune`", 400, "games", |_, games| Ok(format!("tune default --games {games} {TINY}"))),
    case("`study`", 2, "contrasts", |trial, contrasts| {
        inputs::study(trial, contrasts)?;
        Ok("study study.toml".into())
    }),
    case("`report`", 1000, "games", |trial, games| after_a_match(trial, games, "report run")),
    case("`runs`", 20, "runs of 1000 games", |trial, count| {
        let line = after_a_match(trial, 1000, "runs")?;
        inputs::copy_run(trial, count)?;
        Ok(line)
    }),
    case("`resume`, for the last pair", 1000, "games", |trial, games| {
        let line = after_a_match(trial, games, "resume run")?;
        inputs::cut_run(trial, games / 2 - 1)?;
        Ok(line)
    }),
    case("`merge`", 1000, "games", |trial, games| {
        inputs::positions(trial, games)?;
        for shard in 1..=2 {
            trial.run(&format!(
                "match chal chessml --games {games} {TINY} --book positions.epd --shard {shard}/2 --out {shard}"
            ))?;
        }
        Ok("merge 1 2".into())
    }),
    case("`stats`", 10_000, "pairs", |_, pairs| {
        let counts = [5, 20, 48, 22, 5].map(|percent| (pairs * percent / 100).to_string());
        Ok(format!("stats --pentanomial {} --sprt 0,5", counts.join(",")))
    }),
    case("`ratings`", 10_000, "games", |trial, games| {
        inputs::games(trial, games)?;
        Ok("ratings games.pgn".into())
    }),
    case("`book`, of EPD", 100_000, "positions", |trial, count| {
        inputs::positions(trial, count)?;
        Ok("book positions.epd".into())
    }),
    case("`book`, of PGN", 10_000, "games", |trial, games| {
        inputs::games(trial, games)?;
        Ok("book games.pgn".into())
    }),
    case("`explain`, with its page", 1000, "nodes", |_, nodes| {
        Ok(format!("explain {{fen}} default chal --nodes {nodes} --html tree.html"))
    }),
    case("`audit`", 50, "positions", |_, count| Ok(format!("audit --positions {count} --seed {{seed}}"))),
    case("`learn`, one round", 10_000, "positions", |_, count| {
        Ok(format!("learn --rounds 1 --positions {count} --nodes 20 --games 2 --match-nodes 1500 --seed {{seed}}"))
    }),
    case("`datagen`", 200, "games", |_, games| Ok(datagen(games))),
    case("`train`, one epoch", 200, "games", |trial, games| {
        after_datagen(trial, games, "train data --epochs 1 --out net")
    }),
    case("`loss`", 200, "games", |trial, games| after_datagen(trial, games, "loss --data data")),
    case("`fit`", 200, "games", |trial, games| after_datagen(trial, games, "fit data --out weights.rs")),
    case("`export`", 200, "games", |trial, games| after_datagen(trial, games, "export data --out bullet")),
    case("`wdl`", 500, "games", |trial, games| {
        trial.run(&format!("match chal chal,option.Hash=1 --games {games} --nodes 20 --seed {{seed}} --out run"))?;
        Ok("wdl run".into())
    }),
    case("`list`", 0, "", |_, _| Ok("list".into())),
    case("`knobs`", 0, "", |_, _| Ok("knobs".into())),
    case("`openbench`", 0, "", |_, _| Ok("openbench default".into())),
    case("`completions`", 0, "", |_, _| Ok("completions bash".into())),
];

/// Values of `pruning.futility_margin`.
fn margins(count: usize) -> impl Iterator<Item = usize> {
    (0..count).map(|step| 21 + 5 * step)
}

fn after_a_match(trial: &Trial, games: usize, line: &str) -> Result<String> {
    trial.run(&format!("match default chal --games {games} {TINY} --out run"))?;
    Ok(line.into())
}

fn datagen(games: usize) -> String {
    format!("datagen --games {games} --nodes 20 --seed {{seed}} --out data")
}

fn after_datagen(trial: &Trial, games: usize, line: &str) -> Result<String> {
    trial.run(&datagen(games))?;
    Ok(line.into())
}
