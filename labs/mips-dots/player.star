# The lab's own moves, chosen so that both sides win, sometimes with two boxes at once.

load("board.star", "BOXES", "free")

_NEIGHBOURS = [(0, 1), (0, 2), (1, 3), (2, 3)]

def plan_game(chance):
    first, second = _NEIGHBOURS[chance.below(len(_NEIGHBOURS))]
    return {
        "wanted": BOXES[first].symmetric_difference(BOXES[second]),  # all their sides but the one that they share
        "takes": [1, 2, 2, 3][chance.below(4)],  # the fewest boxes worth closing; 3 never comes
    }

def choose_line(lines, plan, chance):
    lacking = [sides - lines for sides in BOXES]
    closing = [sides for sides in lacking if len(sides) < 2]

    def worth(line):
        boxes = len([sides for sides in closing if not sides or line in sides])
        if boxes:
            return 1 + boxes if boxes >= plan["takes"] else -1
        return 1 if line in plan["wanted"] and plan["takes"] > 1 else 0

    choices = chance.shuffled(free(lines))
    worths = [worth(line) for line in choices]
    return choices[worths.index(max(worths))]
