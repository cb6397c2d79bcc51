# Following a run's games and noting what breaks the handout's rules.
#
# A fault is what the transcript proves of one rubric item. A doubt names the items that something odd may concern.
# After either, if the state of the game is no longer known, the run is given up.

load("board.star", "EMPTY", "has_three_in_a_row", "marks")
load("words.star", "numbers_in")

USER, PROGRAM = "the user", "the program"

def start(state):
    state.update(games = [], faults = [], doubts = [], shown = set(), lost = False, guessing = False, lower_case = False)
    new_game(state, None)

def game(state):
    return state["games"][-1]

def new_game(state, cause):
    """cause is the item that is at stake if the board is not cleared."""
    state["games"].append({
        "cause": cause,
        "cells": EMPTY,
        "moves": [],
        "piece": None,  # that the user chose
        "typed": None,  # the user's move, until a board shows it
        "answer": None,  # to the question after the last move
    })

def last_mover(g):
    return g["moves"][-1]["by"] if g["moves"] else None

def _note(state, items, message):
    return {"items": items, "message": "game %d: %s" % (len(state["games"]), message)}

def doubt(state, items, message, lost = True):
    state["doubts"].append(_note(state, items, message))
    state["lost"] = state["lost"] or lost

def fault(state, item, message, lost = True):
    if state["guessing"] and item not in ("board", "prompts"):
        doubt(state, [item], message + " (but the lab had to guess what it was asked)", lost)
        return
    state["faults"].append(_note(state, [item], message))
    state["lost"] = state["lost"] or lost

def passed(state, item):
    state["shown"].add(item)

def ended_early(state, what):
    """The game ended although the user neither stopped it nor saw it fill."""
    g = game(state)
    count = marks(g["cells"])
    if has_three_in_a_row(g["cells"]):
        doubt(state, ["full board", "next move"], "%s after three in a row, though in the handout nobody wins" % what)
    elif g["typed"] and count == 8:
        fault(state, "marking", "%s without showing the ninth move" % what)
    elif count == 8 and last_mover(g) == PROGRAM:
        fault(state, "full board", "%s before the user's ninth move" % what)
    elif count == 8:
        doubt(state, ["full board", "marking"], "%s when the board showed eight moves" % what)
    elif g["answer"] == "Y" and not g["typed"] and len(g["moves"]) < 3:
        fault(state, "next move", "%s although the user answered Y" % what)
    else:
        doubt(state, ["next move", "full board", "marking"], "%s after move %d" % (what, count))

def _move(state, by, cell, piece, text):
    g = game(state)
    before = g["moves"][-1] if g["moves"] else None
    if by == USER:
        state["guessing"] = False  # it did what was typed
        g["typed"] = None
    if before:
        if g["answer"]:
            passed(state, "Y continues")
        else:
            fault(state, "next move", "it does not ask whether to go on after a move of %s" % before["by"], lost = False)
        if before["by"] == by:
            fault(state, "turns", "%s moves twice in a row" % by, lost = False)
        elif before["piece"] == piece:
            fault(state, "marking", "two moves in a row are both marked %s" % piece, lost = False)
    elif g["cause"]:
        passed(state, g["cause"])
    if by == USER and USER not in [move["by"] for move in g["moves"]]:
        if g["piece"] in ("X", "O") and g["piece"] != piece:
            fault(state, "piece", "the user chose %s and got %s" % (g["piece"], piece), lost = False)
        elif g["piece"] == piece:
            passed(state, "chose " + piece)
        elif not before and not g["piece"]:
            fault(state, "piece", "the user starts and is not asked for X or O", lost = False)
    g["moves"].append({"by": by, "cell": cell, "piece": piece, "position": g["cells"], "text": text, "named": cell in numbers_in(text)})
    g["cells"] = g["cells"][:cell - 1] + piece + g["cells"][cell:]
    g["answer"] = None

def _after_the_end(state, cells):
    """Handles a board that may belong to the next game, and says whether it is still to be looked at."""
    g = game(state)
    if cells == g["cells"] and (g["answer"] == "N" or marks(cells) == 9):
        return False
    if marks(g["cells"]) == 9:
        new_game(state, "full board")
    elif g["answer"] == "N" and marks(cells) > marks(g["cells"]):
        fault(state, "next move", "the game goes on although the user answered N")
    elif g["answer"] == "N":
        fault(state, "new game", "after N it starts a new game without asking")
    return not state["lost"]

def see(state, board, text):
    """Takes in a board, and the text that came with it."""
    cells = board["cells"]
    passed(state, "a board")
    if "?" not in cells:
        passed(state, "a whole board")
    if board["flaw"]:
        fault(state, "board", "the board is not the handout's: " + board["flaw"], lost = False)
    if not _after_the_end(state, cells):
        return
    g = game(state)
    typed = g["typed"]
    changed = [n + 1 for n in range(9) if cells[n] != g["cells"][n]]
    if "?" in cells:
        if typed and "???" in (cells[:3], cells[3:6], cells[6:]) and "a whole board" in state["shown"]:
            fault(state, "marking", "the user's move in cell %d overwrites a bar of the board" % typed)
        elif typed or g["moves"]:
            doubt(state, ["marking", "board", "piece"], "the board holds something other than X and O, or has lost a bar")
        else:
            doubt(state, ["board", "marking"], "the lab cannot read the first board")
    elif not g["moves"] and g["cause"] and _is_left_over(state, cells, typed, text):
        fault(state, g["cause"], "the new game does not start on an empty board")
    elif any([cells[n - 1] == " " for n in changed]):
        ended_early(state, "it clears the board")
    elif typed and changed and (typed not in changed or len(changed) > 2):
        fault(state, "marking", "the user chose cell %d, and what changed is %s" % (typed, ", ".join([str(n) for n in changed])))
    elif any([g["cells"][n - 1] != " " for n in changed]):
        fault(state, "program's move", "it plays on a cell that is taken")
    elif len(changed) > 1 and not typed:
        doubt(state, ["marking", "turns"], "%d cells change at once" % len(changed))
    else:
        if len(changed) == 2:
            fault(state, "marking", "the board is not shown after each move", lost = False)
        for n in sorted(changed, key = lambda n: (n == typed) == (last_mover(g) == USER)):
            _move(state, USER if n == typed else PROGRAM, n, cells[n - 1], text)

def _is_left_over(state, cells, typed, text):
    """Whether a game's first board holds marks of the game before, rather than a first move that happens to repeat one."""
    old = state["games"][-2]["cells"]
    if typed:
        cells = cells[:typed - 1] + " " + cells[typed:]
    kept = [n + 1 for n in range(9) if cells[n] != " " and cells[n] == old[n]]
    if marks(cells) > 1:
        return len(kept) > 0
    return len(kept) == 1 and cells == old and game(state)["piece"] != None and kept[0] not in numbers_in(text)
