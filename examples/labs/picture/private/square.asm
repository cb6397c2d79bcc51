        .ORIG x3000
SQUARE  LD R2, ROWS
        LD R4, SKIP
ROW     LD R3, COLUMNS
PIXEL   STR R1, R0, #0
        ADD R0, R0, #1
        ADD R3, R3, #-1
        BRp PIXEL
        ADD R0, R0, R4
        ADD R2, R2, #-1
        BRp ROW
        RET
ROWS    .FILL #10
COLUMNS .FILL #10
SKIP    .FILL #118              ; from the end of one row to the start of the next
        .END
