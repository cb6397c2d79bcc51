# Three in a ring: the practice lab of the student's guide.
#
# A board is 8 bytes: 0 for an empty square, 1 for X and 2 for O. Square 7 is next to square 0.
# UInt16 win(UInt8 *board) returns 1 if three neighbouring squares hold the same piece, and else 0.

PIECES = ".XO"

NAMED = {
    "empty": "........",
    "middle": "..XXX...",
    "round-the-end": "XX.....X",
    "pair": "OO......",
    "mixed": ".XOX....",
}

def wins(board):
    return any([board[i] != 0 and board[i] == board[(i + 1) % 8] and board[i] == board[(i + 2) % 8] for i in range(8)])

def board_case(name, board, measured = False):
    return case(
        name,
        buffers = {"board": u8(board)},
        args = ["board"],
        expect = expect(returns = u16(1 if wins(board) else 0)),
        about = board,
        measured = measured,
    )

def cases(random):
    named = [board_case(name, [PIECES.index(piece) for piece in text.elems()]) for name, text in NAMED.items()]
    return named + [board_case("random-%d" % n, [random.below(3) for _ in range(8)], measured = True) for n in range(100)]

def draw(board):
    return "square  0 1 2 3 4 5 6 7\npiece   " + " ".join([PIECES[piece] for piece in board])

lab(
    name = "ring",
    title = "Three in a ring",
    isa = "m68k",
    call = "win",
    submit = ["win.s"],
    cases = cases,
    show = draw,
    inputs = [inputs("board", fields = [range(3)] * 8, case = lambda board: board_case("board", board))],
    advice = "rewrites",
    points = 100,
    rubric = [item("right answers", 70), item("efficiency", 30, rule = linear(full = 700, zero = 2000))],
)
