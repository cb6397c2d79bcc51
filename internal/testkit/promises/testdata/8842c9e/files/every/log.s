	.globl	log,spare
log:	rts
	.data
spare:	.word	0
