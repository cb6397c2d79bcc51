# Tic-tac-toe against the program, in MASM. Nobody wins: the two take turns until the board is full or the user stops.
#
#      | |       1|2|3
#     -----      -----
#      |X|       4|5|6
#     -----      -----
#      | |       7|8|9
#
# Who starts and where the program plays are random, and its wording is free, so the lab plays it.

load("player.star", "FULL", "answer", "review")
load("rubric.star", "RUBRIC")

RUNS = 24

def run_under(number, seed):
    # For each game, the move after which the user stops. The orders differ so that one fault does not hide another.
    stop = 1 + number // 3
    games = [[FULL, stop, 2], [stop, FULL, FULL, 1], [stop]][number % 3]
    plan = {"seed": seed, "games": games, "as_shown": number % 2 == 0}
    return case(
        "seed-%d" % seed,
        seed = seed,
        dialogue = lambda turn: answer(turn, plan),
        check = lambda run: review(run, plan),
        ends = ["ok", "no-input"],  # the lab stops typing once it cannot follow a game
    )

def runs(random):
    # Randomize has only 1000 seeds, and neighbours start alike.
    return [run_under(number, seed) for number, seed in enumerate(sorted(random.shuffled(range(1000))[:RUNS]))]

lab(
    name = "masm-tictactoe",
    title = "Tic-tac-toe",
    version = 2,
    isa = "x86",
    advice = "rewrites",
    max_cycles = 2000000,
    cases = runs,
    points = 100,
    rubric = RUBRIC,
)
