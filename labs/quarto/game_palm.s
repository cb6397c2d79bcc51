| The Palm compiler pushes a byte as it is: it lies first in its word.
	.equ	ROW,4
	.equ	COL,6
	.include "game.s"
