; Colours and the cursor, a repeat, the x87, random numbers and the clock, and a line of input.
INCLUDE Irvine32.inc
.data
greeting BYTE "<b>Hello</b>", 0
copy    BYTE 13 DUP(?)
total   SDWORD -2
ratio   REAL8 1.5
.code
main PROC
        call ReadInt
        mov  ebx, eax
again:  mov  eax, 7
        call RandomRange
        add  eax, 9
        call SetTextColor
        mov  dh, bl
        mov  dl, al
        call Gotoxy
        call show
        fld  ratio
        fadd st(0), st(0)
        fstp ratio
        call GetMseconds
        add  total, eax
        mov  ecx, 700
delay1: loop delay1
        dec  ebx
        jnz  again
        exit
main ENDP

show PROC
        mov  esi, OFFSET greeting
        mov  edi, OFFSET copy
        mov  ecx, SIZEOF greeting
        rep movsb
        INVOKE Str_length, ADDR copy
        mov  edx, OFFSET copy
        call WriteString
        ret
show ENDP
END main
