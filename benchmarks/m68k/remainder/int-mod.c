/* The next column of four, by remainder. For a negative int that needs a correction. */
int next(int col)
{
    return (col + 1) % 4;
}
