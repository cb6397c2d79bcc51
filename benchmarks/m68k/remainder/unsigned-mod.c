/* The next column of four, by remainder. */
unsigned next(unsigned col)
{
    return (col + 1) % 4;
}
