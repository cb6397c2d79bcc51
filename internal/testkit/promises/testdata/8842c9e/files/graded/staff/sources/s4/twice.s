	.globl	twice
twice:	move.w	4(%sp),%d0
	addq.w	#1,%d0
	move.w	%d0,-(%sp)
	move.w	%d0,-(%sp)
	jsr	log
	addq.l	#2,%sp
	move.w	(%sp)+,%d0
	rts
