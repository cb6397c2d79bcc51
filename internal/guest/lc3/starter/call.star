def summing(name, values, group):
    """R0 is the array's address and R1 its length. The sum goes in R0."""
    return case(name, group = group, size = len(values), about = str(values),
                memory = {0x5000: u16(values)}, registers = {"R0": 0x5000, "R1": len(values)},
                expect = like_reference(returns = 2))
