; Clears the screen 32 pixels at a time, using STR's offset in place of most of the adding.
        .ORIG x3000
        AND R0, R0, #0          ; black
        LD R1, VIDEO
        LD R2, ROUNDS
        LD R3, STRIDE
ROUND
        STR R0, R1, #0
        STR R0, R1, #1
        STR R0, R1, #2
        STR R0, R1, #3
        STR R0, R1, #4
        STR R0, R1, #5
        STR R0, R1, #6
        STR R0, R1, #7
        STR R0, R1, #8
        STR R0, R1, #9
        STR R0, R1, #10
        STR R0, R1, #11
        STR R0, R1, #12
        STR R0, R1, #13
        STR R0, R1, #14
        STR R0, R1, #15
        STR R0, R1, #16
        STR R0, R1, #17
        STR R0, R1, #18
        STR R0, R1, #19
        STR R0, R1, #20
        STR R0, R1, #21
        STR R0, R1, #22
        STR R0, R1, #23
        STR R0, R1, #24
        STR R0, R1, #25
        STR R0, R1, #26
        STR R0, R1, #27
        STR R0, R1, #28
        STR R0, R1, #29
        STR R0, R1, #30
        STR R0, R1, #31
        ADD R1, R1, R3
        ADD R2, R2, #-1
        BRp ROUND
        HALT
VIDEO   .FILL xC000
ROUNDS  .FILL #496              ; 15,872 / 32
STRIDE  .FILL #32
        .END
