# Playing the user's side: deciding what each read asks for, and answering it.

load("board.star", "free", "has_three_in_a_row", "marks", "split")
load("referee.star", "PROGRAM", "USER", "doubt", "ended_early", "fault", "game", "last_mover", "new_game", "passed", "see", "start")
load("words.star", "has_words", "menu_for", "numbers_in", "offers_a_new_game", "offers_to_go_on", "offers_to_stop", "question", "shows_in_lower_case")

# As the move after which to stop: never.
FULL = 10

_MOST_READS, _MOST_IDLE_READS, _MOST_BOARDS, _MOST_OUTPUT = 150, 6, 12, 20000

ALL = ["prompts", "start", "piece", "turns", "board", "next move", "program's move", "marking", "full board", "new game"]

# The items that a letter in the wrong case could upset.
_BY_LETTER = ["piece", "next move", "new game"]

def _take_in(state, plan, output):
    """Shows the referee what was printed, and returns the texts around the boards."""
    if not state:
        start(state)
        state.update(random = random(plan["seed"]), reads = 0, idle = 0, typed = "", by_key = False, going_on = [], leaving = False, drew = False)
    if state["by_key"] and find_all(r"^\s*(?i:%s)(\s|$|[A-Z][a-z])" % state["typed"], output):
        output = output.lstrip()[1:]  # its echo of the key
    state["drew"] = state["drew"] or "|" in output
    boards, texts = split(output[:_MOST_OUTPUT])
    for i, board in enumerate(boards[:_MOST_BOARDS]):
        if not state["lost"] and not state["leaving"]:
            before = game(state)["cells"]
            see(state, board, texts[i] + "\n" + texts[i + 1])
            if game(state)["cells"] != before:
                state["idle"] = 0
    if len(boards) > _MOST_BOARDS and not state["lost"]:
        doubt(state, ALL, "it prints board after board without a read")
    return texts

def _expected(state, words = ""):
    """What the handout's dialogue asks next."""
    g = game(state)
    if marks(g["cells"]) == 9 and (g["answer"] or not words or words not in state["going_on"]):
        return "piece"
    if g["moves"] and g["answer"] != "Y":
        return "yes-or-no"
    return "move" if g["moves"] or g["piece"] else "piece"

def _letter(state, plan, letter, words, letters):
    """Some programs take a number, some only the case that their prompt shows, and others only the handout's."""
    menu = menu_for(letters, words)
    if menu:
        return menu[letter]
    if state["reads_a_number"]:
        state["guessing"] = True
        return {"Y": "1", "N": "0", "X": "1", "O": "2"}[letter]
    if shows_in_lower_case(words, letters):
        state["lower_case"] = True
        return letter.lower() if plan["as_shown"] else letter
    return letter

def _next_game_if_due(state):
    g = game(state)
    if marks(g["cells"]) == 9:
        new_game(state, "full board")
    elif g["answer"] == "N":
        return False
    return True

def _choose_piece(state, plan, words):
    if not _next_game_if_due(state):
        return fault(state, "new game", "after N it starts a new game without asking")
    g = game(state)
    if USER in [move["by"] for move in g["moves"]] or len(g["moves"]) > 1:
        return ended_early(state, "it asks for a piece")
    g["piece"] = {"X": "O", "O": "X"}[g["moves"][0]["piece"]] if g["moves"] else "XO"[state["random"].below(2)]
    return _letter(state, plan, g["piece"], words, "XO")

def _choose_move(state):
    if not _next_game_if_due(state):
        return fault(state, "next move", "the game goes on although the user answered N")
    g = game(state)

    # The first move is always the same, to see whether the seed alone changes the reply.
    cells = free(g["cells"]) if g["moves"] or g["cause"] else [5]
    g["typed"] = cells[state["random"].below(len(cells))]
    return str(g["typed"])

def _another_game(state, plan):
    if len(state["games"]) >= len(plan["games"]):
        state["leaving"] = True
        return "N"
    new_game(state, "new game")
    return "Y"

def _yes_or_no(state, plan, words):
    g = game(state)
    full, usual = marks(g["cells"]) == 9, words in state["going_on"]
    if offers_to_stop(words) and not menu_for("YN", words):
        return doubt(state, ["next move", "new game"], "does Y mean going on here? %r" % words)
    if g["answer"] == "N":
        passed(state, "N ends")
        return _another_game(state, plan)
    if full and not usual and offers_a_new_game(words):
        fault(state, "full board", "on a full board it asks %r instead of starting a new game" % words, lost = False)
        return _another_game(state, plan)
    if not g["moves"]:
        if not offers_to_go_on(words):
            doubt(state, ["start", "piece"], "before the first move it asks %r" % words, lost = False)
            g["piece"] = g["piece"] or "?"
        return "Y"
    if g["answer"] and usual and last_mover(g) == USER:
        return doubt(state, ["program's move", "turns", "marking"], "the program's turn passes and no new mark shows")
    if g["answer"] and full:
        return doubt(state, ["full board"], "on a full board it asks a second question: %r" % words)
    if g["answer"] or not usual and offers_a_new_game(words) and has_three_in_a_row(g["cells"]):
        return ended_early(state, "it asks %r" % words)
    if not full:
        state["going_on"].append(words)
    stop = plan["games"][min(len(state["games"]), len(plan["games"])) - 1]
    g["answer"] = "N" if len(g["moves"]) >= stop and not full else "Y"
    return g["answer"]

def _check_prompt(state, texts, turn):
    """Returns what a read asks for, and in which words."""
    expected = _expected(state)
    kind, words = question(texts[-1], expected, turn.number)
    if not has_words(texts[-1]) and len(texts) > 1 and question(texts[-2], expected)[0] == expected:
        kind, words = question(texts[-2], expected)
    state["guessing"] = state["guessing"] or not kind
    if kind:
        passed(state, "prompts")
    elif has_words(texts[-1]):
        doubt(state, ["prompts"], "does this tell the user what to type? %r" % words, lost = False)
    elif state["by_key"] and turn.want != "line" and not turn.output.strip(state["typed"] + "\r\n"):
        doubt(state, ["prompts"], "it reads a second key with no prompt", lost = False)
    else:
        fault(state, "prompts", "it reads input with no prompt", lost = False)
    return kind or _expected(state, words), words

def _reply(state, plan, kind, words):
    g = game(state)
    if kind == "pause":
        return "\n"
    if state["leaving"]:
        return fault(state, "new game", "it does not exit although the user wants no new game")
    if g["typed"] and kind == "piece":
        return ended_early(state, "it asks for a piece")
    if g["typed"] and (kind == "move" or "a board" not in state["shown"]):
        return doubt(state, ALL[1:], "the lab finds no board with the user's move in cell %d" % g["typed"])
    if g["typed"]:
        return fault(state, "marking", "no board shows the user's move in cell %d" % g["typed"])
    if kind == "piece":
        return _choose_piece(state, plan, words)
    if kind == "move":
        return _choose_move(state)
    letter = _yes_or_no(state, plan, words)
    return letter and _letter(state, plan, letter, words, "YN")

def answer(turn, plan):
    state = turn.state
    texts = _take_in(state, plan, turn.output)
    state["reads"], state["idle"] = state["reads"] + 1, state["idle"] + 1
    if state["lost"]:
        return None
    if state["idle"] > _MOST_IDLE_READS or state["reads"] > _MOST_READS:
        return doubt(state, ALL, "it keeps asking, and the game gets no further")
    if len(state["games"]) > len(plan["games"]) + 1:
        state["lost"] = True  # it never offers a way out, which is a fault already
        return None
    state["reads_a_number"] = turn.number
    kind, words = _check_prompt(state, texts, turn)
    reply = _reply(state, plan, kind, words)
    state["seen"] = state.get("seen", 0) + len(turn.output)
    if not reply or state["lost"]:
        return None
    state["typed"], state["by_key"] = reply.strip(), turn.want != "line" and reply != "\n"
    return reply + "\n" if turn.want == "line" and reply != "\n" else reply

def _review_ending(state, run):
    g = game(state)
    if state["leaving"] and run.status == "ok":
        passed(state, "N exits")
    elif run.status != "ok" and marks(g["cells"]) == 9:
        fault(state, "full board", "no new game follows the full board: " + run.message)
    elif run.status != "ok":
        items = ["new game"] if state["leaving"] or g["answer"] == "N" else ["marking"] if g["typed"] else ["program's move", g["cause"] or "start"]
        doubt(state, items, run.message)
    elif marks(g["cells"]) == 9:
        fault(state, "full board", "it exits when the board is full")
    elif g["answer"] == "N":
        passed(state, "N ends")
        fault(state, "new game", "after N it exits without asking about a new game")
    elif g["cause"] == "new game" and not g["moves"] and not g["piece"]:
        fault(state, "new game", "it exits although the user wants a new game")
    elif g["moves"] or g["typed"]:
        ended_early(state, "it exits")
    else:
        fault(state, "turns", "it exits before any move is made")

def _review_announcements(state):
    replies = [move for g in state["games"] for move in g["moves"] if move["by"] == PROGRAM]
    if len(set([move["cell"] for move in replies])) >= 4 and not any([numbers_in(move["text"]) for move in replies]):
        # The texts differ only by their place in the game, so none of them says where the program played.
        if len(set([move["text"] for move in replies if 0 < marks(move["position"]) and marks(move["position"]) < 8])) == 1:
            fault(state, "program's move", "it does not print which cell it takes", lost = False)

def review(run, plan):
    state = run.state
    if not state.get("lost"):
        _take_in(state, plan, run.output[state.get("seen", 0):])
    if not state["lost"]:
        _review_ending(state, run)
    _review_announcements(state)
    notes = {key: state[key] for key in ("games", "faults", "doubts", "shown", "lower_case", "drew")}
    notes.update(seed = plan["seed"], as_shown = plan["as_shown"])
    certain = [each for each in state["faults"] if not (state["lower_case"] and each["items"][0] in _BY_LETTER)]
    if certain:
        return verdict(False, certain[0]["message"], notes)
    if not state["drew"]:
        return verdict(False, "it never shows a board", notes)
    unsure = state["faults"] + state["doubts"]
    return verdict(None, unsure[0]["message"], notes) if unsure else verdict(True, "", notes)
