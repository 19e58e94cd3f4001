//! `suite`: positions with known answers.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use crate::chess::{Move, Position, Rules};
use crate::lab::games::book::{self, Entry};
use crate::lab::launch::flags::{LimitFlags, parse_duration};
use crate::lab::output::{Output, Table};
use crate::lab::player::limit::Limit;
use crate::lab::player::{Answer, Contestant, Player, lineup};
use crate::lab::system::console::Meter;
use crate::lab::system::pool::{Pool, made_once};
use crate::search::Control;

/// Solve the positions of an EPD file that have bm, am or dm.
///
/// Without flags each search has 100000 nodes. Where there is a dm, or a bm such as #3, the score decides: it must be a mate as short.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab suite tactics.epd default chal --nodes 1000000")]
pub struct Suite {
    /// The positions.
    #[arg(value_name = "FILE.epd")]
    file: PathBuf,
    /// Any players.
    #[arg(value_name = "PLAYER", default_value = "default")]
    players: Vec<String>,
    /// How long an outside engine may take to start, and over a position.
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    patience: Option<Duration>,
    #[command(flatten)]
    limit: LimitFlags,
}

struct Problem {
    name: String,
    position: Position,
    best: Vec<Move>,
    avoid: Vec<Move>,
    mate_in: Option<i32>,
}

#[derive(Serialize)]
struct Attempt {
    solved: bool,
    /// From here on, the player kept to a right answer.
    nodes_to_solution: Option<u64>,
    /// The move, or what went wrong.
    answer: String,
    mate_in: Option<i32>,
}

impl Suite {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let limit = self.limit.or(Limit::nodes(100_000))?;
        let read = |entry: Entry| Problem::new(&entry).map_err(|cause| book::located(&self.file, (entry.line, cause)));
        let problems: Vec<_> = book::read_epd(&self.file)?.into_iter().map(read).collect::<Result<_>>()?;
        anyhow::ensure!(!problems.is_empty(), "{} has no position", self.file.display());
        let mut players = lineup::parse(&self.players)?;
        lineup::distinguish_names(&mut players);
        if limit.is_timed() {
            lineup::compare_twin_with_twin(&mut players);
        }
        let is_chess960 = problems.iter().any(|problem| problem.position.rules() == Rules::Chess960);
        let rules = if is_chess960 { Rules::Chess960 } else { Rules::Standard };
        let limits: Vec<_> = players.iter().map(|player| vec![player.limit.unwrap_or(limit)]).collect();
        let demands = lineup::Demands { rules, patience: self.patience, limits: &limits, is_timed: false };
        lineup::warn_of_troubles(&lineup::identify(&players, &demands, pool)?);

        let mut meter = Meter::new("searches", 0, (players.len() * problems.len()) as u64);
        let attempts = players.iter().map(|player| {
            attempt_all(player, &problems, player.limit.unwrap_or(limit), self.patience, pool, &mut meter)
        });
        let mut output = summarize(&players, &problems, &attempts.collect::<Result<Vec<_>>>()?);
        let twins = if limit.is_timed() && players.iter().any(Player::is_twin) { ", played by the twin" } else { "" };
        output.say(format!("At {limit}{twins}, each search from cleared state."));
        Ok(output)
    }
}

impl Problem {
    fn new(Entry { line, epd, .. }: &Entry) -> Result<Self, String> {
        let position = &epd.position;
        let words_of =
            |opcode| epd.operands(opcode).iter().flat_map(|operand| operand.split(',')).filter(|word| !word.is_empty());
        let moves = |opcode| -> Result<Vec<Move>, String> {
            let parse = |text: &str| position.parse_uci(text).or_else(|_| position.parse_san(text));
            let words = words_of(opcode).filter(|word| opcode == "am" || marked_mate(word).is_none());
            words.map(|word| parse(word).map_err(|error| format!("{opcode}: {error}"))).collect()
        };
        let mut mate_in = None;
        let counted = words_of("dm").take(1).map(|word| {
            let moves = marked_mate(word).or(word.parse().ok().filter(|&moves| moves != 0));
            moves.ok_or(format!("dm takes a number of moves, not {word:?}"))
        });
        for moves in counted.chain(words_of("bm").filter_map(marked_mate).map(Ok)) {
            let moves = moves?;
            if mate_in.is_some_and(|earlier| earlier != moves) {
                return Err("the mate is given two lengths".into());
            }
            mate_in = Some(moves);
        }
        let best = moves("bm")?;
        let avoid = moves("am")?;
        if position.count_moves() == 0 {
            return Err("the position has no legal move".into());
        } else if best.is_empty() && avoid.is_empty() && mate_in.is_none() {
            return Err("the position has no bm, am or dm".into());
        }
        let name = epd.operands("id").first().cloned().unwrap_or(format!("line {line}"));
        Ok(Self { name, position: position.clone(), best, avoid, mate_in })
    }

    fn is_solved_by(&self, answer: &Answer) -> bool {
        match (self.mate_in, answer.score.and_then(|score| score.mate_in())) {
            (Some(known), Some(found)) => {
                found.signum() == known.signum() && found.unsigned_abs() <= known.unsigned_abs()
            }
            (Some(_), None) => false,
            (None, _) => (self.best.is_empty() || self.best.contains(&answer.mv)) && !self.avoid.contains(&answer.mv),
        }
    }

    fn attempt(&self, contestant: &mut Contestant, limit: Limit, control: &Control) -> Attempt {
        let mut since = None;
        let mut watch = |answer: Answer| since = self.is_solved_by(&answer).then(|| since.unwrap_or(answer.nodes));
        let last = contestant.solve(&self.position, limit, control, &mut watch);
        last.iter().copied().for_each(watch);
        let nodes_to_solution = since.filter(|_| last.is_ok());
        let mate_in = last.as_ref().ok().and_then(|answer| answer.score?.mate_in());
        let answer = last.map_or_else(|fault| fault.to_string(), |answer| self.position.to_san(answer.mv));
        Attempt { solved: nodes_to_solution.is_some(), nodes_to_solution, answer, mate_in }
    }
}

/// The moves in `#3` or `M3`. With a minus on either side of the mark, the side to move is the one mated.
fn marked_mate(word: &str) -> Option<i32> {
    let (sign, number) = word.split_once(['#', 'M'])?;
    format!("{sign}{number}").parse().ok().filter(|&moves| moves != 0 && ["", "+", "-"].contains(&sign))
}

fn attempt_all(
    player: &Player,
    problems: &[Problem],
    limit: Limit,
    patience: Option<Duration>,
    pool: &Pool,
    meter: &mut Meter,
) -> Result<Vec<Attempt>> {
    let work = |seated: &mut Option<Contestant>, problem: &Problem, control: &Control| {
        let contestant = made_once(seated, || Contestant::new(player, patience))?;
        Ok(problem.attempt(contestant, limit, control))
    };
    pool.collect(problems, work, || meter.advance(1, || player.name.clone()))
}

/// `attempts` are by player, then by problem.
fn summarize(players: &[Player], problems: &[Problem], attempts: &[Vec<Attempt>]) -> Output {
    let (mut totals, mut rows) = (Table::new(["Player", "Solved", "Of", "Median nodes to solution"]), Vec::new());
    for (player, attempts) in players.iter().zip(attempts) {
        let mut nodes: Vec<u64> = attempts.iter().filter_map(|attempt| attempt.nodes_to_solution).collect();
        nodes.sort_unstable();
        let (solved, total, median) = (nodes.len(), problems.len(), nodes.get(nodes.len() / 2));
        totals.row([
            player.name.clone(),
            solved.to_string(),
            total.to_string(),
            median.map_or("-".into(), u64::to_string),
        ]);
        rows.push(json!({"name": player.name, "solved": solved, "total": total, "median_nodes_to_solution": median}));
    }

    let heading = if players.len() == 1 { "Not solved" } else { "Players differ on" };
    let mut disputed = Table::new([heading].into_iter().chain(players.iter().map(|player| player.name.as_str())));
    let mut positions = Vec::new();
    for (index, problem) in problems.iter().enumerate() {
        let results: Vec<&Attempt> = attempts.iter().map(|attempts| &attempts[index]).collect();
        let differs = results.iter().any(|result| result.solved != results[0].solved);
        if differs || (players.len() == 1 && !results[0].solved) {
            let cell = |result: &&Attempt| match result.nodes_to_solution {
                Some(nodes) => format!("yes: {} at {nodes} nodes", result.answer),
                None => format!("no: {}", result.answer),
            };
            disputed.row([problem.name.clone()].into_iter().chain(results.iter().map(cell)));
        }
        let fen = problem.position.to_string();
        positions.push(
            json!({"id": problem.name, "fen": fen, "dm": problem.mate_in, "differs": differs, "results": results}),
        );
    }

    let mut output = Output { json: json!({"players": rows, "positions": positions}), ..Output::default() };
    [totals, disputed].into_iter().filter(|table| !table.rows.is_empty()).for_each(|table| output.show(table));
    output
}
