; Reads a line, then shows the code of each key: l starts again, s spins, q quits.
INCLUDE Irvine32.inc
.data
buffer  BYTE 40 DUP(0)
prompt  BYTE 0C9h,"name?",0
.code
main PROC
        mov  eax, yellow + blue*16
        call SetTextColor
        mov  edx, OFFSET prompt
        call WriteString
        mov  edx, OFFSET buffer
        mov  ecx, SIZEOF buffer
        call ReadString
        call WriteHex
        call Crlf
poll:   mov  eax, 10
        call Delay
        call ReadKey
        jz   poll
        call WriteHex
        call Crlf
        cmp  al, 'l'
        je   main
        cmp  al, 's'
spin:   je   spin
        cmp  al, 'q'
        jne  poll
        exit
main ENDP
END main
