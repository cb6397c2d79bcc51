; The operating system for PennSim's machine. A TRAP leaves its return address in R7,
; and no routine uses a stack, so each keeps what it needs in words of its own.
;
; Programs come to rely on the condition codes that a trap leaves, so the last load of
; each routine is part of its contract: R0 for GETC, R1 for OUT, R7 for the rest.
        .ORIG x0200

; Every trap without a routine stops the machine too.
TRAP_HALT
        LDI R0, MCR
        LD R1, CLOCK_OFF
        AND R0, R0, R1
        STI R0, MCR
CLOCK_OFF .FILL x7FFF

TRAP_GETC
        LDI R0, KBSR
        BRzp TRAP_GETC
        LDI R0, KBDR
        RET

TRAP_OUT
        ST R1, OUT_R1
OUT_BUSY
        LDI R1, DSR
        BRzp OUT_BUSY
        STI R0, DDR
        LD R1, OUT_R1
        RET
OUT_R1  .BLKW 1

TRAP_PUTS
        ST R7, KEPT_R7
        ST R1, KEPT_R1
        ST R0, KEPT_R0
        ADD R1, R0, #-1
PUTS_NEXT
        ADD R1, R1, #1
        LDR R0, R1, #0
        BRz RESTORE
        OUT
        BR PUTS_NEXT

TRAP_IN ST R7, IN_R7
        LEA R0, PROMPT
        PUTS
        GETC
        ST R0, IN_KEY
        OUT
        LD R0, NEWLINE
        OUT
        LD R0, IN_KEY
        LD R7, IN_R7
        RET
IN_KEY  .BLKW 1
IN_R7   .BLKW 1
NEWLINE .FILL x0A
PROMPT  .STRINGZ "\nInput a character> "

; Two characters to a word, the low byte first.
TRAP_PUTSP
        ST R7, KEPT_R7
        ST R2, KEPT_R2
        ST R1, KEPT_R1
        ST R0, KEPT_R0
        ADD R1, R0, #0
PUTSP_LOW
        LDR R2, R1, #0
        LD R0, LOW_BYTE
        AND R0, R0, R2
        BRz RESTORE_R2
        OUT
        SUB R2, R2, R0
        BRz RESTORE_R2
        ADD R2, R2, #1          ; this bit reaches the top when the high byte has left
        AND R0, R0, #0
PUTSP_BIT
        ADD R0, R0, R0
        ADD R2, R2, #0
        BRzp PUTSP_SHIFT
        ADD R0, R0, #1
PUTSP_SHIFT
        ADD R2, R2, R2
        LD R7, LOW_BYTE
        AND R7, R7, R2
        BRnp PUTSP_BIT
        OUT
        ADD R1, R1, #1
        BR PUTSP_LOW
LOW_BYTE .FILL x00FF

; R0 in signed decimal. It works on the negative of the number, since -32768 has no positive.
TRAP_PRINTN
        ST R7, KEPT_R7
        ST R2, KEPT_R2
        ST R1, KEPT_R1
        ST R0, KEPT_R0
        ADD R1, R0, #0
        BRn PRINTN_MINUS
        MUL R1, R1, #-1
        BR PRINTN_START
PRINTN_MINUS
        LD R0, MINUS
        OUT
PRINTN_START
        LEA R2, POWERS
PRINTN_SKIP                     ; leading zeros, but never the units
        LDR R7, R2, #1
        BRz PRINTN_DIGIT
        LDR R7, R2, #0
        ADD R7, R7, R1
        BRnz PRINTN_DIGIT
        ADD R2, R2, #1
        BR PRINTN_SKIP
PRINTN_DIGIT
        LDR R7, R2, #0
        BRz RESTORE_R2
        LD R0, BEFORE_ZERO
PRINTN_COUNT
        ADD R0, R0, #1
        ADD R1, R1, R7
        BRnz PRINTN_COUNT
        SUB R1, R1, R7
        OUT
        ADD R2, R2, #1
        BR PRINTN_DIGIT
MINUS   .FILL x2D
BEFORE_ZERO .FILL x2F
POWERS  .FILL #10000
        .FILL #1000
        .FILL #100
        .FILL #10
        .FILL #1
        .FILL #0

RESTORE_R2
        LD R2, KEPT_R2
RESTORE LD R0, KEPT_R0
        LD R1, KEPT_R1
        LD R7, KEPT_R7
        RET
KEPT_R0 .BLKW 1
KEPT_R1 .BLKW 1
KEPT_R2 .BLKW 1
KEPT_R7 .BLKW 1

KBSR    .FILL xFE00
KBDR    .FILL xFE02
DSR     .FILL xFE04
DDR     .FILL xFE06
MCR     .FILL xFFFE
        .END
