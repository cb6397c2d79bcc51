	.globl	sum
sum:	move.l	4(%sp),%a0
	move.w	8(%sp),%d1
	moveq	#0,%d0
	bra.s	test
next:	add.w	(%a0)+,%d0
test:	subq.w	#1,%d1
	bpl.s	next
	rts
