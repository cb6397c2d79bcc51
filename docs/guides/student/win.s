| win(board) returns 1 if three neighbours on a ring of 8 squares hold the same piece, and else 0.
| a0 is the board, d2 the first square, d1 its piece, and d0 the square to compare.
        .globl  win
win:    move.l  4(%sp),%a0
        moveq   #7,%d2
first:  move.b  (%a0,%d2.w),%d1
        beq.s   next            | it is empty
        move.w  %d2,%d0
        bsr.s   right
        cmp.b   (%a0,%d0.w),%d1 | the second square
        bne.s   next
        bsr.s   right
        cmp.b   (%a0,%d0.w),%d1 | the third square
        beq.s   won
next:   dbra    %d2,first
        moveq   #0,%d0
        rts
won:    moveq   #1,%d0
        rts

| Moves d0 one square to the right, round the ring.
right:  addq.w  #1,%d0
        ext.l   %d0
        divu    #7,%d0
        swap    %d0
        rts
