# A subroutine, on the 68000: void reverse(UInt16 *array, UInt16 count) turns an array round in place.

def reversing(name, values):
    return case(
        name,
        buffers = {"array": u16(values)},
        args = ["array", u16(len(values))],
        expect = expect(memory = {"array": u16(values[::-1])}, near_miss = 0.8),
    )

def cases(random):
    return [reversing("length-%d" % n, random.shuffled(range(1000))[:n]) for n in [0, 1, 2, 7, 40]]

lab(
    name = "reverse",
    isa = "m68k",
    call = "reverse",
    submit = ["reverse.s"],
    cases = cases,
    points = 100,
    rubric = [item("right answers", 80), item("efficiency", 20, rule = ratio(within = 1.5))],
)
