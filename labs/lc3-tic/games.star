# Scripted games. Each looks at one feature only, so that a mistake costs its own points and no others:
# a game ends by running out of input rather than by q, and only the board's starts from a dirty screen.

load("settings.star", "BOARD_TOLERANCE", "CONSOLE", "GAME_CYCLES", "MARK_TOLERANCE")
load("screen.star", "ADDRESSES", "BLACK", "COLORS", "HEIGHT", "LINE", "PATTERNS", "PITCH", "WHITE", "WIDTH")
load("screen.star", "board", "corner", "dirty", "lit_from", "mistakes", "with_block", "wrong_pixels")
load("credit.star", "ONE_SLIP", "feature", "mean", "near_miss", "share_right")

MEMORY = {ADDRESSES[player]: u16(PATTERNS[player]) for player in PATTERNS}

def without_echo(output, typed):
    """Whatever there is of the echo, that is: a poor one is GETMOV's mistake."""
    for character in typed.elems():
        output = output.removeprefix(character)
    return output

def game(name, group, lines, check, screen = None):
    """check gets the run, what was printed before each line and after the last, without the echo, and the screen at those times."""

    def answer(turn):
        said = turn.state.setdefault("said", [])
        if len(said) > len(lines):
            return None
        said.append(without_echo(turn.output, lines[len(said) - 1] + "\n") if said else turn.output)
        turn.state.setdefault("screens", []).append(turn.screen())
        return lines[len(said) - 1] + "\n" if len(said) <= len(lines) else None

    return case(name, group = group, memory = MEMORY, screen = screen, dialogue = answer, ends = ["ok", "no-input"],
                max_cycles = GAME_CYCLES, check = lambda run: check(run, run.state.get("said", []), run.state.get("screens", [])))

def typing(lines):
    return "after " + ", ".join(["%r" % line for line in lines]) if lines else "at the start"

def halted_early(lines, said):
    return "%s the program halted" % typing(lines[:len(said)]) if len(said) <= len(lines) else None

def player_of(text):
    named = find_all(r"\b[XOxo]\b", text[-1000:])
    return named[-1].text.upper() if named else None

def same_text(a, b):
    return a == b if CONSOLE == "exact" else "".join(a.split()) == "".join(b.split())

# The edges of a square, where the board's lines may stray, are not looked at.
MARGIN = 2

def square_at(x, y):
    inside = [at < LINE and MARGIN <= at % PITCH and at % PITCH < PITCH - MARGIN for at in (x, y)]
    return 3 * (y // PITCH) + x // PITCH if all(inside) else None

def wrong_in_squares(actual, expected):
    return [(x, y) for x, y in wrong_pixels(actual, expected) if square_at(x, y) != None]

BOARD = board()
LINE_PIXELS = 4 * LINE - 4

def board_share(wrong):
    """The lines count for more than the wipe, however few pixels they have."""
    on_lines = len([None for x, y in wrong if BOARD.at(x, y) == WHITE])
    return 0.6 * share_right(on_lines, LINE_PIXELS) + 0.4 * share_right(len(wrong) - on_lines, WIDTH * HEIGHT - LINE_PIXELS)

def board_game():
    def check(run, _said, _screens):
        actual = run.screen()
        wrong = wrong_pixels(actual, BOARD)
        if len(wrong) <= BOARD_TOLERANCE:
            return None
        message = "the screen was dirty at the start, and should now show the empty board; " + mistakes(actual, BOARD, wrong)
        in_lines = any([WHITE in (BOARD.at(x, y), actual.at(x, y)) for x, y in wrong])
        return near_miss(message, "wrong lines" if in_lines else "the screen is not all cleared", board_share(wrong), wrong, BOARD)

    return game("board", "board", [], check, screen = dirty(1))

def reconsider_board(game, lines):
    """Forgives the pixels that are wrong in a line which is nearly right."""
    paid_for = set([point for line in lines if line.credit for point in line.notes])
    return 1 if len([point for point in game.notes if point not in paid_for]) <= BOARD_TOLERANCE else 0

def alternation_game(lines):
    def check(_run, said, _screens):
        named = [player_of(text) for text in said]
        if CONSOLE == "player" and not any(named) and len(said) > len(lines):
            # The players have other names, such as 1 and 2.
            if said[1] != said[2] and all([said[turn] == said[turn - 2] for turn in range(3, len(said))]):
                return None
        changes = [turn for turn in range(1, len(said)) if named[turn] and named[turn - 1] and named[turn] != named[turn - 1]]
        share = len(changes) / len(lines)
        for turn, text in enumerate(said):
            prompt = "XO"[turn % 2] + " move: "
            if named[turn] != prompt[0] or CONSOLE != "player" and not same_text(text, prompt):
                message = "%s the prompt should be %r, but the program printed %r" % (typing(lines[:turn]), prompt, text[-60:])
                return near_miss(message, "a wrong prompt", share)
        return halted_early(lines, said) and near_miss(halted_early(lines, said), "halts early", share)

    return game("alternate", "alternate", lines, check)

def squares_game(name, lines):
    def check(run, said, screens):
        """Each move is judged by what it changed, so that one bad mark does not spoil the next."""
        screens = screens + [run.screen()]
        ideal, moves, problem, all_wrong = BOARD, [], None, 0
        for turn, line in enumerate(lines):
            # The mark is that of whoever was asked: asking the wrong player is another item's mistake.
            player = turn < len(said) and player_of(said[turn]) or "XO"[turn % 2]
            x, y = corner(int(line))
            ideal = with_block(ideal, x, y, PATTERNS[player], COLORS[player])
            before, after = screens[min(turn, len(screens) - 1)], screens[min(turn + 1, len(screens) - 1)]
            expected = with_block(before, x, y, PATTERNS[player], COLORS[player])
            wrong = wrong_in_squares(after, expected)
            share = share_right(len(wrong), len([word for word in PATTERNS[player] if word]))
            if set([square_at(*point) for point in wrong_in_squares(after, before)]) == set([int(line)]):
                share = max(share, ONE_SLIP)
            moves.append({"share": share, "lit": lit_from(x, y, before, after) if wrong else None})
            all_wrong += len(wrong)
            if wrong and not problem:
                problem = "%s square %s should show %s, but %s" % (typing(lines[:turn + 1]), line, player, mistakes(after, expected, wrong))
        if all_wrong <= MARK_TOLERANCE:
            return None
        return near_miss(halted_early(lines, said) or problem, "a wrong mark", mean([move["share"] for move in moves]), moves, ideal)

    return game(name, "squares", lines, check)

def reconsider_squares(game, blocks):
    """A mark is in its right place if it is what the program's own DRAWB makes of that corner."""

    def is_placed(move):
        return move["lit"] and any([move["lit"].issubset(block.notes) and 2 * len(move["lit"]) > len(block.notes) for block in blocks])

    if not any([is_placed(move) for move in game.notes]):
        return 0
    return mean([1 if is_placed(move) else move["share"] for move in game.notes])

def asks_again(before, after):
    if not after.strip() or CONSOLE != "player" and not same_text(after, before):
        return False
    if player_of(before):
        return player_of(after) == player_of(before)

    # The players have other names, such as 1 and 2, so the prompt itself must come back.
    return after.strip().endswith(before.strip().split("\n")[-1].strip())

def refusal_game(name, group, legal, refused):
    """Some legal moves, and then a line that must change nothing."""
    lines = legal + [refused]

    def check(_, said, screens):
        if halted_early(lines, said):
            return near_miss(halted_early(lines, said) + ", instead of asking again", "halts early", 0, refused)
        before, after = said[-2:]
        if not asks_again(before, after):
            message = "%s the program should just ask again with %r, but it printed %r" % (typing(lines), before[-60:], after[-60:])
            return near_miss(message, "the turn passes", 0, refused)
        if wrong_in_squares(screens[-1], screens[-2]):
            return near_miss("%s there should be no new mark, but the program drew one" % typing(lines), "a mark is drawn", 0, refused)
        return None

    return game(name, group, lines, check)

def reconsider_illegal(game, reads):
    """The game cannot refuse a line that GETMOV takes for a move. But a GETMOV that refuses nothing excuses nothing."""
    misread = [read.notes for read in reads]
    return 1 if game.notes in misread and not all([line in misread for line in ILLEGAL.values()]) else 0

def quit_game(name, legal):
    def check(run, said, _):
        if run.status != "ok":
            return near_miss("%s the program should halt, but it waited for more input" % typing(legal + ["q"]), "does not halt", 0)
        return halted_early(legal, said)

    return game(name, "quit", legal + ["q"], check)

WINS = [set(line.elems()) for line in ["012", "345", "678", "036", "147", "258", "048", "246"]]

def drawn_game(random, including = None):
    """Eight moves that nobody wins, since a program may go beyond the handout and end a game that is won."""
    while True:
        moves = random.shuffled(list("012345678".elems()))[:8]
        if including in moves + [None] and not any([win.issubset(moves[first::2]) for win in WINS for first in (0, 1)]):
            return moves

def occupied_game(random, square):
    """A square is taken, and then tried by the other player or, a move later, by its owner."""
    other = (square + 1 + random.below(8)) % 9
    legal = [square, other] if random.below(2) else [square]
    return refusal_game("occupied-%d" % square, "occupied", [str(move) for move in legal], str(square))

ILLEGAL = {"9": "9", "11": "11", "empty": "", "letter": "a"}

def game_cases(random):
    first = drawn_game(random)
    left_out = [square for square in "012345678".elems() if square not in first][0]
    return [
        case("clear", group = "clear", memory = MEMORY, screen = dirty(2), until_filled = BLACK, ends = ["ok", "no-input"], max_cycles = GAME_CYCLES),
        board_game(),
        alternation_game(drawn_game(random)[:5]),
        squares_game("squares-1", first),
        squares_game("squares-2", drawn_game(random, including = left_out)),
    ] + [
        # No legal move is one that a poor GETMOV could take the illegal line for, or the square would just be occupied.
        refusal_game("illegal-" + name, "illegal", random.shuffled(list("234567".elems()))[:1 + i // 2], ILLEGAL[name])
        for i, name in enumerate(ILLEGAL)
    ] + [
        quit_game("quit-at-once", []),
        quit_game("quit-later", [str(random.below(9))]),
        refusal_game("occupied-by-other", "occupied", ["4"], "4"),
        refusal_game("occupied-by-self", "occupied", ["0", "8"], "0"),
    ] + [occupied_game(random, square) for square in [1, 2, 3, 5, 6, 7, 8]]

FEATURES = [
    feature("the board", "board", ["DRAWH", "DRAWV"], reconsider_board),
    feature("players alternate", "alternate"),
    feature("marks in the right squares", "squares", ["DRAWB"], reconsider_squares),
    feature("an illegal move repeats the turn", "illegal", ["GETMOV"], reconsider_illegal),
    feature("q quits", "quit"),
    feature("an occupied square repeats the turn", "occupied"),
]
