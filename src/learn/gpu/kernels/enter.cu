// Entering a node: all that a recursive search would do before its loop over the moves.

constexpr int REPETITION_PLIES = 16;
constexpr int FADING_PER_THOUSAND = 4;
constexpr int MOST_EVALUATION = 9000;
constexpr int REVERSE_FUTILITY_MARGIN = 16;
constexpr int RAZORING_MARGIN = 170;
constexpr int NULL_MOVE_DEPTH = 2;
constexpr int FUTILITY_BASE = 40;
constexpr int FUTILITY_MARGIN = 30;
constexpr int SAFE_QUIETS_DEPTH = 2;
constexpr int DELTA_MARGIN = 300;
constexpr int EVALUATION_HISTORY_RATE = 15;
constexpr int USUAL_QUIET_LOSS = 20;
constexpr int MOST_EVALUATION_MALUS = 800;
constexpr int MOST_EVALUATION_BONUS = 1200;

// Above any score of the network's.
constexpr int ALWAYS_KEPT = 1 << 30;

// Longer cycles are left to the referee.
inline bool repeats(Game& game, const Board& board, u32 plies) {
    bool is_repeated = false;
#pragma unroll
    for (int back = 4; back <= REPETITION_PLIES; back += 2) {
        is_repeated |= back <= board.reversible_plies && game.key_at(plies - back) == u32(board.key >> 32);
    }
    return is_repeated;
}

// A node on its way in.
struct Arrival {
    Board board;
    Entry entry;
    Change change;
    // The score at which the node ends without a move.
    int enough;
};

inline bool is_pv(const Visit& visit) {
    return visit.beta - visit.alpha > 1;
}

inline bool cannot_mate(const Board& board, Side side) {
    Bitboard helpers = board.army(side) & ~board.all(KING);
    return !(helpers & ~board.minors()) && !but_one(helpers);
}

inline int thousandths_unfaded(const Board& board) {
    return 1000 - FADING_PER_THOUSAND * min(int(board.halfmove_clock), 100);
}

// What the search makes of the network's score.
inline int estimate_of(const Arrival& arrival, int evaluation) {
    int least = cannot_mate(arrival.board, OPPONENT) ? 0 : -MOST_EVALUATION;
    int most = cannot_mate(arrival.board, MOVER) ? 0 : MOST_EVALUATION;
    int estimate = clamp(evaluation * thousandths_unfaded(arrival.board) / 1000, least, most);
    bool is_refined = abs(arrival.entry.score) < DECISIVE && arrival.entry.settles(estimate);
    return is_refined ? arrival.entry.score : estimate;
}

// From this score of the network's on, the node ends at once, and no child needs its hidden layer.
inline int evaluation_that_ends(const Arrival& arrival) {
    int unfaded = arrival.enough * 1000 / thousandths_unfaded(arrival.board) + 2;
    bool may_be_lowered = (arrival.entry.bound & Entry::UPPER) && arrival.entry.score < arrival.enough;
    return may_be_lowered || estimate_of(arrival, unfaded) < arrival.enough ? ALWAYS_KEPT : unfaded;
}

inline int damped(int estimate, int beta) {
    return abs(beta) < DECISIVE ? (estimate + beta) / 2 : estimate;
}

// Plays the move. Returns the node's score if the rules or the table know it, and otherwise NO_SCORE.
inline int arrive(Game& game, const Progress& progress, const Visit& visit, Arrival& arrival) {
    Board before = load(game.frames[visit.source].board);
    arrival.board = before.after(visit.move);
    arrival.change = change_by(before, visit.move);
    Entry entry = load(game.entry_for(arrival.board.key));
    bool is_drawn =
        repeats(game, arrival.board, progress.plies_played + visit.ply) || arrival.board.halfmove_clock >= 100;
    if (entry.check != Entry::check_of(arrival.board)) {
        entry = {0, Move::NONE, 0, NO_SCORE, 0, 0};
    }
    entry.score = further_from_mate(entry.score, visit.ply);
    arrival.entry = entry;
    int margin = REVERSE_FUTILITY_MARGIN * visit.depth;
    arrival.enough = visit.depth == 0 ? visit.beta : is_pv(visit) ? UNBOUNDED : visit.beta + margin;
    if (visit.ply == 0) {
        return NO_SCORE;
    }
    if (is_drawn) {
        return 0;
    }
    if (!is_pv(visit) && entry.depth >= visit.depth && entry.settles(visit.beta)) {
        return entry.score;
    }
    int estimate = estimate_of(arrival, entry.evaluation);
    return entry.evaluation != NO_SCORE && estimate >= arrival.enough ? damped(estimate, visit.beta) : NO_SCORE;
}

// A quiet move is credited with what it did to the evaluation.
inline void credit_last_move(Game& game, const Progress& progress, const Visit& visit, int evaluation) {
    int before = game.frames[visit.source].node.evaluation;
    i16& history = game.histories[progress.colour_at(visit.source)].of_squares(visit.move);
    int gain = EVALUATION_HISTORY_RATE * (USUAL_QUIET_LOSS - evaluation - before);
    history = History::nudged(history, clamp(gain, -MOST_EVALUATION_MALUS, MOST_EVALUATION_BONUS));
}

inline int futility_margin(const Node& node) {
    return FUTILITY_BASE + FUTILITY_MARGIN * node.depth;
}

inline Wanted wanted_at(const Node& node, int estimate, Move table_move, bool is_root) {
    if (node.is_in_check || is_root || (node.depth > 0 && node.alpha < -DECISIVE)) {
        return {Wanted::ALL, 0, table_move};
    }
    if (node.depth == 0) {
        return {Wanted::NONE, node.alpha - estimate - DELTA_MARGIN, table_move};
    }
    bool is_futile = estimate + futility_margin(node) <= node.alpha;
    return {is_futile                         ? Wanted::SAFE_CHECKS
            : node.depth <= SAFE_QUIETS_DEPTH ? Wanted::SAFE
                                              : Wanted::ALL,
            0, table_move};
}

inline Node node_for(Game& game, const Visit& visit, const Board& board, int evaluation, int estimate,
                     bool is_in_check) {
    Node node = {};
    node.in_hand = {~0u};
    node.alpha = visit.alpha;
    node.beta = visit.beta;
    node.best = -UNBOUNDED;
    node.last_move = visit.move.bits;
    node.is_pv = is_pv(visit);
    node.is_cut = visit.is_cut;
    node.is_in_check = is_in_check;
    node.evaluation = evaluation;
    bool is_razored = !node.is_pv && !is_in_check && estimate + RAZORING_MARGIN * visit.depth < visit.alpha;
    node.depth = is_razored ? 0 : visit.depth;
    node.is_improving = visit.ply < 2 || node.depth == 0 || evaluation > game.frames[visit.ply - 2].node.evaluation;
    bool has_pieces = board.movers & (board.minors() | board.heavy_pieces());
    bool may_pass = has_pieces && !node.is_pv && !is_in_check && visit.move.is_real();
    node.stage =
        may_pass && node.depth >= NULL_MOVE_DEPTH && estimate >= visit.beta ? Node::NULL_MOVE_DUE : Node::FULL_WINDOW;
    if (node.depth == 0 && !is_in_check) {
        node.best = estimate;
        node.alpha = max(visit.alpha, estimate);
    }
    return node;
}

// Sets up the node's frame and moves, and returns NO_SCORE; or returns the node's score, if it needs no move.
inline int open(Game& game, const Progress& progress, const Visit& visit, const Arrival& arrival, const Activity& ours,
                const Activity& theirs, int evaluation, Unordered& unordered) {
    const Board& board = arrival.board;
    bool is_in_check = board.pieces(MOVER, KING) & theirs.all;
    int estimate = estimate_of(arrival, evaluation);
    if (!is_in_check && arrival.entry.evaluation == NO_SCORE) {
        store(game.entry_for(board.key), {Entry::check_of(board), Move::NONE, 0, i16(evaluation), 0, 0});
    }
    if (!is_in_check && visit.ply > 0 && arrival.change.size == Change::QUIET) {
        credit_last_move(game, progress, visit, evaluation);
    }
    if (!is_in_check && visit.ply > 0 && estimate >= arrival.enough) {
        return damped(estimate, visit.beta);
    }
    if (visit.ply == PLIES - 1) {
        return estimate;
    }

    Frame& frame = game.frames[visit.ply];
    Node node = node_for(game, visit, board, evaluation, estimate, is_in_check);
    Wanted wanted = wanted_at(node, estimate, {arrival.entry.move}, visit.ply == 0);
    Generator generator = {board, ours, theirs, wanted, frame.moves};
    generator.generate();
    if (!generator.has_legal_move) {
        return is_in_check ? visit.ply - MATE : 0;
    }
    if (wanted.quiets != Wanted::ALL) {
        // The node's bound must allow for the moves that were left out.
        int hope = wanted.quiets == Wanted::SAFE_CHECKS ? futility_margin(node) : 0;
        node.best = max(int(node.best), min(estimate + max(hope, generator.most_left_out), int(node.alpha)));
    }
    if (generator.length == 0) {
        return node.best;
    }
    node.listed = generator.length;
    store(frame.node, node);
    store(frame.board, board);
    game.key_at(progress.plies_played + visit.ply) = board.key >> 32;
    if (wanted.quiets >= Wanted::SAFE) {
        unordered = {&frame.moves, &game.histories[progress.colour_at(visit.ply)], visit.move, generator.length};
    }
    return NO_SCORE;
}
