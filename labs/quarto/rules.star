# A board is a list of 16 cells, row by row. A group is four of its indexes.

OCCUPIED = 16

def _groups():
    groups = {}
    for i in range(4):
        groups["row%d" % i] = [4 * i + col for col in range(4)]
    for i in range(4):
        groups["column%d" % i] = [4 * row + i for row in range(4)]
    groups["diagonal"] = [0, 5, 10, 15]
    groups["antidiagonal"] = [3, 6, 9, 12]

    # Squares wrap around the edges; diagonals do not.
    for row in range(4):
        for col in range(4):
            groups["square%d%d" % (row, col)] = [4 * ((row + down) % 4) + (col + right) % 4 for down in (0, 1) for right in (0, 1)]
    return groups

GROUPS = _groups()

# By square, the groups that a piece put there can complete.
THROUGH = [[group for group in GROUPS.values() if square in group] for square in range(16)]

def shared_features(a, b, c, d):
    """The features that are set in all four pieces or clear in all four."""
    return (a & b & c & d | ~(a | b | c | d)) & 15

def winning_groups(cells, among = GROUPS.values()):
    return [
        (a, b, c, d)
        for a, b, c, d in among
        if cells[a] and cells[b] and cells[c] and cells[d] and shared_features(cells[a], cells[b], cells[c], cells[d])
    ]

def draw(cells):
    """Each piece as its four features, with * on those of a winning group."""
    winners = [square for group in winning_groups(cells) for square in group]
    lines = ["     col 0  col 1  col 2  col 3"]
    for row in range(4):
        line = "row %d" % row
        for square in range(4 * row, 4 * row + 4):
            features = "".join([str(cells[square] >> bit & 1) for bit in (3, 2, 1, 0)]) if cells[square] else "   ."
            line += " " + features + ("* " if square in winners else "  ")
        lines.append(line.rstrip())
    return "\n".join(lines)
