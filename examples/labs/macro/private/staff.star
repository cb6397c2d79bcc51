staff(reference = "larger.asm", wrong = {"unsigned.asm": ["right answers", "efficiency"]})
