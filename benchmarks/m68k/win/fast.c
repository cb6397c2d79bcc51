/* Quarto, reading the board once.
 * Each piece is kept with its features in the high four bits and their opposites in the low four,
 * and an empty square as 0. A group then wins exactly when the AND of its four bytes is not 0. */
#include <PalmOS.h>

extern UInt8 get(UInt8 row, UInt8 col);
extern void highlight(UInt8 row, UInt8 col);

static const UInt8 groups[26][4] = {
    {0, 1, 2, 3},     {4, 5, 6, 7},     {8, 9, 10, 11},   {12, 13, 14, 15},
    {0, 4, 8, 12},    {1, 5, 9, 13},    {2, 6, 10, 14},   {3, 7, 11, 15},
    {0, 5, 10, 15},   {3, 6, 9, 12},
    {0, 1, 4, 5},     {1, 2, 5, 6},     {2, 3, 6, 7},     {3, 0, 7, 4},
    {4, 5, 8, 9},     {5, 6, 9, 10},    {6, 7, 10, 11},   {7, 4, 11, 8},
    {8, 9, 12, 13},   {9, 10, 13, 14},  {10, 11, 14, 15}, {11, 8, 15, 12},
    {12, 13, 0, 1},   {13, 14, 1, 2},   {14, 15, 2, 3},   {15, 12, 3, 0},
};

Boolean win(void)
{
    UInt8 board[16], *square = board, row, col;
    const UInt8 *group;

    for (row = 0; row < 4; row++)
        for (col = 0; col < 4; col++) {
            UInt8 piece = get(row, col);
            *square++ = piece ? piece << 4 | (~piece & 15) : 0;
        }
    for (group = groups[0]; group < groups[26]; group += 4)
        if (board[group[0]] && board[group[0]] & board[group[1]] & board[group[2]] & board[group[3]]) {
            for (col = 0; col < 4; col++)
                highlight(group[col] >> 2, group[col] & 3);
            return true;
        }
    return false;
}
