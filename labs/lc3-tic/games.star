# Scripted games. Each looks at one feature only, so that a mistake costs its own points and no others:
# a game ends by running out of input rather than by q, and only the board's starts from a dirty screen.

load("settings.star", "BOARD_TOLERANCE", "CONSOLE", "GAME_CYCLES", "MARK_TOLERANCE")
load("screen.star", "ADDRESSES", "BLACK", "COLORS", "PATTERNS", "PITCH")
load("screen.star", "board", "corner", "dirty", "mistakes", "shown", "with_block", "wrong_pixels")

MEMORY = {ADDRESSES[player]: u16(PATTERNS[player]) for player in PATTERNS}

def without_echo(output, typed):
    """Whatever there is of the echo, that is: a poor one is GETMOV's mistake."""
    for character in typed.elems():
        output = output.removeprefix(character)
    return output

def game(name, group, lines, check, screen = None):
    """check gets the run, and what was printed before each line and after the last, without the echo."""

    def answer(turn):
        said = turn.state.setdefault("said", [])
        if len(said) > len(lines):
            return None
        said.append(without_echo(turn.output, lines[len(said) - 1] + "\n") if said else turn.output)
        return lines[len(said) - 1] + "\n" if len(said) <= len(lines) else None

    return case(name, group = group, memory = MEMORY, screen = screen, dialogue = answer, ends = ["ok", "no-input"],
                max_cycles = GAME_CYCLES, check = lambda run: check(run, run.state.get("said", [])))

def typing(lines):
    return "after " + ", ".join(["%r" % line for line in lines]) if lines else "at the start"

def halted_early(lines, said):
    return "%s the program halted" % typing(lines[:len(said)]) if len(said) <= len(lines) else None

def player_of(text):
    named = find_all(r"\b[XOxo]\b", text[-1000:])
    return named[-1].text.upper() if named else None

def same_text(a, b):
    return a == b if CONSOLE == "exact" else "".join(a.split()) == "".join(b.split())

# A square without the edges, where the board's lines may stray.
MARGIN = 2
INSIDE = PITCH - 2 * MARGIN

def inside(square):
    return PITCH * (square % 3) + MARGIN, PITCH * (square // 3) + MARGIN, INSIDE, INSIDE

def marks_on(screen):
    """The lit pixels of each square that has any."""
    squares = [[pixel for pixel in screen.crop(*inside(square)) if shown(pixel) != BLACK] for square in range(9)]
    return [lit for lit in squares if lit]

def board_game():
    expected = board()

    def check(run, _):
        actual = run.screen()
        wrong = wrong_pixels(actual, expected)
        if len(wrong) > BOARD_TOLERANCE:
            message = "the screen was dirty at the start, and should now show the empty board; " + mistakes(actual, expected, wrong)
            return verdict(False, message, screen = expected)
        return None

    return game("board", "board", [], check, screen = dirty(1))

def alternation_game(lines):
    def check(_, said):
        for turn, text in enumerate(said):
            player = "XO"[turn % 2]
            prompt = player + " move: "
            if player_of(text) != player or CONSOLE != "player" and not same_text(text, prompt):
                return "%s the prompt should be %r, but the program printed %r" % (typing(lines[:turn]), prompt, text[-60:])
        return halted_early(lines, said)

    return game("alternate", "alternate", lines, check)

def squares_game(name, lines):
    def check(run, said):
        actual = run.screen()
        expected = actual
        for square in range(9):
            expected = expected.fill(*(inside(square) + (BLACK,)))
        for turn, line in enumerate(lines):
            # The mark is that of whoever was asked: asking the wrong player is another item's mistake.
            player = turn < len(said) and player_of(said[turn]) or "XO"[turn % 2]
            x, y = corner(int(line))
            expected = with_block(expected, x, y, PATTERNS[player], COLORS[player])
        wrong = wrong_pixels(actual, expected)
        if len(wrong) > MARK_TOLERANCE:
            message = "%s the screen should show those marks, but %s" % (typing(lines), mistakes(actual, expected, wrong))
            return verdict(False, halted_early(lines, said) or message, screen = expected)
        return None

    return game(name, "squares", lines, check)

def refusal_game(name, group, legal, refused):
    """Some legal moves, and then a line that must change nothing."""
    lines = legal + [refused]

    def check(run, said):
        if halted_early(lines, said):
            return halted_early(lines, said) + ", instead of asking again"
        before, after = said[-2:]
        player = player_of(before)
        if player_of(after) != player or not after.strip() or CONSOLE != "player" and not same_text(after, before):
            return "%s the program should just ask again with %r, but it printed %r" % (typing(lines), before[-60:], after[-60:])
        marks = marks_on(run.screen())
        if len(marks) > len(legal):
            return "%s there should be no new mark, but the program drew one" % typing(lines)
        if len(legal) == 1 and player_of(said[0]) != player and any([is_mark_of("O", lit) for lit in marks]):
            return "%s the first mark should stay, but the program drew over it" % typing(lines)
        return None

    return game(name, group, lines, check)

def is_mark_of(player, lit):
    """Whether a square has the player's shape, or a second colour."""
    return len(lit) == len([word for word in PATTERNS[player] if word]) or len(set(lit)) > 1

def quit_game(name, legal):
    def check(run, said):
        if run.status != "ok":
            return "%s the program should halt, but it waited for more input" % typing(legal + ["q"])
        return halted_early(legal, said)

    return game(name, "quit", legal + ["q"], check)

def game_cases():
    # Nobody wins these, and between them each player takes nearly every square.
    return [
        case("clear", group = "clear", memory = MEMORY, screen = dirty(2), until_filled = BLACK, ends = ["ok", "no-input"], max_cycles = GAME_CYCLES),
        board_game(),
        alternation_game(["4", "0", "8", "2", "1"]),
        squares_game("squares-1", ["4", "0", "8", "2", "1", "7", "3", "5"]),
        squares_game("squares-2", ["0", "4", "2", "1", "7", "6", "5", "8"]),
        refusal_game("illegal-9", "illegal", ["4"], "9"),
        refusal_game("illegal-11", "illegal", ["4"], "11"),
        refusal_game("illegal-empty", "illegal", ["4", "0"], ""),
        refusal_game("illegal-letter", "illegal", ["4", "0"], "a"),
        quit_game("quit-at-once", []),
        quit_game("quit-later", ["4"]),
        refusal_game("occupied-by-other", "occupied", ["4"], "4"),
        refusal_game("occupied-by-self", "occupied", ["0", "8"], "0"),
    ]
