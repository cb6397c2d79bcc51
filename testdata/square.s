square:
	move.w	%d1,%d0
	mulu	%d1,%d0
	rts
