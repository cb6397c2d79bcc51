; A full solution that talks a lot, reads whole lines, takes only lower case, and also asks after the ninth move.
INCLUDE Irvine32.inc
INCLUDE Macros.inc

.data
cells BYTE 9 DUP(?)
typed BYTE 16 DUP(?)

.code
Answer PROC
    mReadString typed
    movzx eax,typed
    ret
Answer ENDP

Draw PROC
    pushad
    xor  esi,esi
    .WHILE esi < 9
        mWriteSpace
        FOR column,<0,1,2>
            mov  al,cells[esi+column]
            call WriteChar
            IF column LT 2
                mWrite "|"
            ENDIF
        ENDM
        mWriteSpace 6
        REPT 3
            inc  esi
            mov  eax,esi
            call WriteDec
            .IF esi != 3 && esi != 6 && esi != 9
                mWrite "|"
            .ENDIF
        ENDM
        call Crlf
        .BREAK .IF esi == 9
        mWriteLn " -----      -----"
    .ENDW
    popad
    ret
Draw ENDP

; Returns 1 if the board filled up, and 0 if the user stopped.
Play PROC
    LOCAL mine:DWORD, mark:BYTE, left:DWORD
    mov  edi,OFFSET cells
    mov  ecx,9
    mov  left,ecx
    mov  al,' '
    rep  stosb
    mWriteLn "=== Noughts and crosses: squares are numbered 1 to 9, and X or O may open ==="
    call Random32
    mov  mark,'O'
    .IF eax & 200h
        mov  mark,'X'
    .ENDIF
    and  eax,1
    mov  mine,eax
    .IF !mine
        mWriteLn "You won the toss."
        mWrite "Would you like to be x or o? "
        call Answer
        sub  al,'a'-'A'
        mov  mark,al
    .ELSE
        mWriteLn "I won the toss, so I move first."
    .ENDIF
    .REPEAT
        .IF mine
            mov  eax,left
            call RandomRange
            mov  ebx,-1
            .REPEAT
                inc  ebx
                .CONTINUE .IF cells[ebx] != ' '
                dec  eax
            .UNTIL SDWORD PTR eax < 0
        .ELSE
            mWriteLn "Over to you."
            mWrite "Which square? "
            call Answer
            lea  ebx,[eax-'1']
        .ENDIF
        mov  al,mark
        mov  cells[ebx],al
        call Draw
        .IF mine
            mWrite "I took square "
            lea  eax,[ebx+1]
            call WriteInt
            mWrite ". "
        .ENDIF
        xor  mark,'X' XOR 'O'
        xor  mine,1
        mWrite "Shall we keep playing [y/n]? "
        call Answer
        .IF al != 'y'
            xor  eax,eax
            ret
        .ENDIF
        dec  left
    .UNTIL ZERO?
    mWriteLn "No room left. Here is a new game."
    mov  eax,1
    ret
Play ENDP

main PROC
    call Randomize
    .REPEAT
        call Play
        .IF eax
            mov  al,'y'
        .ELSE
            mWrite "Fancy another round [y/n]? "
            call Answer
        .ENDIF
    .UNTIL al != 'y'
    mWriteLn "Thanks for playing!"
    call WaitMsg
    INVOKE ExitProcess,0
main ENDP
END main
