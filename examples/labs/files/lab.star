# Arguments and files, in MARS: "upper IN OUT" copies a file of up to 1,000 bytes in capitals, and prints its length.
# If it cannot open IN, it says so.

def copying(name, contents):
    return case(
        name,
        group = "copies",
        args = ["in.txt", "out.txt"],
        files = {"in.txt": contents},
        expect = expect(files = {"out.txt": contents.upper()}, output = numbers([len(contents)]), near_miss = 0.5),
    )

lab(
    name = "upper",
    isa = "mips",
    submit = ["upper.asm"],
    cases = [
        copying("empty", ""),
        copying("words", "Load word,\nstore word.\n"),
        copying("edges", "first\n@AZ[ `az{\nlast\n"),
        case("missing", group = "errors", args = ["none.txt", "out.txt"], expect = expect(output = contains("cannot open", ignore = "case"))),
    ],
    points = 100,
    rubric = [item("copies", 80, groups = ["copies"]), item("a missing file", 20, groups = ["errors"])],
)
