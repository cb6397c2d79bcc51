def summing(name, values, group):
    """a0 is the array's address and a1 its length. The sum of its words goes in a0."""
    return case(name, group = group, size = len(values), about = str(values),
                buffers = {"array": u32(values)}, args = ["array", len(values)],
                expect = like_reference(returns = 4))
