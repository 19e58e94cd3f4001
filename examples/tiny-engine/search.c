// Alpha-beta with quiescence search, and four ideas that are switched off.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tiny.h"

// Search a ply deeper when in check.
#define CHECK_EXTENSION 0
// Try a quiet move early if it has refuted another line at this ply.
#define KILLERS 0
// Count each side's moves in the evaluation, which takes time.
#define MOBILITY 0
// In quiescence, skip a capture that leaves the score this far below alpha. 0 skips none.
#define DELTA_MARGIN 0

enum { MATE = 30000, MOST_HEIGHT = 64, REMEMBERED_PLIES = 16 };

static const int VALUES[] = {0, 100, 310, 325, 500, 950, 0};
int centre_bonus = 3, pawn_push_bonus = 5;

static Board *root;
static Move best, killers[MOST_HEIGHT];
static int best_score;
static long nodes, node_limit;
static double time_limit;
static bool is_stopped;

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static bool is_same(Move a, Move b) { return a.from == b.from && a.to == b.to && a.promotion == b.promotion; }

static int gain(const Board *board, Move move) { return VALUES[abs(board->squares[move.to])] + VALUES[move.promotion]; }

// For the side to move.
static int evaluate(const Board *board) {
    int score = 0;
    for (int square = 0; square < 128; square = (square + 9) & ~8) {
        int piece = abs(board->squares[square]), side = board->squares[square] > 0 ? WHITE : BLACK;
        if (piece == EMPTY || piece == KING) continue;
        int rank = square / 16, from_centre = abs(2 * rank - 7) + abs(2 * (square % 16) - 7);
        int bonus = piece == PAWN ? pawn_push_bonus * (side == WHITE ? rank : 7 - rank) : -centre_bonus * from_centre;
        score += side * board->side * (VALUES[piece] + bonus);
    }
    if (MOBILITY) {
        Move moves[MOST_MOVES];
        Board turned = *board;
        turned.side = -board->side;
        score += MOBILITY * (list_moves(board, moves) - list_moves(&turned, moves));
    }
    return score;
}

static int rank_of(const Board *board, Move move, int height) {
    if (height == 0 && is_same(move, best)) return MATE;
    if (gain(board, move)) return gain(board, move) - abs(board->squares[move.from]);
    return KILLERS && is_same(move, killers[height]);
}

// Takes the most promising move off the list.
static Move pick(Move *moves, int *ranks, int count) {
    int top = 0;
    for (int other = 1; other < count; other++) {
        if (ranks[other] > ranks[top]) top = other;
    }
    Move move = moves[top];
    moves[top] = moves[count - 1];
    ranks[top] = ranks[count - 1];
    return move;
}

static bool is_repetition(const Board *board, int ply) {
    for (int back = 4; back <= ply && back <= REMEMBERED_PLIES; back += 2) {
        if (!memcmp(board[-back].squares, board->squares, sizeof board->squares)) return true;
    }
    return false;
}

// Below depth 1 it is the quiescence search, which tries only the moves that gain material.
static int search(Board *board, int ply, int depth, int alpha, int beta) {
    int height = board - root;
    nodes++;
    is_stopped |= nodes >= node_limit || (nodes % 256 == 0 && now() > time_limit);
    if (height > 0 && (is_stopped || is_repetition(board, ply))) return 0;
    if (height == MOST_HEIGHT) return evaluate(board);
    if (CHECK_EXTENSION && is_in_check(board, board->side)) depth = depth > 0 ? depth + 1 : 1;

    int stand_pat = depth <= 0 ? evaluate(board) : -MATE;
    if (stand_pat >= beta) return beta;
    if (stand_pat > alpha) alpha = stand_pat;

    Move moves[MOST_MOVES];
    int ranks[MOST_MOVES], count = list_moves(board, moves), played = 0;
    for (int place = 0; place < count; place++) ranks[place] = rank_of(board, moves[place], height);
    while (count > 0) {
        Move move = pick(moves, ranks, count--);
        if (depth <= 0 && !gain(board, move)) break;
        if (DELTA_MARGIN && depth <= 0 && stand_pat + gain(board, move) + DELTA_MARGIN < alpha) continue;
        board[1] = after(board, move);
        if (is_in_check(board + 1, board->side)) continue;
        if (played++ == 0 && height == 0) best = move;
        int score = -search(board + 1, ply + 1, depth - 1, -beta, -alpha);
        if (is_stopped) return 0;
        if (score <= alpha) continue;
        alpha = score;
        if (height == 0) {
            best = move;
            best_score = score;
        }
        if (alpha >= beta) {
            if (!gain(board, move)) killers[height] = move;
            return beta;
        }
    }
    if (depth > 0 && played == 0) return is_in_check(board, board->side) ? height - MATE : 0;
    return alpha;
}

Move think(Board *game, int ply, long most_nodes, int most_depth, double most_seconds) {
    root = game + ply;
    best = (Move){0};
    best_score = evaluate(root);
    memset(killers, 0, sizeof killers);
    nodes = 0;
    node_limit = most_nodes;
    time_limit = now() + most_seconds;
    is_stopped = false;
    for (int depth = 1; depth <= most_depth && depth < MOST_HEIGHT && !is_stopped; depth++) {
        search(root, ply, depth, -MATE, MATE);
        int plies_to_mate = MATE - abs(best_score);
        printf("info depth %d score ", depth - is_stopped);
        if (plies_to_mate > MOST_HEIGHT) printf("cp %d", best_score);
        else printf("mate %d", (best_score > 0 ? plies_to_mate + 1 : -plies_to_mate) / 2);
        printf(" nodes %ld pv %s\n", nodes, name_of(best));
    }
    return best;
}
