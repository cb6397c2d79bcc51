# A picture, on PennSim's display: SQUARE fills 10 by 10 pixels, from the address in R0, with the colour in R1.

WIDTH, HEIGHT, VIDEO, SIDE = 128, 124, 0xC000, 10

def drawing(name, x, y, color):
    # No pixel starts in a colour that is asked for, so each that is left out shows.
    before = canvas(WIDTH, HEIGHT).speckle([0x1084, 0x2108], seed = x + y)
    return case(
        name,
        registers = {"R0": VIDEO + WIDTH * y + x, "R1": color},
        screen = before,
        expect = expect(screen = before.fill(x, y, SIDE, SIDE, color), near_miss = 0.9),
    )

def cases(random):
    return [
        drawing("corner", 0, 0, 0x7FFF),
        drawing("anywhere", random.below(WIDTH - SIDE), random.below(HEIGHT - SIDE), 0x03E0),
    ]

lab(name = "square", isa = "lc3", call = "SQUARE", submit = ["square.asm"], cases = cases, points = 100, rubric = [item("the square", 100)])
