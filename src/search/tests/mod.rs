//! Each test turns on only the knobs that it is about, and watches the real search.

mod agreement;
mod depth_changes;
mod extensions;
mod histories;
mod learning;
mod mates;
mod modern;
mod null_move;
mod pruning;
mod quiescence;
mod reductions;
mod see;
mod stalemate;
mod table;
mod twelve_bugs;

use std::sync::{Arc, mpsc};

use super::trace::Event;
use super::tree::Node;
use super::*;
use crate::chess::{Game, Move, Position, Rules};
use crate::eval::{BoxedEvaluator, Tapered};
use crate::knobs::{Knob, Knobs};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
/// White is a queen up, and all is quiet.
const QUEEN_UP: &str = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const NODE_DEPTH: Depth = Depth::plies(8);

fn position(fen: &str) -> Position {
    Position::from_fen(fen, Rules::Standard).unwrap()
}

fn cp(centipawns: i32) -> Score {
    Score::DRAW + centipawns
}

/// All off, but for `section.key=value` settings. A bare name switches its knob on.
fn knobs(settings: &str) -> Knobs {
    let mut knobs = Knobs::BASE;
    for setting in settings.split_whitespace() {
        let (name, value) = setting.split_once('=').unwrap_or((setting, "true"));
        let knob = Knob::named(name).unwrap();
        (knob.set)(&mut knobs, knob.parse(value).unwrap());
    }
    knobs
}

/// A search that stands at one node of its tree.
struct Probe {
    searcher: Searcher<Traced>,
    events: mpsc::Receiver<Event>,
    position: Position,
    ply: Ply,
}

impl Probe {
    fn new(settings: &str, fen: &str) -> Self {
        Self::in_game(knobs(settings), &Game::new(position(fen)))
    }

    fn in_game(knobs: Knobs, game: &Game) -> Self {
        let (sender, events) = mpsc::channel();
        let config = Traced { knobs, listener: Box::new(move |event| sender.send(event).unwrap()) };
        let mut searcher =
            Searcher::new(config, BoxedEvaluator::new(Tapered::default()), Arc::new(Table::new(1).unwrap()));
        searcher.begin(game, Timer::unlimited());
        searcher.root_depth = NODE_DEPTH.whole();
        Self { searcher, events, position: game.position().clone(), ply: Ply::ROOT }
    }

    fn mv(&self, san: &str) -> Move {
        self.position.parse_san(san).unwrap()
    }

    /// Goes down the tree as the search would, extending what it would extend.
    fn after(mut self, line: &str) -> Self {
        for san in line.split_whitespace() {
            let mv = self.mv(san);
            let child = self.position.play(self.mv(san));
            self.at_node(Window::FULL, NODE_DEPTH, |searcher, node| {
                searcher.picker(node, None);
                let candidate = searcher.candidate(node, mv);
                searcher.push_move(node.position, mv, node.ply);
                searcher.note_move(node, mv);
                searcher.extend(node, candidate, &child, Depth::ZERO);
            });
            self.position = child;
            self.ply = self.ply.next();
        }
        self
    }

    /// Where the node is the root, pretends that a move led there, so that a null move may follow.
    fn below_root(mut self) -> Self {
        self.searcher.stack[self.ply].mv = Some(self.position.legal_moves()[0]);
        self.ply = self.ply.next();
        self
    }

    fn at_node<R>(
        &mut self,
        window: Window,
        depth: Depth,
        act: impl FnOnce(&mut Searcher<Traced>, &mut Node) -> R,
    ) -> R {
        let node = &mut Node::new(&self.position, window, depth, self.ply);
        self.searcher.evaluate_node(node);
        act(&mut self.searcher, node)
    }

    fn evaluation(&mut self) -> Score {
        self.searcher.evaluate(&self.position)
    }

    fn quiesce(&mut self, window: Window) -> Score {
        self.searcher.quiesce::<true>(&self.position, window, self.ply)
    }

    fn search<const PV: bool>(&mut self, window: Window, plies: i32) -> Score {
        self.searcher.search::<PV>(&self.position, window, Depth::plies(plies), self.ply, false)
    }

    fn run(&mut self, depth: u32) -> Report {
        self.searcher.run(&Game::new(self.position.clone()), &Limits::depth(depth), Timer::unlimited(), &mut |_| {})
    }

    /// Those since the last call.
    fn events(&mut self) -> Vec<Event> {
        self.events.try_iter().collect()
    }

    /// What the move costs as the node's `number`th, in quarters of a ply, with alpha at the evaluation.
    fn cost(&mut self, san: &str, number: i32) -> i32 {
        let alpha = self.evaluation();
        self.cost_at(san, number, alpha)
    }

    fn cost_at(&mut self, san: &str, number: i32, alpha: Score) -> i32 {
        let mv = self.mv(san);
        self.events();
        self.at_node(Window::reaching(alpha + 1), NODE_DEPTH, |searcher, node| {
            node.move_count = number - 1;
            let candidate = searcher.candidate(node, mv);
            // The child announces its depth, and returns at once.
            searcher.timer.set_stopped(true);
            searcher.search_move::<false>(node, candidate, Depth::ZERO);
            searcher.timer.set_stopped(false);
        });
        let Event::Node { depth, .. } = self.events()[0] else { panic!("the move was not searched") };
        (NODE_DEPTH - depth).in_quarters()
    }
}
