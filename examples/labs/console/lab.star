# Console input and output, in MASM: read numbers up to a 0, and then print how many there were and the largest.
# The wording is the student's own.

def entering(name, values):
    return case(
        name,
        input = "".join(["%d\n" % value for value in values + [0]]),
        expect = expect(output = numbers([len(values), max(values)], others = True), near_miss = 0.8),
    )

def cases(random):
    return [
        entering("one", [42]),
        entering("negative", [-30, -12, -77]),
        entering("many", [100 + random.below(900) for _ in range(25)]),
    ]

lab(
    name = "largest",
    isa = "x86",
    submit = ["largest_*.asm"],
    cases = cases,
    points = 100,
    rubric = [
        item("right answers", 85),
        item("file name", 5, named = "largest_*.asm"),
        item("header", 10, code = [require(header = {"the author's name": r"(?i)author:\s*\w"})]),
    ],
)
