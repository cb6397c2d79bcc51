; The names that programs written for the Irvine32 library expect. The prototypes are added from the table of routines.

INCLUDE SmallWin.inc
INCLUDE VirtualKeys.inc

; Colours, for SetTextColor: foreground + 16 * background.
black        = 0
blue         = 1
green        = 2
cyan         = 3
red          = 4
magenta      = 5
brown        = 6
lightGray    = 7
gray         = 8
lightBlue    = 9
lightGreen   = 10
lightCyan    = 11
lightRed     = 12
lightMagenta = 13
yellow       = 14
white        = 15

FPU_ENVIRON STRUCT
    controlWord WORD ?
    ALIGN 4
    statusWord WORD ?
    ALIGN 4
    tagWord WORD ?
    ALIGN 4
    instrPointerOffset DWORD ?
    instrPointerSelector DWORD ?
    operandPointerOffset DWORD ?
    operandPointerSelector WORD ?
    ALIGN 4
FPU_ENVIRON ENDS

