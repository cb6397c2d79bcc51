# Plays the program and keeps a record for the rubric.
#
# A fault is certain from what was printed. A doubt names the items that one of several explanations would cost.
# Either ends the run once the lab no longer knows the position, so that one mistake is not counted as many.

load("board.star", "NAMES", "closed", "free", "names", "read_page")
load("player.star", "choose_line", "plan_game")
load(
    "words.star",
    "announced_winners",
    "as_prompted",
    "asks_for_a_move",
    "asks_for_a_new_game",
    "common_leads",
    "mentions",
    "numbered_answer",
    "offers_letters",
    "offers_y_or_n",
    "only_pauses",
    "pattern_of",
    "prompt_in",
)

_FIRST_MOVE = 3  # the same in every run, to show whether the reply depends on the seed
_MOST_PAUSES = 3
_LONGEST_TURN = 20000  # characters
_BOX_COUNTS = [None, "a box", "two boxes"]
_PLAY = ["turns", "legal", "board"]

def answer(turn, seed, games):
    """The dialogue."""
    s = _state(turn.state, seed, games)
    if not s["stopped"]:
        _observe(s, turn.output, turn.slept, ended = False)
    s["read"] += len(turn.output)
    return None if s["stopped"] else _reply(s, turn) + "\n"

def review(run, seed, games):
    """The check."""
    s = _state(run.state, seed, games)
    if not s["stopped"] and run.status == "ok":
        _observe(s, run.output[s["read"]:], run.slept, ended = True)
    elif not s["stopped"]:
        _lose_track(s, ["new game"] if s["typed"] in ("y", "n") else _PLAY, "the run ended: " + run.message)
    notes = {key: s[key] for key in ("faults", "doubts", "games", "replies", "prompts", "moves")}
    findings = s["faults"] or s["doubts"]
    if not findings:
        return verdict(True, notes = notes)
    return verdict(False if s["faults"] else None, findings[0]["message"], notes)

def _state(s, seed, games):
    if not s:
        s.update(seed = seed, wanted_games = games, chance = random(seed), read = 0, slept = 0, stopped = False, shaky = False)
        s.update(faults = [], doubts = [], games = [], replies = [], moves = set(), prompts = {}, not_moves = set(), usual = set())
        s.update(typed = "y", prompt = "", pauses = 0, lines = set(), board = None)
    return s

def _finding(s, items, message):
    game = len(s["games"])
    return {"items": items, "game": game, "message": "seed-%d, game %d: %s" % (s["seed"], game, message)}

def _doubt(s, items, message):
    s["doubts"].append(_finding(s, items, message))

def _fault(s, item, message, misleading = False, in_any_game = False):
    """A misleading fault may cause others. One that counts in any game cannot come of what an earlier game left behind."""
    fault = dict(_finding(s, [item], message), misleading = misleading, in_any_game = in_any_game)
    s["doubts" if s["shaky"] else "faults"].append(fault)

def _lose_track(s, items, message):
    _doubt(s, items, message)
    s["stopped"] = True

def _break_off(s, item, message):
    _fault(s, item, message, misleading = item == "board", in_any_game = item == "new game")
    s["stopped"] = True

def _reply(s, turn):
    """Answers in the form that the program reads. s["typed"] is what the answer means."""
    game, prompt = s["games"][-1], s["prompt"]
    if only_pauses(prompt) or pattern_of(prompt) in s["not_moves"]:
        s["typed"] = None
        return "1" if turn.number else "x"
    if game["winner"]:
        s["typed"] = "y" if len(s["games"]) < s["wanted_games"] else "n"
        return numbered_answer(s["typed"], turn) or as_prompted(s["typed"], prompt)
    opening = not s["moves"] and _FIRST_MOVE not in s["lines"]
    s["typed"] = _FIRST_MOVE if opening else choose_line(s["lines"], game["plan"], s["chance"])
    return str(s["typed"]) if turn.number and not offers_letters(prompt) else as_prompted(NAMES[s["typed"]], prompt)

def _observe(s, output, slept, ended):
    """Takes in what the program printed in answer to s["typed"]."""
    if len(output) > _LONGEST_TURN:
        _lose_track(s, _PLAY, "the program prints %d characters in one turn" % len(output))
        return
    boards, text, last = read_page(output)
    page = {"boards": boards, "text": text, "prompt": prompt_in(last), "slept": slept - s["slept"], "ended": ended}
    typed = s["typed"]
    if typed == "n":
        _after_no(s, page)
    elif typed == "y":
        _after_yes(s, page)
    elif typed == None:
        _after_pause(s, page)
    else:
        _after_move(s, page, typed)
    if s["games"] and not s["games"][-1]["winner"]:
        s["usual"].update([pattern_of(row) for row in text[-50:]])
    if page["ended"] and not s["stopped"]:
        if s["games"][-1]["winner"]:
            _break_off(s, "new game", "the program ends without asking about a new game")
        else:
            _lose_track(s, ["ending", "board"], "the program ends, but no board shows a closed box")
    s.update(prompt = page["prompt"], slept = slept)

def _new_game_fails(s, message):
    if offers_y_or_n(s["prompt"]):
        _break_off(s, "new game", message)
    else:
        _lose_track(s, ["new game"], message + "; the question was %r" % s["prompt"])

def _after_no(s, page):
    if page["ended"]:
        s["games"][-1]["left"] = True
        s["stopped"] = True
    elif page["boards"] and not closed(page["boards"][-1]["lines"]):
        _new_game_fails(s, "n starts another game")
    else:
        _lose_track(s, ["new game"], "after n the program wants more input")

def _is_marked(board):
    return "X" in board["marks"] or "O" in board["marks"]

def _after_yes(s, page):
    boards = page["boards"]
    empty = [i for i, board in enumerate(boards) if not board["lines"] and not _is_marked(board)]
    if empty:
        boards = boards[empty[-1]:]
    elif not s["games"]:
        boards = [board for board in boards if len(board["lines"]) == 1]  # any other is an example
    elif page["ended"]:
        return _new_game_fails(s, "y does not start a new game")
    elif boards and (len(boards[0]["lines"]) > 1 or _is_marked(boards[0])):
        return _new_game_fails(s, "the new game does not start on an empty board")
    s["games"].append({"plan": plan_game(s["chance"]), "starter": None, "winner": None, "left": False})
    s.update(lines = set(), pauses = 0)
    return _follow_system(s, dict(page, boards = boards))

def _after_pause(s, page):
    s["pauses"] += 1
    if s["pauses"] > _MOST_PAUSES:
        _lose_track(s, _PLAY, "the lab finds no board that shows its move, or cannot tell what to type at %r" % s["prompt"])
    elif not s["games"][-1]["winner"]:
        _follow_system(s, page)

def _after_move(s, page, line):
    prompt, before, after = pattern_of(s["prompt"]), s["lines"], s["lines"] | set([line])
    changed = [board for board in page["boards"] if board["lines"] != before]
    if not changed or line not in changed[0]["lines"]:
        if s["prompts"].get(prompt, 0) >= (1 if asks_for_a_move(prompt) else 2):
            return _move_not_shown(s, page, line, changed)

        # Perhaps that prompt asked for something else. From here on nothing is certain.
        s["shaky"] = True
        if not asks_for_a_move(prompt):
            s["not_moves"].add(prompt)
        return _after_pause(s, page)

    s["prompts"][prompt] = s["prompts"].get(prompt, 0) + 1
    s["moves"].add(line)
    s["games"][-1]["starter"] = s["games"][-1]["starter"] or "O"
    if not _keeps_lines(s, dict(page, boards = changed)):
        return None
    s.update(lines = after, pauses = 0)
    if closed(after):
        return _end_game(s, page, "O")
    if changed[0]["lines"] != after:
        _fault(s, "board", "after the user drew %s, no board shows just that move" % NAMES[line])
    if page["boards"][-1]["lines"] == after and not page["ended"]:
        return _system_idle(s, page)
    return _follow_system(s, dict(page, boards = changed))

def _move_not_shown(s, page, line, changed):
    message = "the user drew %s, and the next board does not show it" % NAMES[line]
    unreadable = not page["boards"] and len(page["text"]) >= 5
    if changed or page["slept"] and not unreadable:
        _break_off(s, "board", message)
    else:
        _lose_track(s, ["board", "ending"] if closed(s["lines"] | set([line])) else ["board", "turns"], message)

def _keeps_lines(s, page):
    lines = s["lines"]
    for board in page["boards"]:
        lost = lines - board["lines"]
        perhaps_an_example = len(s["games"]) == 1 and not lost & s["moves"]
        if lost and (perhaps_an_example or closed(lines)):
            _lose_track(s, ["board", "new game"], "line %s has gone from the board" % names(lost))
        elif lost:
            _break_off(s, "board", "line %s has gone from the board" % names(lost))
        elif _is_marked(board) and not closed(board["lines"]):
            _break_off(s, "marking", "a box is marked before it is closed")
            if asks_for_a_new_game(page["prompt"]) and not closed(page["boards"][-1]["lines"]):
                _break_off(s, "ending", "the game ends though no box is closed")
        if s["stopped"]:
            return False
        lines = board["lines"]
    return True

def _follow_system(s, page):
    """Takes in the lines that the program drew, if any."""
    boards, before, game = page["boards"], s["lines"], s["games"][-1]
    if not boards or not _keeps_lines(s, page) or boards[-1]["lines"] == before:
        return
    s["lines"] = boards[-1]["lines"]
    drawn = s["lines"] - before
    if any([closed(board["lines"]) and board["lines"] != s["lines"] for board in boards]):
        _break_off(s, "ending", "the game goes on after the program closed a box")
    elif len(drawn) > 1 and len(set([len(board["lines"]) for board in boards if board["lines"] != before])) > 1:
        _break_off(s, "turns", "the program drew %s in one turn" % names(drawn))
    elif len(drawn) > 1:
        _lose_track(s, ["turns", "board"], "lines %s appear at once" % names(drawn))
    else:
        game["starter"] = game["starter"] or "X"
        s["replies"].append({
            "position": names(before),
            "free": free(before),
            "line": list(drawn)[0],
            "slept": page["slept"],
            "mentions": mentions(page["text"]),
            "text": "\n".join(page["text"]) if before and not closed(s["lines"]) else None,
        })
        if closed(s["lines"]):
            _end_game(s, page, "X")

def _system_idle(s, page):
    """Explains a turn of the program's that added no line, by what it says on the turns that do."""
    replies = s["replies"]
    leads = common_leads(replies) if len(set([reply["line"] for reply in replies])) > 1 else []
    named = [line for lead, line in mentions(page["text"]) if lead in leads]
    may_have_won = any([closed(s["lines"] | set([line])) for line in free(s["lines"])])
    if asks_for_a_new_game(page["prompt"]) and not named and not (page["slept"] and may_have_won):
        if may_have_won and not leads:
            _lose_track(s, ["ending", "board"], "the game ends, but no board shows a closed box")
        else:
            _break_off(s, "ending", "the game ends though no box is closed")
    elif only_pauses(page["prompt"]):
        pass
    elif len(named) == 1 and named[0] in s["lines"]:
        _break_off(s, "legal", "the program chose line %s, which was already drawn" % names(named))
    elif len(named) == 1:
        _break_off(s, "board", "the program chose line %s, and no board shows it" % names(named))
    elif leads and not named and not page["slept"] and pattern_of(page["prompt"]) in s["prompts"]:
        _break_off(s, "turns", "the user is asked to move twice in a row")
    else:
        _lose_track(s, _PLAY, "after the user's move, no new line of the program's appears")

def _end_game(s, page, winner):
    board, boxes = page["boards"][-1], closed(s["lines"])
    closing = [row for row in page["text"][-50:] if pattern_of(row) not in s["usual"]]
    offers_another = any([asks_for_a_new_game(row) for row in closing])
    asks_for_move = pattern_of(page["prompt"]) in s["prompts"] and page["prompt"] and not page["ended"]
    if not s["lines"].issubset(board["lines"]):
        return _lose_track(s, ["new game"], "another game starts unasked")
    if board["lines"] != s["lines"] or asks_for_move and not offers_another and asks_for_a_move(page["prompt"]):
        return _break_off(s, "ending", "the game goes on after %s closed a box" % winner)
    for box, mark in enumerate(board["marks"]):
        if box in boxes and mark in ("", "X", "O") and mark != winner:
            _fault(s, "marking", "%s closed %s, and box %d shows %s" % (winner, _BOX_COUNTS[len(boxes)], box, mark or "nothing"), in_any_game = True)
        elif box in boxes and mark != winner:
            _doubt(s, ["marking"], "%s closed box %d, which shows %r" % (winner, box, mark))
        elif box not in boxes and mark in ("X", "O"):
            _fault(s, "marking", "box %d is marked, but it is not closed" % box)
    announced = announced_winners(closing)
    if len(announced) == 1 and announced != [winner]:
        _fault(s, "winner", "%s closed the box, but %s is called the winner" % (winner, announced[0]), in_any_game = True)
    s["games"][-1].update(winner = winner, boxes = len(boxes), closing = "\n".join(closing), announced = announced == [winner])
    return None
