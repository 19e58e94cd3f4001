// Self-play: each lane plays a game, and a step of the warp enters one node in each.
//
// The host referees. It reads each lane's moves, and gives the lane another game once one is decided.

// A lane whose node ends, or prunes its move, gets this many tries at a next node. Else it sits the step out.
constexpr int TRIES_PER_STEP = 3;
constexpr int ASPIRATION_DEPTH = 3;
constexpr int ASPIRATION_WINDOW = 30;
constexpr int MOST_DEPTH = 20;
// Positions that teach little: those that are not quiet, or whose expected result hardly moves with the score.
constexpr int HASTY_DIVISOR = 4;
constexpr int LOPSIDED = 600;
constexpr int HARD_LIMIT_FACTOR = 8;

struct Turn {
    u16 move;
    i16 score;
    // The network's own, for the host to check.
    i16 evaluation;
    u16 nodes;
};

struct Report {
    u32 game_number;
    u32 length;
    Turn turns[TURNS_PER_REPORT];
};

struct Start {
    Board board;
    u32 lane;
    u32 game_number;
};

inline Visit root_visit(const Progress& progress, Move move) {
    bool is_narrow = progress.depth >= ASPIRATION_DEPTH && abs(progress.score) + progress.window < MOST_EVALUATION;
    int alpha = is_narrow ? progress.score - progress.window : -UNBOUNDED;
    int beta = is_narrow ? progress.score + progress.window : UNBOUNDED;
    return {true, 0, 0, move, alpha, beta, progress.depth, false};
}

inline void begin_search(Progress& progress) {
    progress.ply = -1;
    progress.returned = NO_SCORE;
    progress.nodes = 0;
    progress.depth = 1;
    progress.window = ASPIRATION_WINDOW;
    progress.best_move = {Move::NONE};
}

inline bool is_out_of_nodes(const Progress& progress, int nodes) {
    return progress.best_move.is_real() && progress.nodes >= HARD_LIMIT_FACTOR * nodes;
}

// Between two searches of the root: widens the window, goes a ply deeper, or plays the move.
inline Visit deepen(Game& game, Progress& progress, int nodes, Report& report) {
    const Frame& root = game.frames[0];
    bool is_done = is_out_of_nodes(progress, nodes);
    if (progress.returned != NO_SCORE && !is_done) {
        Visit last = root_visit(progress, {Move::NONE});
        int score = -progress.returned;
        if (score <= last.alpha || score >= last.beta) {
            progress.window = 2 * abs(score - progress.score) + ASPIRATION_WINDOW;
        } else {
            progress.score = score;
            progress.best_move = {root.node.best_move};
            progress.window = ASPIRATION_WINDOW;
            progress.depth++;
            bool is_hasty =
                root.node.is_in_check || load(root.board).is_noisy(progress.best_move) || abs(score) > LOPSIDED;
            is_done = progress.nodes >= (is_hasty ? nodes / HASTY_DIVISOR : nodes) || progress.depth > MOST_DEPTH;
        }
    }
    progress.returned = NO_SCORE;
    if (!is_done) {
        return root_visit(progress, {Move::NONE});
    }
    Move move = progress.best_move;
    report.turns[report.length++] = {u16(move.bits), i16(progress.score), root.node.evaluation,
                                     u16(min(progress.nodes, 0xffff))};
    progress.plies_played++;
    progress.score = -progress.score;
    begin_search(progress);
    return root_visit(progress, move);
}

inline Visit next_visit(Game& game, Progress& progress, int nodes, Report& report) {
    Visit visit = {};
    if (is_out_of_nodes(progress, nodes)) {
        progress.ply = -1;
    }
#pragma unroll 1
    for (int tries = 0; tries < TRIES_PER_STEP; tries++) {
        if (!visit.is_due && progress.ply >= 0) {
            visit = advance(game, progress);
        }
        __syncwarp();
    }
    if (!visit.is_due && progress.ply < 0 && progress.root != Progress::NO_GAME && report.length < TURNS_PER_REPORT) {
        visit = deepen(game, progress, nodes, report);
    }
    __syncwarp();
    return visit;
}

inline Request request_for(const Progress& progress, const Visit& visit, const Arrival& arrival, const Activity& ours,
                           const Activity& theirs) {
    const Board& board = arrival.board;
    Request request;
    request.motifs[MOVER] = Tactics<MOVER>{board, ours, theirs}.motifs();
    request.motifs[OPPONENT] = Tactics<OPPONENT>{board, theirs, ours}.motifs();
    request.change = progress.root == Progress::UNSCORED ? Change{0, 0, 0, Change::EVERYTHING} : arrival.change;
    request.source = visit.source;
    request.target = visit.ply;
    request.colour = progress.colour_at(visit.ply);
    request.mirrored = is_mirrored(board.king(MOVER)) | is_mirrored(board.king(OPPONENT)) << 1;
    request.bucket = (count(board.occupied()) - 1) / (32 / BUCKETS);
    return request;
}

inline void step(const Network& network, Game& game, Accumulator (*accumulators_of_warp)[PLIES], Progress& progress,
                 int nodes, Report& report) {
    Visit visit = next_visit(game, progress, nodes, report);
    Arrival arrival = {};
    int score = visit.is_due ? arrive(game, progress, visit, arrival) : NO_SCORE;
    bool is_open = visit.is_due && score == NO_SCORE;
    __syncwarp();

    Activity ours = {};
    Activity theirs = {};
    Request request = {};
    int keep_below = 0;
    if (is_open) {
        ours = activity_of<MOVER>(arrival.board);
        theirs = activity_of<OPPONENT>(arrival.board);
        request = request_for(progress, visit, arrival, ours, theirs);
        bool goes_on = visit.ply == 0 || (arrival.board.pieces(MOVER, KING) & theirs.all);
        keep_below = goes_on ? ALWAYS_KEPT : evaluation_that_ends(arrival);
    }
    int evaluation = evaluate(network, accumulators_of_warp, is_open, request, arrival.board, keep_below);

    Unordered unordered = {};
    if (is_open) {
        score = open(game, progress, visit, arrival, ours, theirs, clamp(evaluation, -DECISIVE, DECISIVE), unordered);
    }
    order_quiets(unordered);
    if (visit.is_due) {
        bool is_game_over = visit.ply == 0 && score != NO_SCORE;
        progress.root = is_game_over ? Progress::NO_GAME : Progress::SCORED;
        progress.ply = score == NO_SCORE ? visit.ply : visit.ply - 1;
        progress.returned = score == NO_SCORE ? NO_SCORE : -score;
        progress.nodes++;
    }
}

extern "C" __global__ void sizes(u64* bytes) {
    bytes[0] = sizeof(Game);
    bytes[1] = sizeof(Accumulator[PLIES]);
}

extern "C" __global__ void start_games(Game* games, const Start* starts, int count) {
    if (thread_number() < count) {
        const Start& start = starts[thread_number()];
        Game& game = games[start.lane];
        game.frames[0].board = start.board;
        game.progress = {Progress::UNSCORED, start.game_number};
        begin_search(game.progress);
    }
}

// The searches under way have hidden layers of another network.
extern "C" __global__ void search_afresh(Game* games) {
    Progress& progress = games[thread_number()].progress;
    progress.root = progress.root == Progress::NO_GAME ? Progress::NO_GAME : Progress::UNSCORED;
    begin_search(progress);
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS, BLOCKS_PER_PROCESSOR)
    play(const Network* network, Game* games, Accumulator (*accumulators)[PLIES], Report* reports, int nodes,
         int steps) {
    Game& game = games[thread_number()];
    Report& report = reports[thread_number()];
    Progress progress = game.progress;
    report.game_number = progress.game_number;
    report.length = 0;
#pragma unroll 1
    for (int taken = 0; taken < steps; taken++) {
        step(*network, game, accumulators + (thread_number() - lane()), progress, nodes, report);
    }
    game.progress = progress;
}
