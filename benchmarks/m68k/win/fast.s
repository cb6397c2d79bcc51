| Quarto: Boolean win(void), for the Palm's calling convention. It reads the board once.
| Each piece is kept with its features in the high four bits and their opposites in the low four,
| and an empty square as 0. A group then wins exactly when the AND of its four bytes is not 0.

	.text
	.globl	win
win:	movem.l	%d3-%d4/%a2-%a3,-(%sp)
	lea	-16(%sp),%sp
	move.l	%sp,%a2
	lea	both,%a3
	subq.l	#4,%sp			| one pair of arguments serves every call
	.irp	row,0,1,2,3
	.irp	col,0,1,2,3
	move.l	#\row<<24+\col<<8,(%sp)
	bsr	get
	ext.w	%d0
	move.b	(%a3,%d0.w),(%a2)+
	.endr
	.endr
	addq.l	#4,%sp

	lea	groups,%a2
	moveq	#25,%d3
	moveq	#0,%d1
group:	move.b	(%a2)+,%d1
	move.b	(%sp,%d1.w),%d0
	beq.s	skip3
	move.b	(%a2)+,%d1
	and.b	(%sp,%d1.w),%d0
	beq.s	skip2
	move.b	(%a2)+,%d1
	and.b	(%sp,%d1.w),%d0
	move.b	(%a2)+,%d1
	and.b	(%sp,%d1.w),%d0
	dbne	%d3,group
	bne.s	won
	bra.s	done
skip3:	addq.l	#1,%a2
skip2:	addq.l	#2,%a2
	dbra	%d3,group
done:	lea	16(%sp),%sp		| d0 is the AND, which is the answer
	movem.l	(%sp)+,%d3-%d4/%a2-%a3
	rts

won:	moveq	#3,%d3
light:	move.b	-(%a2),%d4
	moveq	#3,%d0
	and.b	%d4,%d0
	move.b	%d0,-(%sp)
	lsr.b	#2,%d4
	move.b	%d4,-(%sp)
	bsr	highlight
	addq.l	#4,%sp
	dbra	%d3,light
	moveq	#1,%d0
	bra.s	done

both:	.space	16
	.irp	piece,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	.byte	\piece<<4+(15-\piece)
	.endr

groups:	.irp	i,0,1,2,3
	.byte	4*\i, 4*\i+1, 4*\i+2, 4*\i+3
	.byte	\i, \i+4, \i+8, \i+12
	.endr
	.byte	0,5,10,15, 3,6,9,12
	.irp	row,0,1,2,3
	.irp	col,0,1,2,3
	.byte	4*\row+\col, 4*\row+(\col+1)&3, 4*((\row+1)&3)+\col, 4*((\row+1)&3)+(\col+1)&3
	.endr
	.endr
