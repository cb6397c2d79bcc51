# What a failing case still earns, and what a game feature is forgiven because a subroutine has paid for it.

load("settings.star", "NEAR_MISS", "STRICT")

# The share for a picture or an answer with one plain mistake, such as its colour.
ONE_SLIP = 0.6

def near_miss(message, kind, share, notes = None, screen = None):
    return verdict(False, message, notes, screen, credit = 0 if STRICT else NEAR_MISS * share, kind = kind)

def share_right(wrong, needed):
    return max(0, 1 - wrong / needed)

def feature(name, group, subroutines = [], reconsider = None):
    """An item for a game feature. reconsider(game, calls) gives a failing game's share, knowing how the subroutines did alone."""
    if STRICT or not reconsider:
        return item(name, 5, groups = [group], partial = not STRICT)

    def share_of(game, calls):
        if game.status != "failed" or game.notes == None:  # it passed, or crashed, which nothing excuses
            return game.credit
        return max(game.credit, reconsider(game, calls))

    def judge(submission):
        if not submission.assembled:
            return mark(0, "the program does not assemble")
        games = [outcome for outcome in submission.cases if outcome.group == group]
        calls = [outcome for outcome in submission.cases if outcome.group != group and outcome.notes != None and not outcome.passed]
        shares = [share_of(game, calls) for game in games]
        message = "%d of %d cases pass" % (len([game for game in games if game.passed]), len(games))
        if [game for game, share in zip(games, shares) if share > game.credit]:
            message += ", and a mistake in %s costs points only there" % " or ".join(subroutines)
        for game, share in zip(games, shares):
            if share < 1:
                return mark(min(submission.points * mean(shares), submission.points - 0.01), "%s; %s: %s" % (message, game.name, game.message))
        return mark(submission.points, message)

    return item(name, 5, groups = [group] + subroutines, judge = judge)

def mean(shares):
    total = 0
    for share in shares:
        total += share
    return total / len(shares)
