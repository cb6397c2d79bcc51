| The game's side of the lab, written as plainly as a game would have it.
| ROW and COL are where the calling convention puts the arguments.

	.text
	.globl	get, highlight

| UInt8 get(UInt8 row, UInt8 col)
get:	moveq	#0,%d0
	move.b	ROW(%sp),%d0
	lsl.w	#2,%d0
	add.b	COL(%sp),%d0
	lea	board,%a0
	move.b	(%a0,%d0.w),%d0
	rts

| void highlight(UInt8 row, UInt8 col)
highlight:
	moveq	#0,%d0
	move.b	ROW(%sp),%d0
	lsl.w	#2,%d0
	add.b	COL(%sp),%d0
	lea	lit,%a0
	move.b	#1,(%a0,%d0.w)
	rts

	.data
board:	.space	16
lit:	.space	16
