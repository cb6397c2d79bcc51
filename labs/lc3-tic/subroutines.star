# Each subroutine is called alone, on a freshly loaded machine, with junk in its registers and a dirty screen.

load("settings.star", "BLOCK_CYCLES", "BLOCK_TOLERANCE", "CONSOLE", "GETMOV_CYCLES", "LINE_CYCLES", "LINE_TOLERANCE")
load("screen.star", "ADDRESSES", "BLACK", "BLOCK", "COLORS", "HEIGHT", "LINE", "PATTERNS", "VIDEO", "WHITE", "WIDTH")
load("screen.star", "colors_of", "corner", "dirty", "extent", "lit_from", "mistakes", "with_block", "word", "wrong_pixels")
load("credit.star", "ONE_SLIP", "near_miss", "share_right")

# The operating system leaves R6 just below the screen, so a subroutine may keep a stack there.
STACK_TOP, STACK_WORDS = VIDEO, 256

BOARD_LINES = [30, 60]

def call(random, subroutine, name, arguments, check, **more):
    registers = {"R%d" % number: 1 + random.below(0xFFFF) for number in range(6)}
    registers.update(arguments, R6 = STACK_TOP)
    return case("%s-%s" % (subroutine.lower(), name), call = subroutine, group = subroutine, registers = registers, check = check, **more)

def stray_writes(run, first = STACK_TOP - STACK_WORDS, last = VIDEO + WIDTH * HEIGHT - 1):
    stray = [address for address in run.changed() if address < first or address > last]
    if not stray:
        return None
    return "it wrote to memory that is not its own, at %s (words changed: %d)" % (word(stray[0]), len(stray))

def picture_check(task, before, expected, tolerance, pixels, note, diagnose):
    """diagnose names a plain mistake, if that is all that is wrong. note says what the games need to know of a failure."""

    def check(run):
        actual = run.screen()
        wrong, stray = wrong_pixels(actual, expected), stray_writes(run)
        if len(wrong) <= tolerance:
            return stray and near_miss("the picture is right, but " + stray, "stray writes", ONE_SLIP)
        drawn = actual.differences(before)
        if not drawn:
            return near_miss(task + "; instead it drew nothing" + (", and " + stray if stray else ""), "draws nothing", 0, screen = expected)
        kind, instead = diagnose(actual, wrong, drawn) or (None, None)
        share = max(share_right(len(wrong), pixels), ONE_SLIP if kind else 0) * (ONE_SLIP if stray else 1)
        instead = instead or "it drew %s, in %s, so %s" % (extent(drawn), colors_of(actual, drawn), mistakes(actual, expected, wrong))
        message = "%s; instead %s%s" % (task, instead, ", and " + stray if stray else "")
        return near_miss(message, kind or ("a few wrong pixels" if share > 0.8 else "a wrong picture"), share, note(actual, wrong), expected)

    return check

def line_case(random, subroutine, at):
    before = dirty(at)
    x, y, width, height = (0, at, LINE, 1) if subroutine == "DRAWH" else (at, 0, 1, LINE)
    task = "with R0 = %d, %s should make (%d, %d) to (%d, %d) white" % (at, subroutine, x, y, x + width - 1, y + height - 1)

    def diagnose(_, wrong, drawn):
        ends = drawn[0] + drawn[-1]
        close = all([abs(got - wanted) <= 2 for got, wanted in zip(ends, (x, y, x + width - 1, y + height - 1))])
        if close and abs(len(drawn) - LINE) <= 2 and len(wrong) > LINE // 2:
            return "a line slightly misplaced, or in the wrong colour", None
        return None

    def note(_, wrong):
        return set(wrong) if at in BOARD_LINES and len(wrong) <= 3 * LINE else None

    check = picture_check(task, before, before.fill(x, y, width, height, WHITE), LINE_TOLERANCE, LINE, note, diagnose)
    return call(random, subroutine, str(at), {"R0": at}, check, screen = before, max_cycles = LINE_CYCLES)

def block_case(random, name, x, y, address, words, color, measured = False):
    before = dirty(x + y)

    def diagnose(actual, wrong, _):
        if not all([px - x in range(BLOCK) and py - y in range(BLOCK) for px, py in wrong]):
            return None
        under = [words[(py - y) * BLOCK + px - x] for px, py in wrong]
        if not any(under) and all([actual.at(px, py) == before.at(px, py) for px, py in wrong]):
            return "zeros are skipped", "it left %d pixels as they were where the pattern is zero, and those must be made black" % len(wrong)
        colors = set([actual.at(px, py) for px, py in wrong])
        if all(under) and colors == set([BLACK]):
            return "some words are taken for zero", "it made %d pixels black where the pattern is not zero, as where it is %s" % (len(wrong), word(under[0]))
        if all(under) and len(colors) == 1:
            return "a wrong colour", "it used the colour %s, not the one in R2" % colors_of(actual, wrong)
        return None

    def note(actual, _):
        return lit_from(x, y, before, actual) if measured else None

    top_left = VIDEO + WIDTH * y + x
    task = "with R0 = %s, R1 = %s and R2 = %s, DRAWB should draw (%d, %d) to (%d, %d)" % (
        word(top_left), word(address), word(color), x, y, x + BLOCK - 1, y + BLOCK - 1)
    check = picture_check(task, before, with_block(before, x, y, words, color), BLOCK_TOLERANCE, BLOCK * BLOCK, note, diagnose)
    return call(random, "DRAWB", name, {"R0": top_left, "R1": address, "R2": color}, check,
                screen = before, memory = {address: u16(words)}, max_cycles = BLOCK_CYCLES, measured = measured)

def block_cases(random):
    def mark(player, square):
        x, y = corner(square)
        return block_case(random, player.lower(), x, y, ADDRESSES[player], PATTERNS[player], COLORS[player], measured = True)

    def noise(values):
        return [values[random.below(len(values))] for _ in range(BLOCK * BLOCK)]

    return [
        mark("X", 0),
        mark("O", 4),
        block_case(random, "blue", 47, 71, 0xA400, noise([0, 1]), 0x001F),
        block_case(random, "any-word", 0, 0, 0x9000, noise([0, 0, 0, 2, 0x7FFF, 0x8000, 0xFFFF]), 0x7C00),
        block_case(random, "last-corner", WIDTH - BLOCK, HEIGHT - BLOCK, 0xB123, [1] * (BLOCK * BLOCK), 0x5555),
    ]

def move_case(random, name, line, move):
    typed, spare = line + "\n", "q\n"

    def check(run):
        given = "given %r, GETMOV" % typed
        returned = run.register("R0", signed = True)
        right = ONE_SLIP if returned == move and run.returned else 0
        if len(run.unread) > len(spare):
            return near_miss(given + " returned before it had read Return", "stops before Return", right)
        if len(run.unread) < len(spare):
            return near_miss(given + " read on after Return", "reads past Return", 0)
        extra = run.output.removeprefix(typed)
        misread = line if returned != move and returned in range(10) else None
        if not run.output.startswith(typed) or (extra if CONSOLE == "exact" else extra.strip()):
            return near_miss("%s should echo just that, but it printed %r" % (given, run.output[:60]), "a wrong echo", right, misread)
        if returned != move:
            hint = " (the code of a character, not a number)" if returned in list(typed.elem_ords()) else ""
            return near_miss("%s should return %d in R0, but it returned %d%s" % (given, move, returned, hint), "a wrong result", 0, misread)
        stray = stray_writes(run, last = STACK_TOP - 1)
        return stray and near_miss(stray, "stray writes", ONE_SLIP)

    return call(random, "GETMOV", name, {}, check, input = typed + spare, screen = dirty(0), max_cycles = GETMOV_CYCLES)

MOVES = [
    ("0", "0", 0),
    ("4", "4", 4),
    ("8", "8", 8),
    ("q", "q", 9),
    ("9", "9", -1),
    ("slash", "/", -1),
    ("letter", "a", -1),
    ("empty", "", -1),
    ("11", "11", -1),
    ("long", "qq 4 and more", -1),
]

def subroutine_cases(random):
    return (
        [line_case(random, "DRAWH", y) for y in [30, 60, 0, 45, HEIGHT - 1]] +
        [line_case(random, "DRAWV", x) for x in [30, 60, 0, 45, WIDTH - 1]] +
        block_cases(random) +
        [move_case(random, name, line, move) for name, line, move in MOVES]
    )

def any_block(fields):
    x, y, address, color = fields[:4]
    return block_case(random(1), "any", x, y, address, fields[4:], color)

def any_move(fields):
    line = "".join([chr(key) for key in fields if key])
    move = 9 if line == "q" else int(line) if len(line) == 1 and line in "012345678" else -1
    return move_case(random(1), "any", line, move)

# What perf search may try.
INPUTS = [
    # The corner's x and y, the pattern's address, the colour, and the pattern.
    inputs("DRAWB", case = any_block, fields = [
        range(WIDTH - BLOCK + 1),
        range(HEIGHT - BLOCK + 1),
        [0xA000, 0xA200, 0x9000, 0xA3FF, 0xB123],
        [WHITE, BLACK, 0x0001, 0x001F, 0x03E0, 0x7C00, 0x4000, 0x7FED, 0x5555],
    ] + [[0, 1, 2, 0x0100, 0x7FFF, 0x8000, 0xFFFF]] * (BLOCK * BLOCK)),

    # The keys before Return, each a printable character or 0 for none.
    inputs("GETMOV", case = any_move, fields = [[0] + list(range(32, 127))] * 4),
]
