// What the tests ask of the card's chess.

inline int list_moves(const Board& board, MoveList& list) {
    Activity ours = activity_of<MOVER>(board);
    Activity theirs = activity_of<OPPONENT>(board);
    Generator generator = {board, ours, theirs, {Wanted::ALL, 0, {Move::NONE}}, list};
    generator.generate();
    return generator.length;
}

// For each start, a row of its moves, with what each gains in an exchange above them.
extern "C" __global__ void probe_moves(const Start* starts, int count, int row_length, int* rows) {
    if (thread_number() < count) {
        Board board = starts[thread_number()].board;
        MoveList list;
        int length = list_moves(board, list);
        for (int index = 0; index < length; index++) {
            Move move = Listed{list.listed[index]}.move();
            int gain = -2000;
            while (board.is_noisy(move) && exchange_gains(board, move, gain + 25)) {
                gain += 25;
            }
            rows[thread_number() * row_length + index] = gain * 65536 + move.bits;
        }
    }
}
