/* The next column of four, by mask. */
int next(int col)
{
    return (col + 1) & 3;
}
