; The operating system for the second edition's machine, with the messages of lc3sim's.
; A TRAP leaves its return address in R7.
        .ORIG x0200

TRAP_UNDEFINED
        LEA R0, UNDEFINED
        PUTS
TRAP_HALT
        LEA R0, FAREWELL
        PUTS
        AND R0, R0, #0
        STI R0, MCR
UNDEFINED .STRINGZ "\n\n--- undefined trap executed ---\n\n"
FAREWELL .STRINGZ "\n\n--- halting the LC-3 ---\n\n"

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
        ST R0, KEPT_R0
        OUT
        LD R0, NEWLINE
        OUT
        LD R0, KEPT_R0
        LD R7, IN_R7
        RET
IN_R7   .BLKW 1
NEWLINE .FILL x0A
PROMPT  .STRINGZ "\nInput a character> "

; Two characters to a word, the low byte first.
TRAP_PUTSP
        ST R7, KEPT_R7
        ST R3, KEPT_R3
        ST R2, KEPT_R2
        ST R1, KEPT_R1
        ST R0, KEPT_R0
        ADD R1, R0, #0
PUTSP_LOW
        LDR R2, R1, #0
        LD R0, LOW_BYTE
        AND R0, R0, R2
        BRz RESTORE_ALL
        OUT
        AND R0, R0, #0
        LD R3, BIT_8
PUTSP_BIT                       ; eight times, until R3's bit falls off the top
        ADD R0, R0, R0
        ADD R2, R2, #0
        BRzp PUTSP_SHIFT
        ADD R0, R0, #1
PUTSP_SHIFT
        ADD R2, R2, R2
        ADD R3, R3, R3
        BRnp PUTSP_BIT
        ADD R0, R0, #0
        BRz RESTORE_ALL
        OUT
        ADD R1, R1, #1
        BR PUTSP_LOW
LOW_BYTE .FILL x00FF
BIT_8   .FILL x0100

RESTORE_ALL
        LD R3, KEPT_R3
        LD R2, KEPT_R2
RESTORE LD R0, KEPT_R0
        LD R1, KEPT_R1
        LD R7, KEPT_R7
        RET
KEPT_R7 .BLKW 1
KEPT_R0 .BLKW 1
KEPT_R1 .BLKW 1
KEPT_R2 .BLKW 1
KEPT_R3 .BLKW 1

KBSR    .FILL xFE00
KBDR    .FILL xFE02
DSR     .FILL xFE04
DDR     .FILL xFE06
MCR     .FILL xFFFE
        .END
