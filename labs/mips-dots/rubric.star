# The handout's rubric, with its two items of 25 points in parts.
#
# Points are lost only for what the transcripts prove, and given only for what they show. The rest goes to a person.

load("board.star", "NAMES")
load("words.star", "asks_for_a_move", "common_leads")

def _gather(runs, key):
    return [each for run in runs for each in run[key]]

def _findings(runs):
    """The faults and doubts of all runs, less the certainty that they do not bear out together."""
    faults, doubts, found = [], _gather(runs, "doubts"), _gather(runs, "faults")
    misled = any([fault["misleading"] for fault in found])  # all else is read from the boards
    in_a_first_game = [fault["items"] for fault in found if fault["game"] == 1]
    for fault in found:
        if fault["items"] not in in_a_first_game and not fault["in_any_game"]:
            doubts.append(dict(fault, items = fault["items"] + ["new game"]))  # something may be left over from the last game
        elif misled and fault["items"] != ["board"]:
            doubts.append(fault)
        else:
            faults.append(fault)
    proven = [fault["items"][0] for fault in faults]
    return faults, [
        dict(doubt, items = doubt["items"] + (["new game"] if doubt["game"] > 1 else []))
        for doubt in doubts
        if not any([item in proven for item in doubt["items"]])
    ]

def _item(name, points, key, weigh):
    """weigh(runs) judges an item against which nothing was found. It returns True, False or None, and why."""

    def judge(submission):
        if not submission.assembled:
            return mark(0, "the program does not assemble")
        runs = [c.notes for c in submission.cases if c.notes]
        faults, doubts = [[each["message"] for each in found if key in each["items"]] for found in _findings(runs)]
        if faults:
            return mark(0, faults[0])
        passed, why = (None, doubts[0]) if doubts else weigh(runs)
        return for_person(why) if passed == None else mark(points if passed else 0, why)

    return item(name, points, judge = judge)

_TOO_FEW = None, "too few games could be followed to tell; see the transcripts"
_MANY_GAMES, _MANY_MOVES = 12, 30

def _finished(runs):
    return [game for game in _gather(runs, "games") if game["winner"]]

def _both_won(runs):
    return len(set([game["winner"] for game in _finished(runs)])) == 2

def _prompts(runs):
    prompts = set(_gather(runs, "prompts"))
    unclear = [prompt for prompt in prompts if not asks_for_a_move(prompt)]
    if unclear:
        return None, "does this guide the user to a move? %r" % unclear[0] if unclear[0] else "no prompt follows the board"
    return (True, "it asks for each move") if prompts else _TOO_FEW

def _start(runs):
    orders = ["".join([game["starter"] or "" for game in run["games"]]) for run in runs]
    firsts = "".join([order[:1] for order in orders])
    if len(set(firsts.elems())) == 2:
        return True, "the program started %d of %d runs" % (firsts.count("X"), len(firsts))
    follows_seed = len(set([run["replies"][0]["line"] for run in runs if run["replies"]])) > 1
    longest = max(orders + [""], key = len)
    if len(firsts if follows_seed else longest) < _MANY_GAMES:
        return _TOO_FEW
    if len(set("".join(orders).elems())) == 1:
        return False, "%s starts every game" % firsts[0]
    by_winner = set([(last["winner"], next["starter"]) for run in runs for last, next in zip(run["games"], run["games"][1:]) if next["starter"]])
    if not follows_seed and len(by_winner) > 2 and ("XX" in longest or "OO" in longest):
        return True, "both sides start, though the program's own seed makes every run alike"
    return None, "%s starts every first game, and later games vary" % firsts[0]

def _turns(runs):
    return (True, "turns alternate") if _both_won(runs) else _TOO_FEW

def _choice(runs):
    replies = _gather(runs, "replies")
    if len(replies) < _MANY_MOVES:
        return _TOO_FEW
    for end, word in ((0, "first"), (-1, "last")):
        if all([reply["line"] == reply["free"][end] for reply in replies]):
            return False, "the program always takes the %s free line" % word
    if len(set([(reply["position"], reply["line"]) for reply in replies])) > len(set([reply["position"] for reply in replies])):
        return True, "its %d moves were free lines, and vary in the same position" % len(replies)
    return None, "the program never varied its move in the same position"

def _naming(runs):
    replies = _gather(runs, "replies")
    if len(set([reply["line"] for reply in replies])) < len(NAMES) // 2:
        return _TOO_FEW
    if common_leads(replies):
        return True, "it names each of its moves"
    texts = [reply["text"] for reply in replies if reply["text"] != None]
    if len(texts) >= _MANY_MOVES and len(set(texts)) == 1:
        return False, "the program prints the same words whatever line it draws"
    return None, "the lab cannot find the line's name in each of the program's moves"

def _pause(runs):
    pauses = [reply["slept"] for reply in _gather(runs, "replies")]
    if not pauses:
        return _TOO_FEW
    if min(pauses) >= 100:
        return True, "it sleeps at each of its moves"
    if max(pauses) == 0:
        return False, "the program never sleeps (service 32)"
    return None, "the program sleeps from %d to %d ms at a move" % (min(pauses), max(pauses))

def _board(runs):
    return (True, "every line shows in its place") if len(set(_gather(runs, "moves"))) == len(NAMES) and _both_won(runs) else _TOO_FEW

def _ending(runs):
    return (True, "the first box ends the game") if _both_won(runs) else _TOO_FEW

def _marking(runs):
    doubles = len([game for game in _finished(runs) if game["boxes"] == 2])
    return (True, "each box is marked, also in %d games won with two" % doubles) if doubles and _both_won(runs) else _TOO_FEW

def _winner(runs):
    games = _finished(runs)
    if not _both_won(runs):
        return _TOO_FEW
    unread = [game for game in games if not game["announced"]]
    if not unread:
        return True, "it names the winner"
    if len(set([game["closing"] for game in games])) == 1:
        return False, "the program prints the same words whoever wins"
    return None, "when %s wins, does this say so? %r" % (unread[0]["winner"], unread[0]["closing"])

def _new_game(runs):
    if any([len(run["games"]) > 1 and run["games"][-1]["left"] for run in runs]):
        return True, "y starts on an empty board and n exits"
    return _TOO_FEW

RUBRIC = [
    _item("Prompts guide the user", 10, "prompts", _prompts),
    _item("Who starts is random", 10, "start", _start),
    _item("Turns alternate", 10, "turns", _turns),
    _item("The program picks a free line at random", 15, "legal", _choice),
    _item("It prints the name of its line", 5, "naming", _naming),
    _item("It sleeps", 5, "pause", _pause),
    _item("The board shows every move", 10, "board", _board),
    _item("The first box ends the game", 10, "ending", _ending),
    _item("Closed boxes are marked", 10, "marking", _marking),
    _item("The winner is announced", 5, "winner", _winner),
    _item("New game or exit", 10, "new game", _new_game),
]
