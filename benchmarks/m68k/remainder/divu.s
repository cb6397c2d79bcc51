| The next column of four, by division.
	.globl	next
next:	moveq	#1,%d0
	add.w	4(%sp),%d0
	divu	#4,%d0
	swap	%d0
	rts
