; DRAWB, working out both addresses for each pixel from its row and column, by repeated adding.
; R0 = address of the top left pixel, R1 = 20 x 20 pattern, R2 = colour.
        .ORIG x3000
DRAWB   ST R0, CORNER
        ST R1, PATTERN
        AND R3, R3, #0          ; row
ROW     AND R4, R4, #0          ; column
PIXEL   LD R0, CORNER           ; R0 = corner + 128 * row + column
        LD R1, PATTERN          ; R1 = pattern + 20 * row + column
        ADD R0, R0, R4
        ADD R1, R1, R4
        ADD R5, R3, #0
        BRz DRAW
TIMES   LD R6, WIDTH
        ADD R0, R0, R6
        ADD R1, R1, #10
        ADD R1, R1, #10
        ADD R5, R5, #-1
        BRp TIMES
DRAW    LDR R5, R1, #0
        BRz STORE               ; zero is black already
        ADD R5, R2, #0
STORE   STR R5, R0, #0
        LD R6, MINUS_SIZE
        ADD R4, R4, #1
        ADD R5, R4, R6
        BRn PIXEL
        ADD R3, R3, #1
        ADD R5, R3, R6
        BRn ROW
        RET
CORNER  .BLKW 1
PATTERN .BLKW 1
WIDTH   .FILL #128
MINUS_SIZE .FILL #-20
        .END
