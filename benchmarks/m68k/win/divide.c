/* Quarto: every group is four steps from a starting square, wrapping round the board with % 4. */
#include <PalmOS.h>

extern UInt8 get(UInt8 row, UInt8 col);
extern void highlight(UInt8 row, UInt8 col);

/* For a row, a column, the two diagonals and a square: how far each of the four squares is from the first. */
static const UInt8 down[5][4] = {{0, 0, 0, 0}, {0, 1, 2, 3}, {0, 1, 2, 3}, {0, 1, 2, 3}, {0, 0, 1, 1}};
static const UInt8 right[5][4] = {{0, 1, 2, 3}, {0, 0, 0, 0}, {0, 1, 2, 3}, {3, 2, 1, 0}, {0, 1, 0, 1}};

/* How many rows and columns each shape can start in. */
static const UInt8 rows[5] = {4, 1, 1, 1, 4};
static const UInt8 cols[5] = {1, 4, 1, 1, 4};

static Boolean wins(int shape, int row, int col)
{
    UInt8 all = 0xff, any = 0;
    int i;

    for (i = 0; i < 4; i++) {
        UInt8 piece = get((row + down[shape][i]) % 4, (col + right[shape][i]) % 4);
        all &= piece;
        any |= piece;
    }
    if (!(all & 16) || !((all | ~any) & 15))
        return false;
    for (i = 0; i < 4; i++)
        highlight((row + down[shape][i]) % 4, (col + right[shape][i]) % 4);
    return true;
}

Boolean win(void)
{
    int shape, row, col;

    for (shape = 0; shape < 5; shape++)
        for (row = 0; row < rows[shape]; row++)
            for (col = 0; col < cols[shape]; col++)
                if (wins(shape, row, col))
                    return true;
    return false;
}
