# Students never get this folder.

staff(
    # The cases are drawn a second time from this seed, and efficiency is measured on those alone.
    seed = 5989632821902255,
    reference = "sum.s",

    # Wrong solutions, and the items on which each must lose points.
    wrong = {"skips-last.s": ["small arrays", "long arrays", "efficiency"]},
)
