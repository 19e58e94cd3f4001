// Which quiet moves have done well in this lane's games.

constexpr int MOST_HISTORY = 2500;
constexpr int REMEMBERED_QUIETS = 4;
constexpr int REPLIES = 1 << 13;

// One for each colour.
struct History {
    i16 by_squares[64 * 64];
    // By the piece and its square, after the same of the move before. Many share a place.
    i16 by_reply[REPLIES];

    i16& of_squares(Move move) { return by_squares[move.from() * 64 + move.to()]; }
    i16& of_reply(Move move, Move last) { return by_reply[((move.bits >> 6) + (last.bits >> 6) * 1237) % REPLIES]; }

    // The further a value is from zero, the less it moves on.
    static int nudged(int value, int bonus) { return value + bonus - value * abs(bonus) / MOST_HISTORY; }

    // `tried` has 16 bits for each move, with the one that cut off in the lowest.
    void learn(u64 tried, Move last, int bonus, int malus) {
        // All are read before any is written, so that the lane waits for memory once.
        Move moves[REMEMBERED_QUIETS];
        int squares[REMEMBERED_QUIETS];
        int replies[REMEMBERED_QUIETS];
#pragma unroll
        for (int index = 0; index < REMEMBERED_QUIETS; index++) {
            moves[index] = {u16(tried >> 16 * index)};
            squares[index] = moves[index].is_real() ? of_squares(moves[index]) : 0;
            replies[index] = moves[index].is_real() ? of_reply(moves[index], last) : 0;
        }
#pragma unroll
        for (int index = 0; index < REMEMBERED_QUIETS; index++) {
            if (moves[index].is_real()) {
                of_squares(moves[index]) = nudged(squares[index], index == 0 ? bonus : -malus);
                of_reply(moves[index], last) = nudged(replies[index], index == 0 ? bonus : -malus);
            }
        }
    }
};

// A list whose quiet moves still lack their history.
struct Unordered {
    MoveList* list;
    History* history;
    Move last;
    int length;
};

// Every lane calls this. One lane alone would wait for memory at each move.
inline void order_quiets(const Unordered& own) {
    __syncwarp();
    for (u32 asking = lanes_where(own.length > 0); asking; asking &= asking - 1) {
        Unordered job = of_lane(own, __ffs(asking) - 1);
        for (int index = lane(); index < job.length; index += LANES) {
            Listed listed = {job.list->listed[index]};
            if (listed.is_quiet()) {
                int history = job.history->of_squares(listed.move()) + job.history->of_reply(listed.move(), job.last);
                job.list->listed[index] = listed.promoted_by(history).bits;
            }
        }
    }
    __syncwarp();
}
