staff(seed = 314159, reference = "largest.asm", wrong = {"from-zero.asm": ["right answers", "header"]})
