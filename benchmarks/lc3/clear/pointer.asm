; Clears the screen with a running pointer: the rows follow each other in memory.
        .ORIG x3000
        AND R0, R0, #0          ; black
        LD R1, VIDEO
        LD R2, PIXELS
PIXEL   STR R0, R1, #0
        ADD R1, R1, #1
        ADD R2, R2, #-1
        BRp PIXEL
        HALT
VIDEO   .FILL xC000
PIXELS  .FILL #15872
        .END
