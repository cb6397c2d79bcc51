; Clears the screen by working out each pixel's address from x and y, with a subroutine that multiplies by adding.
        .ORIG x3000
        AND R0, R0, #0          ; black
        AND R2, R2, #0          ; y
ROW     AND R1, R1, #0          ; x
PIXEL   JSR ADDRESS
        STR R0, R3, #0
        ADD R1, R1, #1
        LD R4, MINUS_WIDTH
        ADD R4, R1, R4
        BRn PIXEL
        ADD R2, R2, #1
        LD R4, MINUS_HEIGHT
        ADD R4, R2, R4
        BRn ROW
        HALT

; R3 = xC000 + 128 * R2 + R1
ADDRESS LD R3, VIDEO
        ADD R3, R3, R1
        LD R5, WIDTH
        ADD R4, R2, #0
        BRz DONE
MORE    ADD R3, R3, R5
        ADD R4, R4, #-1
        BRp MORE
DONE    RET

VIDEO   .FILL xC000
WIDTH   .FILL #128
MINUS_WIDTH  .FILL #-128
MINUS_HEIGHT .FILL #-124
        .END
