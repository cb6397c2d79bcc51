; The two traps that Colorado State adds to book.asm.
        .ORIG x0300

TRAP_NEWLN
        LD R0, NEWLINE_CODE
        BR TRAP_OUT
NEWLINE_CODE .FILL x0A

; Prompts, and reads a line to the address in R0. A zero takes the place of the LF or CR.
TRAP_GETS
        ST R7, LINE_R7
        ST R1, LINE_R1
        ST R0, LINE_R0
        LEA R0, LINE_PROMPT
        PUTS
        LD R1, LINE_R0
LINE_NEXT
        GETC
        OUT
        ADD R7, R0, #-10
        BRz LINE_ENDS
        ADD R7, R0, #-13
        BRz LINE_ENDS
        STR R0, R1, #0
        ADD R1, R1, #1
        BR LINE_NEXT
LINE_ENDS
        STR R7, R1, #0          ; zero, by the test that led here
        LD R0, LINE_R0
        LD R1, LINE_R1
        LD R7, LINE_R7
        RET
LINE_R7 .BLKW 1
LINE_R0 .BLKW 1
LINE_R1 .BLKW 1
LINE_PROMPT .STRINGZ "\nInput a string> "
        .END
