# Quarto: write Boolean win(void), in C or in 68000 assembly.
#
# The game supplies UInt8 get(UInt8 row, UInt8 col) and void highlight(UInt8 row, UInt8 col).
# get gives 0 for an empty square, else 16 + the piece, whose four bits are its features.
# win returns true exactly when some group wins, and highlights the squares of one or more winning groups.

load("rules.star", "draw", "winning_groups")
load("boards.star", "NAMED", "PIECES", "near_misses", "played", "several_wins", "single_wins")

PLAYED_POSITIONS = 1000
FILE_NAMES = ["win.c", "win.s", "win.X68", "win.x68"]

# The handout forbids helper functions. Set this to have the lab enforce that; otherwise a person is shown any.
FORBID_HELPERS = False

def board_case(name, cells, group = "literal", measured = False):
    wins = [[(square // 4, square % 4) for square in squares] for squares in winning_groups(cells)]
    return case(
        name,
        memory = {"board": u8(cells)},
        expect = expect(returns = truth(wins, size = 1), calls = {"highlight": unions_of(wins)}),
        group = group,
        measured = measured,
        about = cells,
        size = len([cell for cell in cells if cell]),
    )

def cases(random):
    made = []
    for group, boards in [
        ("named", NAMED),
        ("single_wins", single_wins(random)),
        ("near_misses", near_misses(random)),
        ("several_wins", several_wins(random)),
        ("play", played(random, PLAYED_POSITIONS)),
    ]:
        made += [board_case(name, cells, group, measured = group == "play") for name, cells in boards.items()]
    return made

def parse(text):
    cells = [int(number.text) for number in find_all(r"\d+", text)]
    pieces = [cell for cell in cells if cell != 0]
    if len(cells) != 16 or len(set(pieces)) != len(pieces) or any([piece // 16 != 1 for piece in pieces]):
        return "a board is 16 numbers, row by row: 0 for an empty square, else a piece from 16 to 31, each at most once"
    return board_case(",".join([str(cell) for cell in cells]), cells)

SQUARE = [argument("row", size = 1, most = 3), argument("col", size = 1, most = 3)]

def rubric():
    items = [
        item("finds every kind of win", 40, groups = ["named", "single_wins", "several_wins"]),
        item("sees no win in a near miss", 10, groups = ["near_misses"]),
        item("right throughout real games", 10, groups = ["play"], partial = False),
        item("file name", 5, named = FILE_NAMES),
    ]
    needs = ["named", "single_wins", "several_wins", "near_misses"]
    if FORBID_HELPERS:
        items += [
            item("no helper functions", 5, code = [forbid(helpers = True)]),
            item("documentation", 5, for_person = "comments that explain the method"),
        ]
    else:
        items.append(item("documentation", 10, for_person = "comments that explain the method, and no helper functions", code = [forbid(helpers = True)]))

    # Reading the board once takes 4,000 to 6,500 cycles; asking get for each group's squares 20,000 and more.
    return items + [item("efficiency", 25, groups = ["play"], needs = needs, rule = linear(full = 7000, zero = 57000))]

lab(
    name = "quarto",
    title = "Quarto: win()",
    version = 2,
    isa = "m68k",
    call = "win",
    abi = "palm",
    library = {"palm": ["game_palm.s"], "gcc": ["game_gcc.s"]},
    headers = {"*.h": "kit.h"},  # each year's kit names its header differently
    stubs = [stub("get", SQUARE, returns = 1), stub("highlight", SQUARE, record = True)],
    max_cycles = 500000,
    crashes_apart = False,
    cases = cases,
    parse = parse,
    show = draw,
    inputs = [inputs("board", fields = [[0] + list(PIECES)] * 16, distinct = True, case = lambda cells: board_case("board", cells))],
    advice = "rewrites",
    submit = FILE_NAMES,
    settings = {"optimize": "2"},
    points = 100,
    rubric = rubric(),
)
