# Write the subroutine sum, which adds up an array. Students get this file, and not the folder private.

def summing(name, values, group):
    """The array's address and its length, a word, are on the stack. The sum of its words goes in d0.w."""
    return case(name, group = group, size = len(values), about = str(values),
                buffers = {"array": u16(values)}, args = ["array", u16(len(values))],
                expect = like_reference(returns = 2))

def cases(random):
    made = [summing("empty", [], "small"), summing("one", [7], "small"), summing("three", [1, 20, 300], "small")]
    for i in range(10):
        made.append(summing("long%d" % i, [random.below(200) for _ in range(50 + random.below(50))], "long"))
    return made

lab(
    name = "sum",
    title = "Sum an array",
    isa = "m68k",
    call = "sum",
    submit = ["sum.s"],
    cases = cases,
    points = 100,
    rubric = [
        item("small arrays", 30, groups = ["small"]),
        item("long arrays", 35, groups = ["long"]),
        item("file name", 5, named = "sum.s"),
        item("efficiency", 20, groups = ["long"], rule = ratio(within = 1.1)),
        item("style", 10, for_person = "comments and layout"),
    ],
)
