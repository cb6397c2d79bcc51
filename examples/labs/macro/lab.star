# A macro, in MARS: larger(%result, %a, %b) puts the larger of two signed registers in a third.
# The driver includes the student's file, and wraps each use of the macro in a subroutine for the cases to call.

def comparing(a, b):
    return case("%d,%d" % (a, b), call = "try_larger", args = [a, b], expect = expect(returns = max(a, b)))

lab(
    name = "larger",
    isa = "mips",
    submit = ["larger.asm"],
    driver = "driver.asm",
    cases = [comparing(3, 9), comparing(9, 3), comparing(5, 5), comparing(-1, 1)],
    points = 100,
    rubric = [
        item("right answers", 70),
        item("a macro, with no call in it", 10, code = [require(macros = ["larger"]), forbid(instructions = ["jal"])]),
        item("efficiency", 20, rule = ratio(), metric = "mean_instructions"),
    ],
)
