// A small UCI engine in C, for the tutorial's steps on compile-time switches. Those are at the top of search.c.

#include <stdbool.h>

enum { EMPTY, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING };
enum { WHITE = 1, BLACK = -1, NO_SQUARE = -1, MOST_MOVES = 256, MOST_PLIES = 4096 };

// A square is 16 * rank + file, so a step off the board sets a bit of 0x88. Black's pieces are negative.
typedef struct {
    signed char squares[128];
    // Whether a square's first piece has moved or been taken, which decides castling.
    bool disturbed[128];
    int side, en_passant, kings[2];
} Board;

typedef struct {
    int from, to, promotion;
} Move;

// board.c
void set_up(Board *board, const char *fen);
bool is_in_check(const Board *board, int side);
// They may leave the king in check.
int list_moves(const Board *board, Move *moves);
Board after(const Board *board, Move move);
const char *name_of(Move move);

// search.c
extern int centre_bonus, pawn_push_bonus;
// `game` has the positions so far, and room for the search's own. `ply` is the place of the last.
Move think(Board *game, int ply, long most_nodes, int most_depth, double most_seconds);
