// One turn of a node's loop over its moves. Quiescence is the same loop, at a depth of 0.

constexpr int NULL_MOVE_REDUCTION = 4;
constexpr int LATE_MOVES_BASE = 8;
constexpr int LATE_MOVES_SQUARE = 40;
constexpr int QUIESCENCE_EVASIONS = 2;
constexpr int EXCHANGE_MARGIN = 220;
constexpr int HISTORY_BONUS = 150;
constexpr int HISTORY_MALUS = 150;
// In hundredths of a ply.
constexpr int REDUCTION_BASE = 50;
constexpr int REDUCTION_SLOPE = 80;
constexpr int REDUCTION_AT_CUT_NODES = 100;
constexpr int REDUCTION_IF_NOT_IMPROVING = 40;
constexpr int RELIEF_ON_PV = 20;
constexpr int RELIEF_IF_FORCING = 90;
constexpr int PRIORITY_PER_RELIEF = 30;

inline Visit child_of(const Node& node, int ply, int reduction) {
    Move move = node.stage == Node::NULL_MOVE ? Move{Move::PASS} : node.in_hand.move();
    bool is_full = node.stage == Node::FULL_WINDOW;
    int beta = is_full ? node.beta : node.alpha + 1;
    bool is_cut = node.stage == Node::REDUCED || (!node.is_cut && !(is_full && node.is_pv));
    return {true, ply, ply + 1, move, -beta, -node.alpha, max(node.depth - 1 - reduction, 0), is_cut};
}

// Returns whether the move must be searched again, as the node's stage now says.
inline bool take_score(Node& node, int score) {
    if (node.stage == Node::NULL_MOVE) {
        node.best = score >= node.beta ? (score > DECISIVE ? node.beta : score) : node.best;
        return false;
    }
    if (score > node.alpha && (node.stage == Node::REDUCED || (node.stage == Node::ZERO_WINDOW && node.is_pv))) {
        node.stage = Node::Stage(node.stage + 1);
        return true;
    }
    node.best = max(int(node.best), score);
    if (score > node.alpha) {
        node.alpha = score;
        node.best_move = node.in_hand.move().bits;
    }
    return false;
}

inline bool is_too_late(const Node& node, Listed listed) {
    int late = LATE_MOVES_BASE + LATE_MOVES_SQUARE * node.depth * node.depth / (node.is_improving ? 8 : 16);
    bool is_spared = node.depth > 0 && (listed.bits & Listed::CHECKS);
    return listed.priority() < GOOD_CAPTURE - BAD_CAPTURE && !is_spared && node.best > -DECISIVE &&
           node.searched >= (node.depth > 0 ? late : QUIESCENCE_EVASIONS);
}

inline int reduction_of(const Node& node, Listed listed) {
    if (node.depth < 2 || node.searched < 2) {
        return 0;
    }
    int hundredths = REDUCTION_BASE + int(REDUCTION_SLOPE * __logf(node.depth) * __logf(node.searched));
    hundredths += node.is_cut * REDUCTION_AT_CUT_NODES + !node.is_improving * REDUCTION_IF_NOT_IMPROVING;
    hundredths -= node.is_pv * RELIEF_ON_PV;
    hundredths -= listed.is_quiet() ? (listed.priority() - QUIET) / PRIORITY_PER_RELIEF : RELIEF_IF_FORCING;
    return clamp(hundredths / 100, 0, node.depth - 2);
}

// A capture that may lose is looked at once it is due: it is dropped, put off until after the quiet moves, or searched.
inline bool passes_exchange(Frame& frame, Node& node, const Board& board, bool is_root) {
    Listed listed = node.in_hand;
    bool is_put_off = listed.priority() < QUIET;
    bool is_needed = listed.priority() == TABLE_MOVE || (is_put_off && (is_root || node.best < -DECISIVE));
    if (is_needed || exchange_gains(board, listed.move(), is_put_off ? -EXCHANGE_MARGIN * node.depth : 0)) {
        return true;
    }
    if (!is_put_off && (node.depth > 0 || node.is_in_check) && node.listed < MOST_MOVES) {
        frame.moves.listed[node.listed++] = listed.promoted_by(BAD_CAPTURE - GOOD_CAPTURE).bits;
    }
    return false;
}

inline void leave(Game& game, Progress& progress, const Node& node, const Board& board) {
    Move best_move = {node.best_move};
    bool is_cutoff = node.best >= node.beta;
    if (is_cutoff && node.depth > 0 && best_move.is_real() && !board.is_noisy(best_move)) {
        History& history = game.histories[progress.colour_at(progress.ply)];
        int depth = min(int(node.depth), 6);
        history.learn(node.quiets_tried, {node.last_move}, HISTORY_BONUS * depth, HISTORY_MALUS * depth);
    }
    int score = node.best == -UNBOUNDED ? node.alpha : node.best;
    Entry& place = game.entry_for(board.key);
    Entry old = load(place);
    bool is_same = old.check == Entry::check_of(board);
    u16 bound = is_cutoff ? Entry::LOWER : best_move.is_real() ? Entry::EXACT : Entry::UPPER;
    if (!is_same || bound == Entry::EXACT || node.depth + 2 > old.depth) {
        u32 move = best_move.is_real() || !is_same ? best_move.bits : old.move;
        i16 evaluation = node.is_in_check ? NO_SCORE : node.evaluation;
        i16 stored_score = further_from_mate(score, -progress.ply);
        store(place, {Entry::check_of(board), move, stored_score, evaluation, node.depth, bound});
    }
    if (progress.ply == 0) {
        game.frames[0].node.best_move = node.best_move;
    }
    progress.returned = -score;
    progress.ply--;
}

// Takes in the last move's score, and picks the next move or leaves the node.
inline Visit advance(Game& game, Progress& progress) {
    int ply = progress.ply;
    Frame& frame = game.frames[ply];
    Node node = load(frame.node);
    Board board = load(frame.board);
    int reduction = 0;
    bool is_due = progress.returned != NO_SCORE && take_score(node, progress.returned);
    progress.returned = NO_SCORE;
    if (node.stage == Node::NULL_MOVE_DUE) {
        node.stage = Node::NULL_MOVE;
        reduction = NULL_MOVE_REDUCTION - 1 + node.depth / 4;
        is_due = true;
    }
    if (!is_due) {
        Listed next = frame.moves.next(node.best < node.beta ? node.listed : 0, node.in_hand);
        if (next.bits == 0 || (ply > 0 && is_too_late(node, next))) {
            leave(game, progress, node, board);
            return {};
        }
        node.in_hand = next;
        is_due = !(next.bits & Listed::DOUBTFUL) || passes_exchange(frame, node, board, ply == 0);
        reduction = reduction_of(node, next);
        bool is_first = node.searched == 0 || node.depth == 0;
        node.stage = is_first ? Node::FULL_WINDOW : reduction > 0 ? Node::REDUCED : Node::ZERO_WINDOW;
        node.searched += is_due;
        node.quiets_tried =
            board.is_noisy(next.move()) ? node.quiets_tried : node.quiets_tried << 16 | next.move().bits;
    }
    store(frame.node, node);
    Visit visit = child_of(node, ply, reduction);
    visit.is_due = is_due;
    return visit;
}
