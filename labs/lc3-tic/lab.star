# Tic-tac-toe on PennSim's display: a game for two, and its subroutines GETMOV, DRAWH, DRAWV and DRAWB.
#
# Tolerances and budgets are in settings.star.

load("settings.star", "EFFICIENCY", "FILE_NAME")
load("screen.star", "BLOCK", "HEIGHT", "WIDTH")
load("subroutines.star", "INPUTS", "subroutine_cases")
load("games.star", "FEATURES", "game_cases")

SUBROUTINES = ["DRAWH", "DRAWV", "DRAWB", "GETMOV"]

def assembles(submission):
    if not submission.assembled:
        return mark(0, "the program does not assemble")
    for warning in submission.warnings:
        if warning.endswith(" refuse"):  # we read some files that PennSim does not
            return mark(0, warning)
    for outcome in submission.cases:
        if outcome.message.startswith("the program has no label"):
            return for_person("it assembles, but %s: is it a complete attempt?" % outcome.message)
    return mark(submission.points)

def style(submission):
    if not submission.assembled:
        return mark(0, "grading stops if the program does not assemble")
    return for_person("style, comments, and a header with a name and a description")

lab(
    name = "lc3-tic",
    title = "Tic-tac-toe on the LC-3",
    version = 2,
    isa = "lc3",
    dialect = "pennsim",
    submit = [FILE_NAME],
    cases = lambda random: subroutine_cases(random) + game_cases(random),
    inputs = INPUTS,
    advice = "rewrites",
    figures = [
        figure("DRAWB", ["DRAWB"], per = BLOCK * BLOCK, unit = "pixel"),
        figure("clearing the screen", ["clear"], per = WIDTH * HEIGHT, unit = "pixel"),
    ],
    points = 100 + EFFICIENCY["DRAWB"][0] + EFFICIENCY["clear"][0],
    rubric = [
        item("a plain text file named " + FILE_NAME, 10, named = FILE_NAME),
        item("assembles in PennSim", 10, groups = SUBROUTINES, judge = assembles),
        item("style", 10, judge = style),
    ] + [item(name, 10, groups = [name]) for name in SUBROUTINES] + FEATURES + [
        item("efficiency of " + name, points, groups = [group], rule = linear(full = full * pixels, zero = zero * pixels))
        for name, group, pixels in [("DRAWB", "DRAWB", BLOCK * BLOCK), ("clearing the screen", "clear", WIDTH * HEIGHT)]
        for points, full, zero in [EFFICIENCY[group]]
        if points
    ],
)
