staff(reference = "upper.asm", wrong = {"misses-z.asm": ["copies"]})
