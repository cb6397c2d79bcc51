| The next column of four, by mask.
	.globl	next
next:	moveq	#1,%d0
	add.w	4(%sp),%d0
	and.w	#3,%d0
	rts
