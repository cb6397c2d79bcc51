; DRAWB with two running pointers.
; R0 = address of the top left pixel, R1 = 20 x 20 pattern, R2 = colour.
        .ORIG x3000
DRAWB   LD R3, SIZE
ROW     LD R4, SIZE
PIXEL   LDR R5, R1, #0
        BRz STORE               ; zero is black already
        ADD R5, R2, #0
STORE   STR R5, R0, #0
        ADD R0, R0, #1
        ADD R1, R1, #1
        ADD R4, R4, #-1
        BRp PIXEL
        LD R5, SKIP
        ADD R0, R0, R5
        ADD R3, R3, #-1
        BRp ROW
        RET
SIZE    .FILL #20
SKIP    .FILL #108              ; from the end of one row to the start of the next
        .END
