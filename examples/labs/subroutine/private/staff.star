staff(seed = 271828, reference = "reverse.s", wrong = {"stops-early.s": ["right answers", "efficiency"]})
