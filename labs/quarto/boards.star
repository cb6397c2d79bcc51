# The boards that the lab tries. Each function returns a dict of them by name.

load("rules.star", "GROUPS", "OCCUPIED", "THROUGH", "shared_features", "winning_groups")

NAMED = {
    "empty": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
    "three_in_a_row": [0, 0, 0, 0, 16, 17, 18, 0, 0, 0, 0, 0, 0, 0, 0, 31],
    "row_set_bit": [0, 0, 0, 0, 24, 17, 0, 16, 19, 23, 30, 22, 0, 0, 0, 0],
    "column_clear_bit": [0, 28, 0, 0, 0, 29, 0, 22, 18, 25, 26, 23, 0, 17, 0, 0],
    "diagonal": [22, 0, 0, 31, 21, 18, 0, 0, 0, 17, 26, 16, 0, 0, 30, 19],
    "antidiagonal": [0, 0, 0, 19, 26, 0, 23, 0, 0, 17, 29, 28, 16, 0, 18, 25],
    "square": [0, 0, 24, 0, 25, 29, 31, 0, 0, 23, 19, 0, 0, 26, 17, 0],
    "square_wraps_columns": [0, 22, 19, 17, 28, 0, 21, 24, 20, 0, 0, 18, 16, 0, 30, 0],
    "square_wraps_rows": [18, 21, 29, 28, 0, 24, 31, 0, 0, 0, 20, 0, 0, 25, 27, 23],
    "four_corners": [27, 20, 0, 21, 16, 28, 0, 24, 0, 0, 18, 23, 31, 22, 25, 17],
    "crowded_no_win": [22, 25, 23, 28, 19, 30, 27, 0, 20, 0, 29, 31, 0, 18, 0, 24],
    "full_no_win": [16, 17, 18, 28, 19, 29, 20, 21, 22, 24, 26, 27, 31, 30, 23, 25],
}

PIECES = range(OCCUPIED, OCCUPIED + 16)

def _with_feature(feature, value):
    return [piece for piece in PIECES if piece >> feature & 1 == value]

def _four(random, pieces, shared):
    """Four of the pieces that have exactly the given features in common."""
    while True:
        four = random.shuffled(pieces)[:4]
        if shared_features(*four) == shared:
            return four

def _board(random, placed, leave_empty = None):
    """A board with the placed pieces, and a few others that make no further win."""
    cells = [placed.get(square, 0) for square in range(16)]
    squares = random.shuffled([square for square in range(16) if square not in placed and square != leave_empty])
    spare = random.shuffled([piece for piece in PIECES if piece not in cells])
    for square, piece in zip(squares[:random.below(6)], spare):
        cells[square] = piece
        if winning_groups(cells, THROUGH[square]):
            cells[square] = 0
    return cells

def single_wins(random):
    """Each group winning alone, by each feature alone, set and clear."""
    boards = {}
    for name, squares in GROUPS.items():
        for feature in range(4):
            for value, word in enumerate(["clear", "set"]):
                four = _four(random, _with_feature(feature, value), 1 << feature)
                boards["%s_bit%d_%s" % (name, feature, word)] = _board(random, dict(zip(squares, four)))
    return boards

def near_misses(random):
    boards = {}
    for name, squares in GROUPS.items():
        boards[name + "_nothing_shared"] = _board(random, dict(zip(squares, _four(random, PIECES, 0))))

        # An empty square is all zeros, so it looks like a piece whose features are clear.
        for hole in range(4):
            placed = dict(zip(squares, random.shuffled(_with_feature(hole, 0))))
            placed.pop(squares[hole])
            boards["%s_hole%d" % (name, hole)] = _board(random, placed, leave_empty = squares[hole])

    # Diagonals that wrap around the edge are not groups.
    for start in range(4):
        for step, word in [(1, "diagonal"), (3, "antidiagonal")]:
            squares = [4 * row + (start + step * row) % 4 for row in range(4)]
            if squares not in GROUPS.values():
                boards["broken_%s%d" % (word, start)] = _board(random, dict(zip(squares, random.shuffled(_with_feature(start, 1)))))
    return boards

def several_wins(random):
    boards = {"full_in_order": list(PIECES)}
    while len(boards) < 24:
        first, second = random.shuffled(GROUPS.values())[:2]
        squares = first + [square for square in second if square not in first]
        pieces = random.shuffled(_with_feature(random.below(4), random.below(2)))
        boards["several_wins%d" % len(boards)] = _board(random, dict(zip(squares, pieces)))
    return boards

def played(random, count):
    """The position after every move of random games, which is when the real game calls win."""
    boards = {}
    game = 0
    while len(boards) < count:
        game += 1
        cells = [0] * 16
        for move, (square, piece) in enumerate(zip(random.shuffled(range(16)), random.shuffled(PIECES))):
            cells[square] = piece
            boards["game%d_move%d" % (game, move + 1)] = list(cells)
            if len(boards) == count or winning_groups(cells, THROUGH[square]):
                break
    return boards
