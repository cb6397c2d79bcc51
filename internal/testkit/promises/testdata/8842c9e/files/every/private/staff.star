staff(seed = 8675309, reference = "twice.s", wrong = {})
