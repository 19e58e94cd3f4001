// The rules of chess.

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tiny.h"

static const char LETTERS[] = ".pnbrqk";
// By piece. A 0 ends each list.
static const int STEPS[7][9] = {
    [KNIGHT] = {14, 18, 31, 33, -14, -18, -31, -33},
    [BISHOP] = {15, 17, -15, -17},
    [ROOK] = {1, 16, -1, -16},
    [QUEEN] = {1, 15, 16, 17, -1, -15, -16, -17},
    [KING] = {1, 15, 16, 17, -1, -15, -16, -17},
};

static bool is_on_board(int square) { return !(square & 0x88); }

static bool slides(int piece) { return piece != KNIGHT && piece != KING; }

void set_up(Board *board, const char *fen) {
    char pieces[100] = "", side = 'w', castling[5] = "", en_passant[3] = "-";
    sscanf(fen, "%99s %c %4s %2s", pieces, &side, castling, en_passant);
    *board = (Board){.side = side == 'w' ? WHITE : BLACK, .en_passant = NO_SQUARE};
    int square = 0x70;
    for (const char *letter = pieces; *letter; letter++) {
        const char *found = strchr(LETTERS, tolower(*letter));
        if (!found) {
            square += *letter == '/' ? -24 : *letter - '0';
        } else if (is_on_board(square)) {
            if (found - LETTERS == KING) board->kings[*letter == 'K'] = square;
            board->squares[square++] = (found - LETTERS) * (isupper(*letter) ? WHITE : BLACK);
        }
    }
    const int corners[] = {0x07, 0x00, 0x77, 0x70};
    for (int right = 0; right < 4; right++) board->disturbed[corners[right]] = !strchr(castling, "KQkq"[right]);
    if (en_passant[0] != '-') board->en_passant = 16 * (en_passant[1] - '1') + en_passant[0] - 'a';
}

static bool is_attacked(const Board *board, int square, int by) {
    for (int file = -1; file <= 1; file += 2) {
        int from = square - 16 * by + file;
        if (is_on_board(from) && board->squares[from] == by * PAWN) return true;
    }
    for (int piece = KNIGHT; piece <= KING; piece++) {
        for (const int *step = STEPS[piece]; *step; step++) {
            int from = square + *step;
            while (slides(piece) && is_on_board(from) && !board->squares[from]) from += *step;
            if (is_on_board(from) && board->squares[from] == by * piece) return true;
        }
    }
    return false;
}

bool is_in_check(const Board *board, int side) { return is_attacked(board, board->kings[side == WHITE], -side); }

static Move *add_pawn_moves(const Board *board, int from, Move *next) {
    int side = board->side, ahead = from + 16 * side;
    for (int to = ahead - 1; to <= ahead + 1; to++) {
        if (!is_on_board(to)) continue;
        bool captures = board->squares[to] * side < 0 || to == board->en_passant;
        if (to == ahead ? board->squares[to] : !captures) continue;
        if (is_on_board(to + 16 * side)) *next++ = (Move){from, to, EMPTY};
        else for (int piece = QUEEN; piece >= KNIGHT; piece--) *next++ = (Move){from, to, piece};
    }
    bool is_at_home = from / 16 == (side == WHITE ? 1 : 6);
    if (is_at_home && !board->squares[ahead] && !board->squares[ahead + 16 * side]) {
        *next++ = (Move){from, ahead + 16 * side, EMPTY};
    }
    return next;
}

static Move *add_castling(const Board *board, Move *next) {
    int side = board->side, king = side == WHITE ? 0x04 : 0x74;
    if (board->disturbed[king] || board->squares[king] != side * KING) return next;
    for (int step = -1; step <= 1; step += 2) {
        int corner = king + (step > 0 ? 3 : -4), square = king + step;
        while (square != corner && !board->squares[square]) square += step;
        if (square != corner || board->disturbed[corner]) continue;
        if (is_in_check(board, side) || is_attacked(board, king + step, -side)) continue;
        *next++ = (Move){king, king + 2 * step, EMPTY};
    }
    return next;
}

int list_moves(const Board *board, Move *moves) {
    Move *next = add_castling(board, moves);
    for (int from = 0; from < 128; from = (from + 9) & ~8) {
        int piece = board->squares[from] * board->side;
        if (piece == PAWN) next = add_pawn_moves(board, from, next);
        if (piece <= PAWN) continue;
        for (const int *step = STEPS[piece]; *step; step++) {
            for (int to = from + *step; is_on_board(to) && board->squares[to] * board->side <= 0; to += *step) {
                *next++ = (Move){from, to, EMPTY};
                if (board->squares[to] || !slides(piece)) break;
            }
        }
    }
    return next - moves;
}

Board after(const Board *board, Move move) {
    Board next = *board;
    int side = board->side, piece = side * board->squares[move.from], middle = (move.from + move.to) / 2;
    next.squares[move.from] = EMPTY;
    next.squares[move.to] = side * (move.promotion ? move.promotion : piece);
    next.disturbed[move.from] = next.disturbed[move.to] = true;
    next.en_passant = piece == PAWN && abs(move.to - move.from) == 32 ? middle : NO_SQUARE;
    next.side = -side;
    if (piece == PAWN && move.to == board->en_passant) next.squares[move.to - 16 * side] = EMPTY;
    if (piece == KING) next.kings[side == WHITE] = move.to;
    if (piece == KING && abs(move.to - move.from) == 2) {
        next.squares[move.to > move.from ? move.from + 3 : move.from - 4] = EMPTY;
        next.squares[middle] = side * ROOK;
    }
    return next;
}

const char *name_of(Move move) {
    static char name[6];
    name[0] = 'a' + move.from % 16;
    name[1] = '1' + move.from / 16;
    name[2] = 'a' + move.to % 16;
    name[3] = '1' + move.to / 16;
    name[4] = move.promotion ? LETTERS[move.promotion] : '\0';
    return name;
}
