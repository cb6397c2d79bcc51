# Dots and boxes on a 2 x 2 board: the program (X) plays the user (O), and the first to close a box wins.
#
#     . 0 . 1 .
#     2   3   4
#     . 5 . 6 .
#     7   8   9
#     . a . b .
#
# Who starts and what the program draws are random, and its wording is free, so the lab plays it.

load("game.star", "answer", "review")
load("rubric.star", "RUBRIC")

RUNS = 20

def games_under(seed):
    # One long run tells a program that seeds its own generator from one that never varies.
    games = 14 if seed == 1 else 3
    return case(
        "seed-%d" % seed,
        seed = seed,
        dialogue = lambda turn: answer(turn, seed, games),
        check = lambda run: review(run, seed, games),
        ends = ["ok", "no-input"],  # the lab stops typing once it cannot follow a game
    )

lab(
    name = "mips-dots",
    title = "Dots and boxes",
    version = 2,
    isa = "mips",
    advice = "rewrites",
    max_cycles = 20000000,
    cases = [games_under(seed) for seed in range(1, RUNS + 1)],
    points = 100,
    rubric = RUBRIC,
)
