lab(
    name = "remainder",
    title = "The next column of four",
    isa = "m68k",
    call = "next",
    cases = [case("col%d" % col, args = [u16(col)], expect = expect(returns = u16((col + 1) % 4))) for col in range(4)],
)
