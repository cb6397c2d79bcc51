# The display, the board and the marks.

WIDTH, HEIGHT = 128, 124
VIDEO = 0xC000
BLACK, WHITE = 0x0000, 0x7FFF
LINE = 90
BLOCK = 20
PITCH = 30

def pattern(is_lit):
    return [1 if is_lit(x, y) else 0 for y in range(BLOCK) for x in range(BLOCK)]

def on_diagonal(x, y):
    return abs(x - y) <= 1 or abs(x + y - (BLOCK - 1)) <= 1

def on_ring(x, y):
    across, down = 2 * x - (BLOCK - 1), 2 * y - (BLOCK - 1)
    distance = across * across + down * down
    return distance >= 14 * 14 and distance <= 20 * 20

PATTERNS = {"X": pattern(on_diagonal), "O": pattern(on_ring)}
ADDRESSES = {"X": 0xA000, "O": 0xA200}
COLORS = {"X": 0x7FED, "O": 0x03E0}

def dirty(seed):
    """A screen with no pixel that a right answer would leave, so that every one left out shows."""
    return canvas(WIDTH, HEIGHT).speckle([0x1084, 0x2108, 0x3006, 0x0886], seed)

def board():
    screen = canvas(WIDTH, HEIGHT, BLACK)
    for at in [PITCH, 2 * PITCH]:
        screen = screen.fill(0, at, LINE, 1, WHITE).fill(at, 0, 1, LINE, WHITE)
    return screen

def corner(square):
    return 5 + PITCH * (square % 3), 5 + PITCH * (square // 3)

def with_block(screen, x, y, words, color):
    return screen.paste(x, y, BLOCK, [color if word else BLACK for word in words])

def shown(pixel):
    return pixel & 0x7FFF  # bit 15 is stored, but not displayed

def wrong_pixels(actual, expected):
    return [(x, y) for x, y in actual.differences(expected) if shown(actual.at(x, y)) != shown(expected.at(x, y))]

def lit_from(x, y, before, after):
    """What was drawn, other than black, as distances in memory from a corner and colours. It is the same wherever DRAWB is called."""
    drawn = [(WIDTH * (py - y) + px - x, shown(after.at(px, py))) for px, py in after.differences(before)]
    return set([(offset, color) for offset, color in drawn if color != BLACK])

def word(value):
    return "x" + ("000%X" % (value & 0xFFFF))[-4:]

def extent(points):
    if len(points) == 1:
        return "1 pixel, at (%d, %d)" % points[0]
    xs, ys = [x for x, _ in points], [y for _, y in points]
    return "%d pixels, from (%d, %d) to (%d, %d)" % (len(points), min(xs), min(ys), max(xs), max(ys))

def colors_of(screen, points):
    colors = sorted(set([screen.at(x, y) for x, y in points]))
    return " and ".join([word(color) for color in colors]) if len(colors) <= 3 else "%d colours" % len(colors)

def mistakes(actual, expected, wrong):
    x, y = wrong[0]
    return "it is wrong in %s; (%d, %d) is %s and should be %s" % (extent(wrong), x, y, word(actual.at(x, y)), word(expected.at(x, y)))
