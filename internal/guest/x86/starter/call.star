def summing(name, values, group):
    """ESI is the address of the program's own array, 100 DWORDs, and ECX how many to add. The sum goes in EAX."""
    return case(name, group = group, size = len(values), about = str(values),
                memory = {"array": u32(values)}, registers = {"esi": "array", "ecx": len(values)},
                expect = like_reference(returns = 4))
