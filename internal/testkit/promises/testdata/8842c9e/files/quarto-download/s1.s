| Quarto: Boolean win(void), for the Palm's calling convention.
| Every group is four steps from a starting square, wrapping round the board by division.
|
|   a2 the group    d3 row    d4 col    d5 AND of the pieces    d6 OR of the pieces    d7 steps left

	.text
	.globl	win
win:	movem.l	%d3-%d7/%a2-%a3,-(%sp)
	lea	groups,%a2

group:	lea	get,%a3
	bsr.s	walk
	btst	#4,%d5			| all four occupied?
	beq.s	next
	not.b	%d6
	or.b	%d6,%d5
	and.b	#15,%d5			| some feature all set or all clear?
	bne.s	won
next:	addq.l	#8,%a2
	tst.b	(%a2)
	bpl.s	group
	moveq	#0,%d0
	bra.s	done

won:	lea	highlight,%a3
	bsr.s	walk
	moveq	#1,%d0
done:	movem.l	(%sp)+,%d3-%d7/%a2-%a3
	rts

| Calls (a3) on the four squares of the group at a2, and gathers what it returns in d5 and d6.
walk:	moveq	#0,%d3
	moveq	#0,%d4
	moveq	#-1,%d5
	moveq	#0,%d6
	moveq	#6,%d7
step:	add.b	(%a2,%d7.w),%d3
	divu	#4,%d3			| row % 4
	clr.w	%d3
	swap	%d3
	add.b	1(%a2,%d7.w),%d4
	divu	#4,%d4			| col % 4
	clr.w	%d4
	swap	%d4
	move.b	%d4,-(%sp)
	move.b	%d3,-(%sp)
	jsr	(%a3)
	addq.l	#4,%sp
	and.b	%d0,%d5
	or.b	%d0,%d6
	subq.w	#2,%d7
	bpl.s	step
	rts

| Each group is read from its end: a starting square, then three steps.
groups:	.irp	i,0,1,2,3
	.byte	0,1, 0,1, 0,1, \i,0	| a row
	.byte	1,0, 1,0, 1,0, 0,\i	| a column
	.endr
	.byte	1,1, 1,1, 1,1, 0,0	| the diagonals
	.byte	1,3, 1,3, 1,3, 0,3
	.irp	row,0,1,2,3
	.irp	col,0,1,2,3
	.byte	0,3, 1,0, 0,1, \row,\col	| a square
	.endr
	.endr
	.byte	-1
