// All that one lane keeps of its game and its search.

constexpr int MATE = 32000;
constexpr int DECISIVE = MATE - 1000;
constexpr int UNBOUNDED = MATE + 1;
constexpr int NO_SCORE = -32768;
constexpr int TABLE_ENTRIES = 1 << 12;
constexpr int KEPT_KEYS = 64;

struct alignas(16) Entry {
    enum Bound { LOWER = 1, UPPER = 2, EXACT = LOWER | UPPER };
    u32 check;
    u32 move;
    i16 score;
    // The network's own.
    i16 evaluation;
    i16 depth;
    u16 bound;

    // Scores fade with the fifty-move count, so its coarse steps tell entries apart.
    static u32 check_of(const Board& board) { return board.key >> 20 ^ max(board.halfmove_clock / 8, 1); }
    bool settles(int beta) const { return bound & (score >= beta ? LOWER : UPPER); }
};

struct alignas(16) Node {
    // How the move in hand is being searched.
    enum Stage : u8 { NULL_MOVE_DUE, NULL_MOVE, REDUCED, ZERO_WINDOW, FULL_WINDOW };
    u64 quiets_tried;
    Listed in_hand;
    i16 alpha;
    i16 beta;
    i16 best;
    u16 best_move;
    u16 last_move;
    i8 depth;
    Stage stage;
    u8 listed;
    u8 searched;
    bool is_pv;
    bool is_cut;
    bool is_in_check;
    bool is_improving;
    // The network's own.
    i16 evaluation;
};

struct Frame {
    Node node;
    Board board;
    MoveList moves;
};

// What stays in registers from step to step.
struct Progress {
    enum Root { NO_GAME, UNSCORED, SCORED };
    Root root;
    u32 game_number;
    int plies_played;
    // That of the node to go on with, or -1 between two searches of the root.
    int ply;
    // What its last move scored, for the side that moves there, until it has been told.
    int returned;
    int nodes;
    int depth;
    int window;
    // From the last whole iteration.
    int score;
    Move best_move;

    int colour_at(int ply) const { return (plies_played + ply) & 1; }
};

struct alignas(128) Game {
    Frame frames[PLIES];
    Entry table[TABLE_ENTRIES];
    History histories[2];
    // For each colour, a ring of the positions in which it was to move.
    u32 keys[2][KEPT_KEYS];
    Progress progress;

    Entry& entry_for(u64 key) { return table[key / (~u64(0) / TABLE_ENTRIES + 1)]; }
    u32& key_at(u32 plies) { return keys[plies % 2][plies / 2 % KEPT_KEYS]; }
};

// The next node to enter: what `move` leads to from the position at `source`.
struct Visit {
    bool is_due;
    int source;
    int ply;
    Move move;
    int alpha;
    int beta;
    int depth;
    bool is_cut;
};

// The table counts a mate from its position, and the search from the root.
inline int further_from_mate(int score, int plies) {
    return score > DECISIVE ? score - plies : score < -DECISIVE ? score + plies : score;
}
