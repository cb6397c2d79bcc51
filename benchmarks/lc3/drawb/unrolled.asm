; DRAWB with a whole row unrolled, so that the pointers move once for every 20 pixels.
; R0 = address of the top left pixel, R1 = 20 x 20 pattern, R2 = colour.
        .ORIG x3000
DRAWB   LD R3, SIZE
        LD R4, WIDTH
        ADD R6, R3, #0
ROW
        LDR R5, R1, #0
        BRz PUT0
        ADD R5, R2, #0
PUT0    STR R5, R0, #0
        LDR R5, R1, #1
        BRz PUT1
        ADD R5, R2, #0
PUT1    STR R5, R0, #1
        LDR R5, R1, #2
        BRz PUT2
        ADD R5, R2, #0
PUT2    STR R5, R0, #2
        LDR R5, R1, #3
        BRz PUT3
        ADD R5, R2, #0
PUT3    STR R5, R0, #3
        LDR R5, R1, #4
        BRz PUT4
        ADD R5, R2, #0
PUT4    STR R5, R0, #4
        LDR R5, R1, #5
        BRz PUT5
        ADD R5, R2, #0
PUT5    STR R5, R0, #5
        LDR R5, R1, #6
        BRz PUT6
        ADD R5, R2, #0
PUT6    STR R5, R0, #6
        LDR R5, R1, #7
        BRz PUT7
        ADD R5, R2, #0
PUT7    STR R5, R0, #7
        LDR R5, R1, #8
        BRz PUT8
        ADD R5, R2, #0
PUT8    STR R5, R0, #8
        LDR R5, R1, #9
        BRz PUT9
        ADD R5, R2, #0
PUT9    STR R5, R0, #9
        LDR R5, R1, #10
        BRz PUT10
        ADD R5, R2, #0
PUT10   STR R5, R0, #10
        LDR R5, R1, #11
        BRz PUT11
        ADD R5, R2, #0
PUT11   STR R5, R0, #11
        LDR R5, R1, #12
        BRz PUT12
        ADD R5, R2, #0
PUT12   STR R5, R0, #12
        LDR R5, R1, #13
        BRz PUT13
        ADD R5, R2, #0
PUT13   STR R5, R0, #13
        LDR R5, R1, #14
        BRz PUT14
        ADD R5, R2, #0
PUT14   STR R5, R0, #14
        LDR R5, R1, #15
        BRz PUT15
        ADD R5, R2, #0
PUT15   STR R5, R0, #15
        LDR R5, R1, #16
        BRz PUT16
        ADD R5, R2, #0
PUT16   STR R5, R0, #16
        LDR R5, R1, #17
        BRz PUT17
        ADD R5, R2, #0
PUT17   STR R5, R0, #17
        LDR R5, R1, #18
        BRz PUT18
        ADD R5, R2, #0
PUT18   STR R5, R0, #18
        LDR R5, R1, #19
        BRz PUT19
        ADD R5, R2, #0
PUT19   STR R5, R0, #19
        ADD R0, R0, R4
        ADD R1, R1, R6
        ADD R3, R3, #-1
        BRp ROW
        RET
SIZE    .FILL #20
WIDTH   .FILL #128
        .END
