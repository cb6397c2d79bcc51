main:	moveq	#0,%d1
	divu	%d1,%d0
	rts
