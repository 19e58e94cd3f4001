// As much of UCI as games need. A search cannot be stopped, so `go` must have a limit.

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tiny.h"

static const char START[] = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
// The rest is for the search.
enum { MOST_GAME_PLIES = MOST_PLIES - 100 };

static Board game[MOST_PLIES];
static int ply;

static bool starts_with(const char *line, const char *word) { return !strncmp(line, word, strlen(word)); }

static long number_after(const char *line, const char *word, long otherwise) {
    const char *found = strstr(line, word);
    return found ? atol(found + strlen(word)) : otherwise;
}

static void play(const char *name) {
    Move moves[MOST_MOVES];
    for (int place = list_moves(&game[ply], moves); place-- > 0;) {
        if (strcmp(name, name_of(moves[place]))) continue;
        game[ply + 1] = after(&game[ply], moves[place]);
        ply++;
        return;
    }
}

static void set_position(char *line) {
    char *fen = strstr(line, "fen "), *moves = strstr(line, "moves ");
    ply = 0;
    set_up(game, fen ? fen + strlen("fen ") : START);
    if (!moves) return;
    strtok(moves, " ");
    for (char *name; (name = strtok(NULL, " \r\n")) && ply < MOST_GAME_PLIES;) play(name);
}

static void go(const char *line) {
    long clock = number_after(line, game[ply].side == WHITE ? "wtime" : "btime", LONG_MAX);
    double seconds = number_after(line, "movetime", clock / 20) / 1000.0;
    Move move = think(game, ply, number_after(line, "nodes", LONG_MAX), number_after(line, "depth", INT_MAX), seconds);
    printf("bestmove %s\n", name_of(move));
}

int main(void) {
    static char line[6 * MOST_PLIES];
    set_up(game, START);
    while (fgets(line, sizeof line, stdin) && !starts_with(line, "quit")) {
        if (starts_with(line, "isready")) {
            puts("readyok");
        } else if (starts_with(line, "position")) {
            set_position(line);
        } else if (starts_with(line, "go")) {
            go(line);
        } else if (starts_with(line, "setoption")) {
            centre_bonus = number_after(line, "CentreBonus value", centre_bonus);
            pawn_push_bonus = number_after(line, "PawnPushBonus value", pawn_push_bonus);
        } else if (starts_with(line, "uci") && !starts_with(line, "ucinewgame")) {
            puts("id name Tiny\nid author the standpat project");
            printf("option name CentreBonus type spin default %d min 0 max 40\n", centre_bonus);
            printf("option name PawnPushBonus type spin default %d min 0 max 40\n", pawn_push_bonus);
            puts("uciok");
        }
        fflush(stdout);
    }
}
