| The routines that gcc calls for what the 68000 cannot do in a few instructions.
| They change only d0, d1, a0 and a1, and return a pointer in both a0 and d0,
| so they suit both calling conventions.
	.text
	.globl	__mulsi3, __udivsi3, __umodsi3, __divsi3, __modsi3
	.globl	memcpy, memmove, memset, memcmp, strlen, strcpy, strcmp

| Loads the size_t at an offset from sp into d1.
	.macro	load_size offset
	.ifdef	LONG_SIZES
	move.l	\offset(%sp),%d1
	.else
	moveq	#0,%d1
	move.w	\offset(%sp),%d1
	.endif
	.endm

| a * b = low(a) * low(b) + ((high(a) * low(b) + low(a) * high(b)) << 16)
__mulsi3:
	move.w	4(%sp),%d1
	mulu.w	10(%sp),%d1
	move.w	8(%sp),%d0
	mulu.w	6(%sp),%d0
	add.w	%d0,%d1
	move.w	6(%sp),%d0
	mulu.w	10(%sp),%d0
	swap	%d0
	add.w	%d1,%d0
	swap	%d0
	rts

__umodsi3:
	movem.l	4(%sp),%d0-%d1
	bsr.s	.Ldivide
	move.l	%d1,%d0
	rts

__udivsi3:
	movem.l	4(%sp),%d0-%d1
| Divides d0 by d1, unsigned: the quotient goes to d0 and the remainder to d1.
.Ldivide:
	movea.l	%d2,%a0
	cmp.l	#0xffff,%d1
	bhi.s	.Lwide
	move.w	%d1,%d2			| long division with two 16-bit digits
	swap	%d0
	move.w	%d0,%d1
	divu.w	%d2,%d1			| a zero divisor traps here
	move.w	%d1,%d0
	swap	%d0
	move.w	%d0,%d1
	divu.w	%d2,%d1
	move.w	%d1,%d0
	clr.w	%d1
	swap	%d1
	move.l	%a0,%d2
	rts
.Lwide:	movea.l	%d1,%a1			| the quotient has 16 bits at most: find them one by one
	moveq	#0,%d1
	swap	%d0
	move.w	%d0,%d1
	clr.w	%d0
	moveq	#15,%d2
1:	add.l	%d0,%d0
	addx.l	%d1,%d1
	cmp.l	%a1,%d1
	bcs.s	2f
	sub.l	%a1,%d1
	addq.w	#1,%d0
2:	dbra	%d2,1b
	move.l	%a0,%d2
	rts

| Divides the magnitudes of its caller's arguments.
.Lmagnitudes:
	move.l	8(%sp),%d0
	bpl.s	1f
	neg.l	%d0
1:	move.l	12(%sp),%d1
	bpl.s	.Ldivide
	neg.l	%d1
	bra.s	.Ldivide

__divsi3:
	bsr.s	.Lmagnitudes
	tst.b	4(%sp)
	bmi.s	1f
	tst.b	8(%sp)
	bmi.s	2f
	rts
1:	tst.b	8(%sp)
	bmi.s	3f
2:	neg.l	%d0
3:	rts

| The remainder has the sign of the dividend.
__modsi3:
	bsr.s	.Lmagnitudes
	move.l	%d1,%d0
	tst.b	4(%sp)
	bpl.s	1f
	neg.l	%d0
1:	rts

memmove:
	movem.l	4(%sp),%a0-%a1
	cmpa.l	%a1,%a0
	bls.s	.Lforward
	load_size 12
	adda.l	%d1,%a0
	adda.l	%d1,%a1
	bra.s	2f
1:	move.b	-(%a1),-(%a0)
2:	subq.l	#1,%d1
	bcc.s	1b
	move.l	%a0,%d0
	rts

memcpy:
	movem.l	4(%sp),%a0-%a1
.Lforward:
	move.l	%a0,%d0
	load_size 12
	bra.s	2f
1:	move.b	(%a1)+,(%a0)+
2:	subq.l	#1,%d1
	bcc.s	1b
	movea.l	%d0,%a0
	rts

memset:
	movea.l	4(%sp),%a0
	move.w	8(%sp),%d0
	load_size 10
	adda.l	%d1,%a0
	bra.s	2f
1:	move.b	%d0,-(%a0)
2:	subq.l	#1,%d1
	bcc.s	1b
	move.l	%a0,%d0
	rts

memcmp:
	movem.l	4(%sp),%a0-%a1
	load_size 12
	bra.s	2f
1:	cmpm.b	(%a1)+,(%a0)+
	bne.s	.Ldiffer
2:	subq.l	#1,%d1
	bcc.s	1b
	moveq	#0,%d0
	rts
.Ldiffer:
	moveq	#0,%d0
	moveq	#0,%d1
	move.b	-(%a0),%d0
	move.b	-(%a1),%d1
	sub.l	%d1,%d0
	rts

strcmp:
	movem.l	4(%sp),%a0-%a1
1:	move.b	(%a0)+,%d0
	cmp.b	(%a1)+,%d0
	bne.s	.Ldiffer
	tst.b	%d0
	bne.s	1b
	moveq	#0,%d0
	rts

strlen:
	movea.l	4(%sp),%a0
1:	tst.b	(%a0)+
	bne.s	1b
	move.l	%a0,%d0
	sub.l	4(%sp),%d0
	subq.l	#1,%d0
	rts

strcpy:
	movem.l	4(%sp),%a0-%a1
	move.l	%a0,%d0
1:	move.b	(%a1)+,(%a0)+
	bne.s	1b
	movea.l	%d0,%a0
	rts
