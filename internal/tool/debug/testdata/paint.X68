* A square that the right arrow moves, drawn with two buffers. It runs for ever, unless FRAMES is given a count.
        ORG     $1000
START   MOVE.B  #17,D1
        MOVE.B  #92,D0
        TRAP    #15
FRAME   MOVE.L  #$27,D1
        MOVE.B  #19,D0
        TRAP    #15
        TST.B   D1
        BEQ     STILL
        ADDQ.W  #4,LEFT
STILL   MOVE.W  #$FF00,D1
        MOVE.B  #11,D0
        TRAP    #15
        BSR     SQUARE
        MOVE.B  #94,D0
        TRAP    #15
        MOVEQ   #1,D1
        MOVE.B  #23,D0
        TRAP    #15
        SUBQ.L  #1,FRAMES
        BNE     FRAME
        SIMHALT

SQUARE  MOVE.L  #$0000FF,D1
        MOVE.B  #81,D0
        TRAP    #15
        MOVE.W  LEFT,D1
        MOVE.W  #100,D2
        MOVE.W  D1,D3
        ADD.W   #40,D3
        MOVE.W  #140,D4
        MOVE.B  #87,D0
        TRAP    #15
        RTS

LEFT    DC.W    20
FRAMES  DC.L    0
        END     START
