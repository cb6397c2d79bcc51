# The board, and how to find one in a program's output.

NAMES = "0123456789ab"
BOXES = [set([0, 2, 3, 5]), set([1, 3, 4, 6]), set([5, 7, 8, 10]), set([6, 8, 9, 11])]

def closed(lines):
    """The boxes that have all four sides among the lines."""
    return [box for box, sides in enumerate(BOXES) if sides.issubset(lines)]

def free(lines):
    return [line for line in range(len(NAMES)) if line not in lines]

def names(lines):
    words = [NAMES[line] for line in sorted(lines)]
    return " and ".join([part for part in (", ".join(words[:-1]), "".join(words[-1:])) if part])

def read_page(output):
    """Splits output into its boards, its other lines, and those of them that follow the last board.

    A board is a dict: "lines" is the set that is drawn, and "marks" the text in each box.
    """
    rows = [_untab(row) if "\t" in row else row for row in output.split("\n")]
    boards, text, last = [], [], []
    top = 0
    while top < len(rows):
        height, board = _board_at(rows, top)
        if board:
            boards.append(board)
            last = []
        elif not height and rows[top].strip():
            text.append(rows[top].strip())
            last.append(text[-1])
        top += height or 1
    return boards, text, last

def _untab(row):
    pieces = row.split("\t")
    for i in range(len(pieces) - 1):
        pieces[i] += " " * (8 - len(pieces[i]) % 8)
    return "".join(pieces)

_WIDEST = 200

def _board_at(rows, top):
    """Finds three rows of three evenly spaced dots. It returns their height, and the board unless they are only the key."""
    for dot in ".+*o#".elems():
        if dot not in rows[top] or rows[top].count(dot) < 3 or len(rows[top]) > _WIDEST:
            continue
        for down in [step for step in (2, 3, 4) if top + 2 * step < len(rows)]:
            area = [row[:_WIDEST] + " " * _WIDEST for row in rows[top:top + 2 * down + 1]]
            columns = [i for i, c in enumerate(rows[top].elems()) if c == dot and area[down][i] == dot and area[-1][i] == dot]
            grids = [
                _read_grid(area, columns[i:i + 3], down)
                for i in range(len(columns) - 2)
                if columns[i + 1] - columns[i] == columns[i + 2] - columns[i + 1] and columns[i + 1] - columns[i] > 1
            ]
            grids = sorted([grid for grid in grids if grid], key = lambda grid: grid["named"])
            if grids:
                return len(area), grids[0] if grids[0]["lines"] or not grids[0]["named"] else None
    return 0, None

def _read_grid(area, columns, down):
    sides, marks = [], []
    for top in (0, down, 2 * down):
        inside = area[top + 1:top + down]
        spans = [(columns[0] + 1, columns[1]), (columns[1] + 1, columns[2])]
        sides += [(area[top][left:right].strip(), "-_=") for left, right in spans]
        if inside:
            sides += [("".join([row[column] for row in inside]).strip(), "|") for column in columns]
            marks += ["".join([row[left:right] for row in inside]).strip().upper() for left, right in spans]
    grid = {"lines": set(), "marks": marks, "named": False}
    for line, (text, strokes) in enumerate(sides):
        if text and not text.strip(strokes):
            grid["lines"].add(line)
        elif text.lower() in (NAMES[line], str(line)):
            grid["named"] = True
        elif text:
            return None
    return grid
