staff(seed = 161803, reference = "square.asm", wrong = {"nine-rows.asm": ["the square"]})
