/* The next column of four, by mask. */
unsigned next(unsigned col)
{
    return (col + 1) & 3;
}
