def summing(name, values, group):
    """The array's address and its length, a word, are on the stack. The sum of its words goes in d0.w."""
    return case(name, group = group, size = len(values), about = str(values),
                buffers = {"array": u16(values)}, args = ["array", u16(len(values))],
                expect = like_reference(returns = 2))
