EXE = tiny
CFLAGS = -O2 -Wall

$(EXE): board.c search.c uci.c tiny.h
	$(CC) $(CFLAGS) board.c search.c uci.c -o $(EXE)
