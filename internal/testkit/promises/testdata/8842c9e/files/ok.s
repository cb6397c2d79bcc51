main:	moveq	#3,%d1
loop:	dbra	%d1,loop
	rts
