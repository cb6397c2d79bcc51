| Linux gcc widens a byte to a word: it lies second.
	.equ	ROW,5
	.equ	COL,7
	.include "game.s"
