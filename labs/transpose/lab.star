# Transposing a matrix on a direct-mapped cache of 1 KiB with blocks of 32 bytes, marked on misses.
# The sizes and the thresholds are those of the exercise in Bryant and O'Hallaron's textbook.
#
# transpose gets the address of A in $a0, that of B in $a1, and A's rows and columns in $a2 and $a3.
# Both hold words, row after row. It must leave B[j][i] = A[i][j], and write no other memory but its stack.

# Rows, columns, points, and the misses up to which they are all earned and from which none is.
SIZES = [
    (32, 32, 8, 300, 600),
    (64, 64, 8, 1300, 2000),
    (67, 61, 10, 2000, 3000),
]

def name_of(rows, columns):
    return "%dx%d" % (rows, columns)

def transposing(random, rows, columns, group):
    a = [random.below(1 << 31) for _ in range(rows * columns)]
    b = [a[i * columns + j] for j in range(columns) for i in range(rows)]
    return case(
        name_of(rows, columns),
        args = ["A", "B", rows, columns],
        memory = {"A": u32(a)},
        expect = expect(memory = {"B": u32(b), "A": u32(a)}, writes_only = {"B": 4 * len(b)}),
        group = group,
        measured = group != "other sizes",
    )

def cases(random):
    timed = [transposing(random, rows, columns, name_of(rows, columns)) for rows, columns, _, _, _ in SIZES]
    return timed + [transposing(random, rows, columns, "other sizes") for rows, columns in [(1, 1), (3, 20), (17, 5)]]

lab(
    name = "transpose",
    title = "Matrix transpose with few cache misses",
    isa = "mips",
    call = "transpose",
    library = ["matrices.asm"],
    settings = {"dcache": "transpose"},
    submit = ["transpose.asm"],
    max_cycles = 5000000,
    cases = cases,
    metric = "total_misses",
    points = 30,
    rubric = [item("other sizes", 4, groups = ["other sizes"])] + [
        item(name_of(rows, columns), points, groups = [name_of(rows, columns)], rule = linear(full, none))
        for rows, columns, points, full, none in SIZES
    ],
)
