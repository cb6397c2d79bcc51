# What an instructor may want to change. Edit these in a copy of the lab.

FILE_NAME = "tic.asm"

# Strict marking gives a failing case nothing, makes each game feature all or nothing, and holds prompts to the handout's words.
STRICT = False

# Otherwise, the most that a failing case earns.
NEAR_MISS = 0.9

# How many pixels of a picture may be wrong.
LINE_TOLERANCE = 0  # in each call of DRAWH or DRAWV
BLOCK_TOLERANCE = 0  # in each call of DRAWB
BOARD_TOLERANCE = 0  # in the empty board
MARK_TOLERANCE = 0  # in all the marks of a game

# How closely the console must follow the handout:
#   "exact"    character for character
#   "spacing"  apart from spaces and empty lines
#   "player"   a prompt need only name X or O, and may follow a message
CONSOLE = "spacing" if STRICT else "player"

# Budgets in cycles. Each allows an address to be multiplied out, by repeated adding, for every pixel.
GETMOV_CYCLES = 50000
LINE_CYCLES = 500000
BLOCK_CYCLES = 3000000
GAME_CYCLES = 40000000

# Points for efficiency, beyond the handout's 100: the points, then the cycles a pixel that earn all of them, and none.
EFFICIENCY = {
    "DRAWB": (0, 45, 400),
    "clear": (0, 25, 200),
}
