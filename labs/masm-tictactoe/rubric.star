# The handout's rubric: ten items of ten points.
#
# Points are lost only for what the transcripts prove, and given only for what they show. The rest goes to a person.

load("board.star", "free", "marks")
load("referee.star", "PROGRAM", "USER")

_TOO_FEW = None, "too few games could be followed to tell; see the transcripts"

# A fair coin gives this many alike once in 30,000 tries.
_MANY = 16

def _understood(runs):
    """Where prompts show lower-case letters, half of the runs type those. This keeps the half that the program understood."""
    if not any([run["lower_case"] for run in runs]):
        return runs

    def how_well(half):
        facts = set([fact for run in half for fact in run["shown"]])
        return len(facts), -len([each for run in half for each in run["faults"] + run["doubts"]])

    return max([[run for run in runs if run["as_shown"] == as_shown] for as_shown in (True, False)], key = how_well)

def _messages(runs, kind, key, explained = []):
    return [
        "seed %d, %s" % (run["seed"], each["message"])
        for run in runs
        for each in run[kind]
        if key in each["items"] and not any([item in explained for item in each["items"]])
    ]

def _item(name, key, weigh):
    """weigh(runs) judges an item against which nothing was found. It returns True, False or None, and why."""

    def judge(submission):
        if not submission.assembled:
            return mark(0, "the program does not assemble")
        all_runs = [c.notes for c in submission.cases if c.notes]
        runs = _understood(all_runs)
        faults = _messages(runs, "faults", key)
        if faults:
            return mark(0, faults[0])
        doubts = _messages(runs, "doubts", key, [each["items"][0] for run in runs for each in run["faults"]])
        passed, why = weigh(all_runs)
        if doubts:
            passed, why = None, doubts[0]
        return for_person(why) if passed == None else mark(submission.points if passed else 0, why)

    return item(name, 10, judge = judge)

def _showing(why, *facts):
    return lambda runs: (True, why) if all([any([fact in run["shown"] for run in runs]) for fact in facts]) else _TOO_FEW

def _games(runs):
    return [game for run in runs for game in run["games"] if game["moves"]]

def _moves(runs, by):
    return [move for game in _games(runs) for move in game["moves"] if move["by"] == by]

def _openings(runs):
    """The first game of each run, which only the seed can change."""
    return [run["games"][0]["moves"] for run in runs if run["games"][0]["moves"]]

def _start(runs):
    starters = [moves[0]["by"] for moves in _openings(runs)]
    if len(set(starters)) == 2:
        return True, "the program started %d of %d runs" % (len([s for s in starters if s == PROGRAM]), len(starters))
    if len(starters) < _MANY:
        return _TOO_FEW
    if len(set([game["moves"][0]["by"] for game in _games(runs)])) == 2:
        return False, "%s starts the first game under every seed: is the call of Randomize missing?" % starters[0]
    return False, "%s starts every game" % starters[0]

def _piece(runs):
    pieces = [game["moves"][0]["piece"] for game in _games(runs) if game["moves"][0]["by"] == PROGRAM]
    first = [moves[0]["piece"] for moves in _openings(runs) if moves[0]["by"] == PROGRAM]
    if len(pieces) >= _MANY and len(set(pieces)) == 1 and len(set([str(moves[:2]) for moves in _openings(runs)])) > 1:
        return False, "when the program starts, it always takes %s" % pieces[0]
    if not pieces:
        return None, "the program never starts, so its choice of piece cannot be seen"
    if len(set(pieces)) < 2 or len(first) > _MANY // 2 and len(set(first)) < 2:
        return None, "when the program starts the first game, it always takes %s" % pieces[0]
    return _showing("the user gets the piece asked for, and the program takes either", "chose X", "chose O")(runs)

def _turns(runs):
    long = [game for game in _games(runs) if len(game["moves"]) >= 5]
    return (True, "the sides alternate") if long else _TOO_FEW

def _board(runs):
    if runs and not any([run["drew"] for run in runs]):
        return False, "it never shows a board"
    return _showing("every board has the handout's five lines", "a whole board")(runs)

def _reply(runs):
    moves = _moves(runs, PROGRAM)
    first = {}
    for opening in _openings(runs):
        for move in [move for move in opening if move["by"] == PROGRAM][:1]:
            first.setdefault(move["position"].replace("O", "X"), []).append(move["cell"])
    if not any([len(set(cells)) > 1 for cells in first.values()]):
        if max([0] + [len(cells) for cells in first.values()]) < _MANY // 2:
            return _TOO_FEW
        return False, "its first move is the same under every seed"
    unnamed = [move for move in moves if not move["named"]]
    if unnamed:
        return None, "does this say that it took cell %d? %r" % (unnamed[0]["cell"], unnamed[0]["text"].strip())
    open_choices = [move for move in moves if 1 < marks(move["position"]) and marks(move["position"]) < 7]
    if len(open_choices) < _MANY:
        return _TOO_FEW
    for end in (0, -1):
        if all([move["cell"] == free(move["position"])[end] for move in open_choices]):
            return None, "after its first move it always takes the free cell at one end"
    return True, "its %d moves were printed, free, and vary with the seed" % len(moves)

def _marking(runs):
    cells = set([move["cell"] for move in _moves(runs, USER)])
    return (True, "each move shows in its cell") if len(cells) == 9 and _moves(runs, PROGRAM) else _TOO_FEW

RUBRIC = [
    _item("Prompts", "prompts", _showing("it prompts for every read", "prompts")),
    _item("Random starter", "start", _start),
    _item("Choice of piece", "piece", _piece),
    _item("Turns", "turns", _turns),
    _item("Board", "board", _board),
    _item("Next move", "next move", _showing("it asks after each move; Y goes on and N stops", "Y continues", "N ends")),
    _item("Program's move", "program's move", _reply),
    _item("Marking", "marking", _marking),
    _item("Full board", "full board", _showing("a new game follows the ninth move", "full board")),
    _item("New game", "new game", _showing("Y starts on an empty board and N exits", "new game", "N exits")),
]
