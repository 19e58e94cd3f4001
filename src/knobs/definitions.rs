//! The knobs. Each line gives the key, type and base value, and after the arrow its role and range.
//!
//! A new technique is off at its base value, so that older variant files keep their meaning.
//! Scores are in centipawns and depths in plies, unless the line says otherwise.

use super::declaration::{Domain, Raw, Rules, margin, technique};
use super::macros::{choice, knobs};

const CHAL: &str = "Chal";
const CHESSML: &str = "ChessML";
const COMMON: &str = "common practice";
const NAGAI: &str = "Nagai";
const RECKLESS: &str = "Reckless";
const ROMSTAD: &str = "Romstad";
const STOCKFISH: &str = "Stockfish pull request 5983";

const TABLE: &[&str] = &["table.enabled"];
const NULL_MOVE: &[&str] = &["null_move.enabled"];
const SINGULAR: &[&str] = &["extensions.singular"];
const PROVER: &[&str] = &["mates.prover"];
const HISTORIES: &[&str] = &["ordering.history", "ordering.continuation_history"];
const BY_EVALUATION: &[&str] = &["ordering.evaluation_history"];
const FAIL_LOW: &[&str] = &["ordering.fail_low_history"];
const THREATS: &[&str] = &["ordering.by_threats"];
const CURVED: &[&str] = &["pruning.curved_futility"];
const LOGARITHMIC: &[&str] = &["reductions.late_moves=logarithmic"];
const SCALED: &[&str] = &["null_move.reduction=scaled"];
const DYNAMIC: &[&str] = &["null_move.reduction=dynamic"];
const CORRECTIONS: &[&str] = &["evaluation.correction_history"];
const MANAGEMENT: &[&str] = &["time.management"];
const SELECTIVE: &[&str] = &["reductions.late_moves=selective"];

choice!(EvaluatorKind {
    Tapered = "tapered", Handcrafted = "handcrafted", Network = "network";
    /// One that another crate defines.
    Own
});
choice!(Driver { Pvs = "pvs", Mtdf = "mtdf" });
choice!(
    /// Static exchange evaluation (SEE): how quiescence recognises a capture that loses material.
    ///
    /// ```
    /// # use standpat::{Config, See, Tapered};
    /// struct Mine;
    ///
    /// impl Config for Mine {
    ///     const NAME: &'static str = "mine";
    ///     const SEE: See = See::PinAware;
    ///     type Evaluator = Tapered;
    /// }
    ///
    /// assert_ne!(Mine::SEE, See::Swap);
    /// ```
    #[non_exhaustive]
    See {
        /// Every capture is searched.
        None = "none",
        /// One look at the square's attackers and defenders, without those behind them.
        AttackTable = "attack-table",
        /// The full exchange on the square.
        Swap = "swap",
        /// The full exchange, leaving out pieces that are pinned to their king.
        PinAware = "pin-aware",
        /// Tord Romstad's: the attack table in simple positions, pin-aware in complicated ones, none in wild ones.
        Adaptive = "adaptive",
    }
);
choice!(Promotions { All = "all", Queen = "queen" });
choice!(NullReduction { Stepped = "stepped", Scaled = "scaled", Dynamic = "dynamic" });
choice!(LateMoves { None = "none", OnePly = "one-ply", Logarithmic = "logarithmic", Selective = "selective" });

knobs! {
    evaluation {
        /// What scores a position: piece-square tables ("tapered"), more terms ("handcrafted"), or a neural network (NNUE).
        evaluator: EvaluatorKind = EvaluatorKind::Tapered => technique(CHAL);
        /// Score hanging pieces. Quiescence resolves them anyway, so this exists to measure that pitfall.
        hanging_term: bool = false => technique(CHESSML);
        /// Shift the evaluation by how far off it has been with the same pawns or pieces.
        correction_history: bool = false => technique(COMMON);
        /// The weight of the pawns' correction, in 128ths.
        correction_pawns: i32 = 12 => margin(0, 64).needs(CORRECTIONS);
        /// The weight of each side's pieces' correction, in 128ths.
        correction_pieces: i32 = 9 => margin(0, 64).needs(CORRECTIONS);
        /// The share of an error that is learned for each ply of depth, in 128ths.
        correction_rate: i32 = 16 => margin(1, 128).needs(CORRECTIONS);
        /// And by how far off it has been after the same two moves.
        correction_by_moves: bool = false => technique(COMMON).needs(CORRECTIONS);
        /// The weight of that correction, in 128ths.
        correction_moves: i32 = 9 => margin(0, 64).needs(&["evaluation.correction_by_moves"]);
        /// Fade the evaluation as the fifty-move count rises.
        fifty_move_fading: bool = false => technique(COMMON);
        /// What it loses with each ply of that count, in thousandths.
        fading_rate: i32 = 5 => margin(0, 10).needs(&["evaluation.fifty_move_fading"]);
        /// With bishop and knight against a bare king, score only how near it is to a mating corner.
        corner_drive: bool = false => technique(COMMON);
        /// Shrink a lead that theory says cannot win, or seldom does, such as a bishop with the wrong rook's pawn.
        known_draws: bool = false => technique(COMMON);
    }

    quiescence {
        /// Quiescence plies at which quiet checks are searched.
        check_plies: i32 = 0 => technique(CHESSML).up_to(4);
        /// Search those checks only when the opponent's king is unsafe.
        checks_by_king_safety: bool = false => technique(ROMSTAD).needs(&["quiescence.check_plies"]);
        /// Skip a capture when stand pat, the victim and a margin together stay below alpha.
        delta_pruning: bool = false => technique(CHESSML);
        /// That margin.
        delta_margin: i32 = 200 => margin(0, 2000).needs(&["quiescence.delta_pruning"]);
        /// Static exchange evaluation (SEE): how losing captures are recognised, to be skipped. "adaptive" goes by complexity (Romstad).
        see: See = See::None => technique(CHESSML).on(See::Swap as i32);
        /// What a capture may lose and still be searched. From 10, a bishop may take a defended knight.
        see_slack: i32 = 0 => margin(0, 200).needs(&["quiescence.see"]);
        /// Skip quiet checks that lose the checking piece.
        safe_checks_only: bool = false => technique(COMMON).needs(&["quiescence.check_plies"]);
        /// Quiescence ply at which a side not in check stands pat. 0 leaves only check evasions.
        depth_limit: Option<i32> = None => technique(CHESSML).up_to(64).on(8);
        /// Probe and store the transposition table.
        table: bool = false => technique(CHESSML).needs(TABLE);
        /// Which promotions are searched.
        promotions: Promotions = Promotions::All => technique(CHESSML);
        /// In check, skip quiet evasions once one move has avoided mate.
        evasion_pruning: bool = false => technique(COMMON);
        /// The evasions that are searched before that.
        least_evasions: i32 = 1 => margin(1, 8).needs(&["quiescence.evasion_pruning"]);
        /// Captures searched at a node; later ones must recapture.
        move_limit: Option<i32> = None => technique(COMMON).up_to(32).on(2);
        /// Return a score that is above beta only halfway from beta, since little search stands behind it.
        damping: bool = false => technique(COMMON);
        /// Fail high at once when just below beta with an enemy piece hanging, unless it is complicated.
        hanging_cutoff: bool = false => technique(ROMSTAD);
        /// How far below beta the evaluation may be for that.
        hanging_shortfall: i32 = 80 => margin(0, 1000).needs(&["quiescence.hanging_cutoff"]);
        /// How far above beta the capture must land.
        hanging_surplus: i32 = 150 => margin(0, 1000).needs(&["quiescence.hanging_cutoff"]);
    }

    search {
        /// Search every depth on the way to a depth limit. Node and time limits always deepen.
        iterative_deepening: bool = false => technique(COMMON);
        /// The root driver: a full or aspirated window, or MTD(f)'s series of zero windows.
        driver: Driver = Driver::Pvs => technique(ROMSTAD);
        /// Principal variation search (PVS): try moves after the first with a zero window.
        zero_window: bool = false => technique(CHAL).needs(&["search.driver=pvs"]);
        /// Start each iteration with a window around the last score, widening it on failure.
        aspiration: bool = false => technique(CHAL).needs(&["search.driver=pvs"]);
        /// Half the first window.
        aspiration_window: i32 = 50 => margin(1, 1000).needs(&["search.aspiration"]);
        /// First depth with such a window.
        aspiration_depth: i32 = 4 => margin(2, 32).needs(&["search.aspiration"]);
        /// The window's width after a failure, in hundredths of the last.
        aspiration_growth: i32 = 200 => margin(110, 400).needs(&["search.aspiration"]);
        /// Search one ply less after each fail high at the root.
        fail_high_reduction: bool = false => technique(COMMON).needs(&["search.aspiration"]);
        /// The most plies that it takes off.
        fail_high_plies: i32 = 3 => margin(1, 8).needs(&["search.fail_high_reduction"]);
        /// After a fail-low at the root, bring beta halfway down to the old alpha.
        beta_follows: bool = false => technique(COMMON).needs(&["search.aspiration"]);
        /// Leave lines that cannot beat a mate already found.
        mate_distance: bool = false => technique(COMMON);
        /// Score at least a draw when one move would repeat a position in the tree.
        upcoming_repetition: bool = false => technique(COMMON);
        /// Bring a fail-high back toward beta, the further the shallower the node.
        damping: bool = false => technique(COMMON);
    }

    table {
        /// The transposition table (TT): remember each position's best move, score and evaluation.
        enabled: bool = false => technique(CHAL);
        /// Return a stored score that is deep enough, off the principal variation.
        cutoffs: bool = false => technique(CHAL).needs(TABLE);
        /// Prune by the stored score where it improves on the evaluation.
        refines_evaluation: bool = false => technique(COMMON).needs(TABLE);
        /// Store the evaluation of a node that is pruned, so that the next visit need not work it out.
        pruned_nodes: bool = false => technique(COMMON).needs(TABLE);
        /// Standing pat is stored only where the table has no searched result.
        keeps_searched: bool = false => technique(COMMON).needs(&["quiescence.table"]);
        /// A result that is too shallow to be stored still leaves its move.
        newer_moves: bool = false => technique(COMMON).needs(TABLE);
        /// Keep results apart by the fifty-move count, in coarse steps, since the evaluation fades with it.
        fifty_move_steps: bool = false => technique(COMMON).needs(TABLE);
        /// A node that fails low below a former PV node counts as one too.
        inherits_pv: bool = false => technique(COMMON).needs(TABLE);
    }

    ordering {
        /// Try the two quiet moves that last cut off at this ply.
        killers: bool = false => technique(CHAL);
        /// Try the quiet move that last refuted the opponent's move.
        countermoves: bool = false => technique(CHESSML);
        /// Order quiet moves by how they have fared.
        history: bool = false => technique(CHAL);
        /// Keep that history apart by whether the move's squares are under attack.
        threat_history: bool = false => technique(COMMON).needs(&["ordering.history"]);
        /// The same, given the moves one and two plies before.
        continuation_history: bool = false => technique(COMMON);
        /// And given the moves four and six plies before. It only orders moves.
        distant_history: bool = false => technique(COMMON).needs(&["ordering.continuation_history"]);
        /// And given where the pawns stand. It only orders moves.
        pawn_history: bool = false => technique(COMMON);
        /// Order captures of equal victims by how they have fared.
        capture_history: bool = false => technique(COMMON);
        /// What that history counts for beside ten times the victim, in 128ths.
        capture_history_weight: i32 = 16 => margin(0, 31).needs(&["ordering.capture_history"]);
        /// Try quiet checks that lose no material early, before late-move pruning can skip them.
        checks_early: bool = false => technique(COMMON);
        /// What such a check counts for, beside half a move's history.
        check_bonus: i32 = 8000 => margin(0, 16_000).needs(&["ordering.checks_early"]);
        /// Try early the quiet moves that escape a lesser piece or safely attack a greater one, and late those that a lesser piece can take.
        by_threats: bool = false => technique(COMMON);
        /// What an escape counts for, beside half a move's history, for each pawn that the piece is worth.
        escape_bonus: i32 = 1250 => margin(0, 3000).needs(THREATS);
        /// What stepping into such an attack costs.
        danger_malus: i32 = 4000 => margin(0, 16_000).needs(THREATS);
        /// What attacking counts for.
        attack_bonus: i32 = 3000 => margin(0, 16_000).needs(THREATS);
        /// Try losing captures and underpromotions after the quiet moves.
        losing_captures_last: bool = false => technique(COMMON);
        /// A capture may lose a little and not be put off: more with a greater victim and a better history.
        lenient_captures: bool = false => technique(COMMON).needs(&["ordering.losing_captures_last"]);
        /// How much, in hundredths of the victim.
        lenience: i32 = 15 => margin(0, 100).needs(&["ordering.lenient_captures"]);
        /// The capture history that allows a centipawn more.
        history_per_lenience: i32 = 150 => margin(10, 2000).needs(&["ordering.lenient_captures"]);
        /// History gained per ply of depth by a move that cuts off, out of 16,384.
        history_bonus: i32 = 200 => margin(1, 1000).needs(HISTORIES);
        /// History lost per ply of depth by each move tried before it, in hundredths of that.
        history_malus: i32 = 100 => margin(0, 150).needs(HISTORIES);
        /// The depth from which both stop growing.
        history_depth: i32 = 10 => margin(1, 10).needs(HISTORIES);
        /// What the loss is divided by grows by this for each move tried earlier, in hundredths.
        malus_decay: i32 = 0 => margin(0, 100).needs(HISTORIES);
        /// What the history by squares gets of a cutoff's gain and losses, in hundredths.
        squares_share: i32 = 100 => margin(0, 300).needs(&["ordering.history"]);
        /// What that history forgets before each search, in hundredths.
        squares_fading: i32 = 0 => margin(0, 49).needs(&["ordering.history"]);
        /// Credit a quiet move's history with what it did to the evaluation.
        evaluation_history: bool = false => technique(COMMON).needs(&["ordering.history"]);
        /// History for each centipawn.
        evaluation_rate: i32 = 24 => margin(0, 100).needs(BY_EVALUATION);
        /// The most that a move gains so.
        evaluation_gain: i32 = 650 => margin(0, 4000).needs(BY_EVALUATION);
        /// The most that it loses.
        evaluation_loss: i32 = 290 => margin(0, 4000).needs(BY_EVALUATION);
        /// The depth from which a position that the table knows teaches nothing more.
        evaluation_depth: i32 = 6 => margin(1, 32).needs(BY_EVALUATION);
        /// Reward the move before a node that fails low against expectation.
        fail_low_history: bool = false => technique(COMMON).needs(&["ordering.history"]);
        /// The least reward, in hundredths of a cutoff's.
        fail_low_base: i32 = 70 => margin(0, 300).needs(FAIL_LOW);
        /// What is added for each move that the parent had met.
        fail_low_per_move: i32 = 13 => margin(0, 50).needs(FAIL_LOW);
        /// The most that this adds.
        fail_low_lateness: i32 = 180 => margin(0, 400).needs(FAIL_LOW);
        /// What is added for the table's move.
        fail_low_table_move: i32 = 85 => margin(0, 300).needs(FAIL_LOW);
        /// What is added when the result is well below the node's evaluation.
        fail_low_drop: i32 = 110 => margin(0, 400).needs(FAIL_LOW);
        /// How far below.
        fail_low_drop_margin: i32 = 50 => margin(0, 300).needs(FAIL_LOW);
        /// What is added when the result is well above the parent's evaluation, for the parent.
        fail_low_gain: i32 = 240 => margin(0, 500).needs(FAIL_LOW);
        /// How far above.
        fail_low_gain_margin: i32 = 70 => margin(0, 300).needs(FAIL_LOW);
        /// The reward in the continuation history, in hundredths of a cutoff's.
        fail_low_continuation: i32 = 50 => margin(0, 200).needs(FAIL_LOW);
        /// The reward of a capture.
        fail_low_capture: i32 = 20 => margin(0, 200).needs(FAIL_LOW);
    }

    pruning {
        /// Prune and reduce less when the evaluation has risen over the last two plies.
        improving: bool = false => technique(COMMON);
        /// Once node pruning has failed, an evaluation at or above beta counts as improving too.
        improving_at_beta: bool = false => technique(COMMON).needs(&["pruning.improving"]);
        /// Reverse futility pruning (RFP): return the evaluation when it is far above beta.
        reverse_futility: bool = false => technique(CHAL);
        /// How far, per ply of depth.
        reverse_futility_margin: i32 = 70 => margin(0, 500).needs(&["pruning.reverse_futility"]);
        /// Greatest depth for that.
        reverse_futility_depth: i32 = 7 => margin(1, 32).needs(&["pruning.reverse_futility"]);
        /// That margin grows with the square of the depth too, and with the size of the correction; the score returned is near beta.
        curved_futility: bool = false => technique(RECKLESS).needs(&["pruning.reverse_futility"]);
        /// Its factor on the square, in sixteenths.
        curve_square: i32 = 72 => margin(0, 400).needs(CURVED);
        /// What is taken off when the evaluation is improving.
        curve_improving: i32 = 30 => margin(0, 200).needs(CURVED);
        /// The share of the correction that is added, in hundredths.
        curve_correction: i32 = 50 => margin(0, 300).needs(CURVED);
        /// What is added when the table's move is quiet.
        curve_quiet_move: i32 = 0 => margin(0, 200).needs(CURVED);
        /// How far the score goes back to beta, in hundredths.
        curve_damping: i32 = 70 => margin(0, 100).needs(CURVED);
        /// No reverse futility pruning at a former PV node.
        spare_former_pv: bool = false => technique(COMMON).needs(&["pruning.reverse_futility"]);
        /// Return an evaluation that reaches beta when there is no sign of danger.
        static_null_move: bool = false => technique(ROMSTAD);
        /// Greatest depth at which reaching beta is enough.
        static_null_move_depth: i32 = 2 => margin(1, 8).needs(&["pruning.static_null_move"]);
        /// How far above beta the evaluation must be for each further ply.
        static_null_move_margin: i32 = 150 => margin(0, 2000).needs(&["pruning.static_null_move"]);
        /// Trust quiescence when the evaluation is far below alpha.
        razoring: bool = false => technique(COMMON);
        /// How far, per ply of depth.
        razoring_margin: i32 = 250 => margin(0, 1000).needs(&["pruning.razoring"]);
        /// Greatest depth for that.
        razoring_depth: i32 = 4 => margin(1, 16).needs(&["pruning.razoring"]);
        /// Cut off when a capture beats beta by a margin in a shallower search.
        probcut: bool = false => technique(COMMON);
        /// That margin.
        probcut_margin: i32 = 200 => margin(1, 1000).needs(&["pruning.probcut"]);
        /// How many plies shallower that search is. It is tried only where that leaves a ply.
        probcut_reduction: i32 = 4 => margin(2, 12).needs(&["pruning.probcut"]);
        /// Skip quiet moves that give no check when the evaluation is well below alpha.
        futility: bool = false => technique(COMMON);
        /// How far below, at least.
        futility_base: i32 = 100 => margin(0, 1000).needs(&["pruning.futility"]);
        /// How much further per ply of depth.
        futility_margin: i32 = 100 => margin(0, 500).needs(&["pruning.futility"]);
        /// Greatest depth for that, after the move's reduction.
        futility_depth: i32 = 8 => margin(1, 32).needs(&["pruning.futility"]);
        /// What a history of 16,384 adds to a move's margin.
        futility_history: i32 = 0 => margin(0, 500).needs(&["pruning.futility"]);
        /// What a former PV node adds to the depth by which futility and SEE prune its quiet moves, in hundredths of a ply.
        former_pv_relief: i32 = 0 => margin(0, 300).needs(LOGARITHMIC);
        /// Skip a losing capture when the evaluation is far below alpha.
        capture_futility: bool = false => technique(COMMON).needs(&["ordering.losing_captures_last"]);
        /// How far below, per ply of depth.
        capture_futility_margin: i32 = 120 => margin(0, 1000).needs(&["pruning.capture_futility"]);
        /// Greatest depth for that.
        capture_futility_depth: i32 = 6 => margin(1, 32).needs(&["pruning.capture_futility"]);
        /// Late move pruning (LMP): skip the remaining quiet moves after a count that grows with the square of the depth.
        late_moves: bool = false => technique(COMMON);
        /// That count at depth zero.
        late_moves_base: i32 = 3 => margin(1, 32).needs(&["pruning.late_moves"]);
        /// Its factor on the square of the depth, in sixteenths.
        late_moves_slope: i32 = 16 => margin(1, 64).needs(&["pruning.late_moves"]);
        /// It spares checks.
        spare_checks: bool = false => technique(RECKLESS).needs(&["pruning.late_moves"]);
        /// Skip quiet moves with a very bad history near the leaves.
        history: bool = false => technique(COMMON).needs(HISTORIES);
        /// How bad, per ply of depth.
        history_margin: i32 = 2500 => margin(0, 16000).needs(&["pruning.history"]);
        /// Greatest depth for that.
        history_depth: i32 = 4 => margin(1, 16).needs(&["pruning.history"]);
        /// Skip captures and checks that lose material by SEE.
        see_captures: bool = false => technique(STOCKFISH);
        /// How much they may lose per ply of depth.
        see_captures_margin: i32 = 90 => margin(0, 500).needs(&["pruning.see_captures"]);
        /// Skip other quiet moves that lose material by SEE.
        see_quiets: bool = false => technique(COMMON);
        /// How much they may lose, times the square of the depth.
        see_quiets_margin: i32 = 25 => margin(0, 500).needs(&["pruning.see_quiets"]);
        /// Greatest depth at which SEE skips a move.
        see_depth: i32 = 10 => margin(1, 32).needs(&["pruning.see_captures", "pruning.see_quiets"]);
    }

    null_move {
        /// Null-move pruning (NMP): cut off when passing still reaches beta in a shallower search. Never with pawns alone.
        enabled: bool = false => technique(CHAL);
        /// Least depth for that.
        depth: i32 = 3 => margin(1, 16).needs(NULL_MOVE);
        /// Pass only when the evaluation reaches beta.
        by_evaluation: bool = false => technique(ROMSTAD).needs(NULL_MOVE);
        /// Pass only if the static evaluation leads beta by a margin, which shrinks with depth.
        by_lead: bool = false => technique(COMMON).needs(NULL_MOVE);
        /// That margin at depth zero.
        lead: i32 = 60 => margin(0, 500).needs(&["null_move.by_lead"]);
        /// What each ply of depth takes off it.
        lead_per_ply: i32 = 8 => margin(0, 50).needs(&["null_move.by_lead"]);
        /// Pass only at nodes that are expected to cut off.
        cut_nodes_only: bool = false => technique(COMMON).needs(NULL_MOVE);
        /// The reduction R is 2, or 3 from depth 6 ("stepped"); grows with depth and evaluation ("scaled"); or goes from 1 to 5 by danger ("dynamic").
        reduction: NullReduction = NullReduction::Stepped => technique(ROMSTAD).needs(NULL_MOVE);
        /// The scaled R at depth zero, in twelfths of a ply.
        scaled_base: i32 = 36 => margin(0, 96).needs(SCALED);
        /// What it grows by with each ply of depth, in twelfths.
        scaled_slope: i32 = 4 => margin(0, 12).needs(SCALED);
        /// The lead over beta that adds a ply to it, up to three.
        scaled_lead: i32 = 200 => margin(20, 1000).needs(SCALED);
        /// The lead over beta that makes the dynamic R four.
        huge_lead: i32 = 200 => margin(0, 2000).needs(DYNAMIC);
        /// The lead that makes it five.
        extreme_lead: i32 = 600 => margin(0, 4000).needs(DYNAMIC);
        /// Confirm deep cutoffs by a search without null moves, against zugzwang.
        verification: bool = false => technique(COMMON).needs(NULL_MOVE);
        /// Least depth for that.
        verification_depth: i32 = 12 => margin(1, 32).needs(&["null_move.verification"]);
        /// Just after a reduction, fail low at once when passing shows a threat, so that the move is searched again.
        threat_return: bool = false => technique(ROMSTAD).needs(NULL_MOVE);
        /// How far below beta the pass must fall to show a threat.
        threat_margin: i32 = 200 => margin(0, 2000).needs(&["null_move.threat_return"]);
    }

    reductions {
        /// Late move reductions (LMR). Search late moves less deeply: quiet ones by "one-ply" off the principal variation, by a "logarithmic" rule, or by how bad they look ("selective", Romstad).
        late_moves: LateMoves = LateMoves::None => technique(CHAL);
        /// Moves searched in full before any is reduced.
        after_moves: i32 = 3 => margin(1, 32).needs(&["reductions.late_moves"]);
        /// Least depth for a reduction.
        depth: i32 = 3 => margin(2, 16).needs(&["reductions.late_moves"]);
        /// The logarithmic rule's constant, in hundredths of a ply.
        base: i32 = 80 => margin(0, 300).needs(LOGARITHMIC);
        /// Its factor on ln(depth) times ln(moves), in hundredths.
        slope: i32 = 42 => margin(0, 150).needs(LOGARITHMIC);
        /// What the rule adds when the evaluation is not improving, in hundredths of a ply.
        not_improving: i32 = 75 => margin(0, 300).needs(LOGARITHMIC);
        /// It adds nothing in check, where there is no evaluation.
        neutral_evasions: bool = false => technique(COMMON).needs(LOGARITHMIC);
        /// What it takes off on the principal variation, in hundredths.
        on_pv: i32 = 50 => margin(0, 300).needs(LOGARITHMIC);
        /// What it takes off at a node that is on it or has been, in hundredths.
        once_on_pv: i32 = 50 => margin(0, 300).needs(LOGARITHMIC);
        /// At such a node, add nothing for a cut node, and take more off by what the table says.
        by_pv_entry: bool = false => technique(RECKLESS).needs(LOGARITHMIC);
        /// How much when its score is above alpha, in hundredths of a ply.
        good_entry_relief: i32 = 60 => margin(0, 300).needs(&["reductions.by_pv_entry"]);
        /// How much when it is as deep as the node.
        deep_entry_relief: i32 = 70 => margin(0, 300).needs(&["reductions.by_pv_entry"]);
        /// What it takes off for a window as wide as the root's, and less for a narrower one.
        window_relief: i32 = 0 => margin(0, 300).needs(LOGARITHMIC);
        /// What it adds once a move has raised alpha.
        after_best_move: i32 = 0 => margin(0, 300).needs(LOGARITHMIC);
        /// What it takes off for each centipawn by which the correction's size passes 18, in hundredths of a ply. A smaller correction adds as much.
        correction_relief: i32 = 0 => margin(0, 10).needs(LOGARITHMIC);
        /// Let the rule go below zero, and so add a ply. Every late move is then expected to be refuted, reduced or not.
        negative: bool = false => technique(COMMON).needs(LOGARITHMIC);
        /// Reduce captures and checks too, but less.
        forcing_moves: bool = false => technique(COMMON).needs(LOGARITHMIC);
        /// By how much less, in hundredths of a ply.
        forcing_relief: i32 = 100 => margin(0, 300).needs(&["reductions.forcing_moves"]);
        /// Reduce more at nodes that are expected to cut off.
        cut_nodes: bool = false => technique(COMMON).needs(LOGARITHMIC);
        /// By how much, in hundredths of a ply.
        cut_node_extra: i32 = 150 => margin(0, 400).needs(&["reductions.cut_nodes"]);
        /// Reduce moves with a good history less, and those with a bad one more.
        by_history: bool = false => technique(COMMON).needs(LOGARITHMIC);
        /// History that is worth one ply.
        history_per_ply: i32 = 8000 => margin(1000, 32000).needs(&["reductions.by_history"]);
        /// Captures too, by twice their own history.
        by_capture_history: bool = false => technique(COMMON).needs(&["reductions.by_history"]);
        /// Reduce quiet moves more when the table's move is a capture.
        by_table_move: bool = false => technique(COMMON).needs(LOGARITHMIC);
        /// By how much, in hundredths of a ply.
        table_move_extra: i32 = 90 => margin(0, 300).needs(&["reductions.by_table_move"]);
        /// Give back or take a ply after a reduced move, once the evaluation shows how good it was.
        hindsight: bool = false => technique(COMMON).needs(LOGARITHMIC);
        /// The reduction from which a move that gains gets a ply back.
        hindsight_plies: i32 = 3 => margin(1, 8).needs(&["reductions.hindsight"]);
        /// The loss from which a reduced move gives up another.
        hindsight_loss: i32 = 90 => margin(0, 500).needs(&["reductions.hindsight"]);
        /// Search again a ply deeper or shallower, by how well the reduced search went.
        adaptive_research: bool = false => technique(COMMON).needs(LOGARITHMIC);
        /// The lead over the best score that earns the ply.
        deeper_lead: i32 = 50 => margin(0, 300).needs(&["reductions.adaptive_research"]);
        /// The lead below which one is lost.
        shallower_lead: i32 = 8 => margin(0, 100).needs(&["reductions.adaptive_research"]);
        /// Exemption 1: do not reduce a move that is extended.
        spare_extended: bool = false => technique(ROMSTAD).needs(SELECTIVE);
        /// Exemption 2: do not reduce when one of the last two moves was extended.
        spare_after_extension: bool = false => technique(ROMSTAD).needs(SELECTIVE);
        /// Exemption 3: do not reduce a move that threatens mate or a piece, or saves a hanging piece.
        spare_threats: bool = false => technique(ROMSTAD).needs(SELECTIVE);
        /// Exemption 4: do not reduce a move that makes the evaluation, or a part of it, jump.
        spare_jumps: bool = false => technique(ROMSTAD).needs(SELECTIVE);
        /// The rise that counts as a jump.
        jump: i32 = 50 => margin(1, 1000).needs(&["reductions.spare_jumps"]);
        /// Exemption 5: do not reduce a move that has often cut off, for the nodes searched.
        spare_history: bool = false => technique(ROMSTAD).needs(SELECTIVE);
        /// Often is once in this many nodes.
        nodes_per_cutoff: i32 = 1000 => margin(1, 100_000).needs(&["reductions.spare_history"]);
        /// Internal iterative reduction (IIR): search a ply less when the table has no move.
        internal_iterative: bool = false => technique(COMMON).needs(TABLE);
        /// Least depth for that.
        internal_iterative_depth: i32 = 4 => margin(2, 16).needs(&["reductions.internal_iterative"]);
        /// Take a ply off the rest of a node's moves each time that one raises alpha.
        after_alpha: bool = false => technique(COMMON);
        /// Greatest depth for that.
        after_alpha_depth: i32 = 13 => margin(3, 32).needs(&["reductions.after_alpha"]);
    }

    extensions {
        /// Extend checks by a ply.
        check: bool = false => technique(COMMON);
        /// Extend the only reply to a check.
        single_reply: bool = false => technique(ROMSTAD);
        /// Extend a move that threatens mate in one.
        mate_threat: bool = false => technique(ROMSTAD);
        /// Extend a recapture that restores the material.
        recapture: bool = false => technique(ROMSTAD);
        /// Extend a pawn's move to the seventh rank.
        pawn_to_seventh: bool = false => technique(ROMSTAD);
        /// The size of those four, in quarters of a ply.
        quarters: i32 = 2 => margin(1, 4).needs(&["extensions.single_reply", "extensions.mate_threat", "extensions.recapture", "extensions.pawn_to_seventh"]);
        /// Extend a move by how sharply it raises the pressure on the enemy king.
        king_pressure: bool = false => technique(ROMSTAD);
        /// Extend a move by how sharply it raises the passed-pawn score.
        passed_pawns: bool = false => technique(ROMSTAD);
        /// The rise that earns a quarter of a ply.
        rise_per_quarter: i32 = 60 => margin(1, 1000).needs(&["extensions.king_pressure", "extensions.passed_pawns"]);
        /// Extend the table's move when a shallower search finds no other nearly as good.
        singular: bool = false => technique(COMMON).needs(TABLE);
        /// Least depth for that.
        singular_depth: i32 = 7 => margin(4, 32).needs(SINGULAR);
        /// How much worse the others must be, in sixteenths of a centipawn per ply of depth.
        singular_margin: i32 = 20 => margin(1, 160).needs(SINGULAR);
        /// How much shallower than the node the table's result may be.
        singular_slack: i32 = 3 => margin(0, 8).needs(SINGULAR);
        /// That margin is a quarter with an exact entry, and a whole one more at a former PV node.
        singular_by_entry: bool = false => technique(RECKLESS).needs(SINGULAR);
        /// Below that depth, extend the table's move when it cut off although the evaluation is below alpha.
        shallow_singular: bool = false => technique(COMMON).needs(SINGULAR);
        /// How far below.
        shallow_shortfall: i32 = 25 => margin(0, 300).needs(&["extensions.shallow_singular"]);
        /// Extend by two plies when the others are worse still.
        double: bool = false => technique(COMMON).needs(SINGULAR);
        /// By how much more.
        double_margin: i32 = 20 => margin(0, 500).needs(&["extensions.double"]);
        /// The most such extensions on one line.
        most_doubles: i32 = 8 => margin(1, 16).needs(&["extensions.double"]);
        /// Extend so on the principal variation too.
        double_on_pv: bool = false => technique(COMMON).needs(&["extensions.double"]);
        /// How much worse again the others must be there.
        pv_margin: i32 = 100 => margin(0, 500).needs(&["extensions.double_on_pv"]);
        /// Extend by three plies when the others are worse than for two.
        triple: bool = false => technique(COMMON).needs(&["extensions.double"]);
        /// By how much.
        triple_margin: i32 = 20 => margin(0, 500).needs(&["extensions.triple"]);
        /// Cut off when that search shows that another move reaches beta too.
        multi_cut: bool = false => technique(COMMON).needs(SINGULAR);
        /// How far its score goes back to beta, in hundredths.
        multi_cut_damping: i32 = 0 => margin(0, 100).needs(&["extensions.multi_cut"]);
        /// Search the table's move less deeply when it is not singular and a cutoff is likely.
        negative: bool = false => technique(COMMON).needs(SINGULAR);
        /// By how many plies, when the table's score reaches beta.
        negative_plies: i32 = 1 => margin(1, 3).needs(&["extensions.negative"]);
        /// By how many, at other nodes that are expected to cut off.
        negative_cut_node_plies: i32 = 1 => margin(0, 3).needs(&["extensions.negative"]);
    }

    signals {
        /// Pressure from which a king is unsafe.
        unsafe_king: i32 = 80 => margin(0, 2000).needs(&["quiescence.checks_by_king_safety", "pruning.static_null_move", "null_move.reduction=dynamic"]);
        /// Passed-pawn score from which the pawns are a danger.
        strong_passers: i32 = 100 => margin(0, 2000).needs(&["null_move.reduction=dynamic"]);
        /// Complexity from which a position is complicated: pin-aware SEE, and no hanging-piece cutoff.
        complicated: i32 = 4 => margin(0, 64).needs(&["quiescence.see=adaptive", "quiescence.hanging_cutoff"]);
        /// Complexity from which a position is wild: no SEE.
        wild: i32 = 9 => margin(0, 64).needs(&["quiescence.see=adaptive"]);
    }

    stalemate {
        /// Quiescence looks for stalemate when a side's last rook or queen has just been captured.
        quiescence: bool = false => technique(STOCKFISH);
        /// SEE pruning spares the sacrifice of the last mobile piece when a draw would do.
        spare_sacrifice: bool = false => technique(STOCKFISH).needs(&["pruning.see_captures"]);
        /// Store mates and stalemates six plies deeper than they were searched.
        deep_entries: bool = false => technique(STOCKFISH).needs(TABLE);
    }

    mates {
        /// Between iterations, look for a mate by proof-number search: for `go mate`, and once the game is decided.
        prover: bool = false => technique(NAGAI);
        /// The score from which it is.
        decided: i32 = 600 => margin(0, 20_000).needs(PROVER);
        /// It also looks when the opponent has at most this many moves.
        cramped: i32 = 4 => margin(0, 218).needs(PROVER);
        /// In any other position it goes on while its proof number is below this many times the square root of the nodes.
        hope: i32 = 0 => margin(0, 100).needs(PROVER);
        /// The most nodes that it gets, for every hundred of the main search.
        share: i32 = 150 => margin(0, 1000).needs(PROVER);
        /// The longest mate that it looks for, in moves.
        longest: i32 = 12 => margin(1, 63).needs(PROVER);
    }

    time {
        /// Finish iterations, and start none past a target. Off, each move takes an even share of the clock.
        management: bool = false => technique(COMMON);
        /// The moves that the clock must last for, when the game does not say. A move's share is one of them.
        horizon: i32 = 22 => margin(8, 60);
        /// The part of the increment that joins that share, in hundredths.
        increment_share: i32 = 75 => margin(0, 100);
        /// No iteration starts past this much of the share, in sixtieths.
        soft_limit: i32 = 40 => margin(10, 120).needs(MANAGEMENT);
        /// The search stops at this much of the share, in hundredths.
        hard_limit: i32 = 400 => margin(200, 3000).needs(MANAGEMENT);
        /// Spend less while the best move stays the same.
        stability: bool = false => technique(COMMON).needs(MANAGEMENT);
        /// How strongly, in hundredths.
        stability_weight: i32 = 100 => margin(0, 300).needs(&["time.stability"]);
        /// Spend less when the best move took most of the nodes.
        node_share: bool = false => technique(COMMON).needs(MANAGEMENT);
        /// How strongly, in hundredths.
        node_share_weight: i32 = 100 => margin(0, 300).needs(&["time.node_share"]);
        /// Spend more when the score has fallen since the last iterations, and less when it has risen.
        score_trend: bool = false => technique(COMMON).needs(MANAGEMENT);
        /// How much for each centipawn, in thousandths.
        score_trend_weight: i32 = 15 => margin(0, 100).needs(&["time.score_trend"]);
        /// When the game does not say how long the clock must last, count on more moves early in the game, and fewer late.
        by_move_number: bool = false => technique(RECKLESS);
        /// The moves added to the horizon at the start. They halve every ten moves.
        early_moves: i32 = 30 => margin(0, 100).needs(&["time.by_move_number"]);
    }
}
