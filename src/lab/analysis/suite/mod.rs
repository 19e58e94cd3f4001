//! Positions with known answers, and which players find them.

mod problem;
mod tables;

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

pub use self::problem::Problem;
use crate::chess::Rules;
use crate::lab::players::limit::Limit;
use crate::lab::players::{Answer, Contestant, Player, lineup};
use crate::lab::system::console::Meter;
use crate::lab::system::pool::{Pool, made_once};
use crate::search::Control;

#[derive(Clone, Copy)]
pub struct Conditions {
    /// For the players that have none of their own.
    pub limit: Limit,
    pub patience: Option<Duration>,
}

pub struct Solutions {
    problems: Vec<Problem>,
    solvers: Vec<Solver>,
    limit: Limit,
    /// Timed variants all run on the twin if one of them must.
    is_on_twin: bool,
}

struct Solver {
    name: String,
    /// One for each problem.
    attempts: Vec<Attempt>,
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

pub fn solve(
    problems: Vec<Problem>,
    mut players: Vec<Player>,
    conditions: Conditions,
    pool: &Pool,
) -> Result<Solutions> {
    lineup::build(&mut players, pool)?;
    lineup::distinguish_names(&mut players);
    let is_timed = players.iter().any(|player| conditions.limit_of(player).is_timed());
    if is_timed {
        lineup::compare_twin_with_twin(&mut players);
    }
    check_players(&players, &problems, conditions, pool)?;

    let mut meter = Meter::new("searches", 0, (players.len() * problems.len()) as u64);
    let mut solvers = Vec::new();
    for player in &players {
        let work = |contestant: &mut Option<Contestant>, problem: &Problem, control: &Control| {
            let contestant = made_once(contestant, || Contestant::new(player, conditions.patience))?;
            Ok(attempt(problem, contestant, conditions.limit_of(player), control))
        };
        let attempts = pool.collect(&problems, work, || meter.advance(1, || player.name.clone()))?;
        solvers.push(Solver { name: player.name.clone(), attempts });
    }
    let is_on_twin = is_timed && players.iter().any(Player::is_twin);
    Ok(Solutions { problems, solvers, limit: conditions.limit, is_on_twin })
}

impl Conditions {
    fn limit_of(self, player: &Player) -> Limit {
        player.limit.unwrap_or(self.limit)
    }
}

fn check_players(players: &[Player], problems: &[Problem], conditions: Conditions, pool: &Pool) -> Result<()> {
    let is_chess960 = problems.iter().any(|problem| problem.position.rules() == Rules::Chess960);
    let rules = if is_chess960 { Rules::Chess960 } else { Rules::Standard };
    let limits: Vec<_> = players.iter().map(|player| vec![conditions.limit_of(player)]).collect();
    let demands = lineup::Demands { rules, patience: conditions.patience, limits: &limits, is_timed: false };
    lineup::warn_of_troubles(&lineup::identify(players, &demands, pool)?);
    Ok(())
}

fn attempt(problem: &Problem, contestant: &mut Contestant, limit: Limit, control: &Control) -> Attempt {
    let mut right_since = None;
    let mut watch = |answer: Answer| {
        right_since = if problem.is_solved_by(&answer) { right_since.or(Some(answer.nodes)) } else { None };
    };
    match contestant.solve(&problem.position, limit, control, &mut watch) {
        Ok(answer) => {
            watch(answer);
            Attempt {
                solved: right_since.is_some(),
                nodes_to_solution: right_since,
                answer: problem.position.to_san(answer.mv),
                mate_in: answer.score.and_then(|score| score.mate_in()),
            }
        }
        Err(fault) => Attempt { solved: false, nodes_to_solution: None, answer: fault.to_string(), mate_in: None },
    }
}
