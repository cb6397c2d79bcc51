# A lab that uses every function that the release gives to scripts. The subroutine doubles its argument, and logs the result.
load("checks.star", "check_run", "judge_cases", "reply")

def doubling(name, n, group):
    return case(name, args = [u16(n)], group = group, size = n, about = n, measured = True, check = check_run,
                expect = expect(returns = one_of(u16(2 * n), u16(2 * n + 1)), calls = {"log": unions_of([[[2 * n]]])}, writes_only = {}))

def cases(random):
    numbers = random.shuffled([random.below(100) + 1, 200])
    return [doubling("drawn%d" % i, n, "drawn") for i, n in enumerate(numbers)] + [
        case("truth", args = [u16(3)], group = "fixed", expect = expect(returns = truth(1, 2), registers = {"d3": u32(7)}),
             registers = {"d3": 7}, input = "x", seed = 2, dialogue = reply, max_cycles = 5000, ends = ["ok"]),
        case("memory", args = [u16(4)], group = "fixed", buffers = {"bytes": u8("ab"), "longs": u32([1])}, memory = {"spare": u16([9])},
             expect = like_reference(returns = 2, registers = ["d3"], memory = {"bytes": u8([0, 0])}, output = True), registers = {"d3": 1}),
    ]

def of_fields(fields):
    return doubling("input", fields[0], "drawn")

def parse(text):
    return doubling(text, int(text), "drawn") if find_all("^[0-9]+$", text) else "a case is a number"

def show(about):
    return "n = %s" % about

lab(
    "every", "m68k", cases, title = read("title.txt").strip(), version = 2, format = 1,
    call = "twice", dialect = "gnu", abi = "gcc", model = "68000", settings = {}, library = ["log.s"],
    stubs = [stub("log", [argument("value", 2, 1000)], 2, True)],
    max_cycles = 10000, seed = 3, parse = parse, show = show, metric = "mean_cycles", check = False,
    submit = ["twice.s"], points = 100, cycle_table = "cycles.csv", weights = {"multiply": 10}, crashes_apart = False,
    figures = [figure("a drawn case", ["drawn"], 2, "half")],
    inputs = [inputs("n", [range(1, 5)], of_fields, False)], found = ["n:2"], advice = "rewrites",
    rubric = [
        item("answers", 30, ["fixed", "drawn"], False),
        item("name", 5, named = "twice.s"),
        item("code", 5, code = [forbid(instructions = ["divu"], helpers = True), require(instructions = ["rts"])]),
        item("linear", 10, rule = linear(100, 200), needs = ["answers"]),
        item("ratio", 10, rule = ratio(within = 1.05)),
        item("tiers", 10, rule = tiers({8: 10, 20: 5}), metric = "weighted_instructions"),
        item("rank", 10, rule = rank(4)),
        item("judged", 10, judge = judge_cases),
        item("style", 10, for_person = "comments and layout"),
    ],
)
