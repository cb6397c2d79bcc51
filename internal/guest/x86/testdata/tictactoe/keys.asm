; A full solution that takes single keys without echo, clears the screen, shows the board before every move, and pauses.
INCLUDE Irvine32.inc

say MACRO text:VARARG
    LOCAL stored
    .data
    stored BYTE text,0
    .code
    mov  edx,OFFSET stored
    call WriteString
ENDM

.data
blank BYTE "   |   |        1 | 2 | 3",13,10,"-----------    -----------",13,10
      BYTE "   |   |        4 | 5 | 6",13,10,"-----------    -----------",13,10
      BYTE "   |   |        7 | 8 | 9",13,10,0
BOARD_BYTES = $-blank
grid  BYTE BOARD_BYTES DUP(?)
marks BYTE "XO"

.code
Key PROC USES ebx edx
@@: call ReadKey
    jz   @B
    call Crlf
    movzx eax,al
    ret
Key ENDP

; Gives the address of the cell numbered EAX+1 in ESI.
Locate PROC USES eax ecx edx
    cdq
    mov  ecx,3
    idiv ecx
    imul eax,55
    lea  esi,grid[eax+edx*4+1]
    ret
Locate ENDP

Paint PROC
    call Clrscr
    mov  edx,OFFSET grid
    call WriteString
    ret
Paint ENDP

main PROC
restart:
    call Randomize
    INVOKE Str_copy, ADDR blank, ADDR grid
    mov  eax,4
    call RandomRange
    mov  ebx,eax                ; bit 0 is the piece, and bit 1 is set on the user's turn
    mov  edi,9
    test bl,2
    jz   play
    say  "Player first!",13,10,"Press X or O",13,10,"> "
    call Key
    cmp  al,'O'
    sete bl
    or   bl,2
play:
    call Paint
    test bl,2
    jz   think
    say  "Position (1-9) > "
    call Key
    sub  al,'1'
    call Locate
    jmp  place
think:
    mov  eax,9
    call RandomRange
    call Locate
    cmp  BYTE PTR [esi],' '
    jne  think
    say  "CPU -> "
    add  al,'1'
    call WriteChar
    call Crlf
    mov  eax,500
    call Delay
place:
    mov  eax,ebx
    and  eax,1
    mov  al,marks[eax]
    mov  [esi],al
    xor  bl,3
    call Paint
    dec  edi
    jnz  ask
    say  "Draw.",13,10
    call WaitMsg
    jmp  restart
ask:
    say  "Next move? Y = yes, N = no",13,10
    call Key
    cmp  al,'N'
    jne  play
    say  "Play again? Y = yes, N = no",13,10
    call Key
    cmp  al,'N'
    jne  restart
    ret
main ENDP
END main
