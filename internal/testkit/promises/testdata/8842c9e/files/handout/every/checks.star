def want_fields(value, names):
    for name in names.split():
        if not hasattr(value, name):
            fail("%s has lost %s" % (type(value), name))

def want(got, wanted):
    if got != wanted:
        fail("got %s, want %s" % (got, wanted))

def check_helpers():
    blank = canvas(4, 4, 1)
    drawn = blank.fill(0, 0, 2, 1, 7).paste(1, 2, 2, [8, 9])
    want([drawn.at(1, 0), drawn.at(2, 2), drawn.at(3, 3)], [7, 9, 1])
    want_fields(blank.speckle([1, 2], 5), "at crop fill paste speckle differences")
    match = find_all("a(b+)", "xabb")[0]
    want([match.text, match.start, match.end], ["abb", 1, 4])
    want_fields(match, "groups")
    want(random(1).below(1), 0)

check_helpers()

def reply(turn):
    want_fields(turn, "output want slept state")

def check_run(run):
    want_fields(run, "status message exit_code returned filled output transcript unread cycles slept about state screen changed")
    logged = run.calls("log")
    return verdict(run.returned and len(logged) == 1, "it must log once", [run.register("d0", False), run.read("spare", 1, 2)])

def judge_cases(submission):
    want_fields(submission, "files assembled warnings points cases")
    if not submission.assembled:
        return for_person("it does not assemble")
    want_fields(submission.cases[0], "name group passed unsure unrun status message cycles notes")
    return mark(submission.points, "judged")
