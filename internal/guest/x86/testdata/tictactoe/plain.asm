; A full solution in the handout's own words, with numbers read by ReadInt and letters by ReadChar.
INCLUDE Irvine32.inc

.data
board   BYTE 13,10,"     | |       1|2|3"
        BYTE 13,10,"    -----      -----"
        BYTE 13,10,"     | |       4|5|6"
        BYTE 13,10,"    -----      -----"
        BYTE 13,10,"     | |       7|8|9",13,10,13,10,0
places  DWORD 0, 6,8,10, 50,52,54, 94,96,98
heading BYTE 13,10,"Tic-Tac-Toe",13,10,0
askMark BYTE "Choose your piece (X or O): ",0
askMove BYTE "Enter the next move (1..9): ",0
myMove  BYTE "The computer's move is ",0
askMore BYTE "Continue?: (Y or N) ",0
askNew  BYTE "New game?: (Y or N) ",0
piece   BYTE ?
users   DWORD ?                 ; 1 on the user's turn
moves   DWORD ?

.code
main PROC
    call Randomize
newGame:
    call Clear ;clear
    mov  edx,OFFSET heading
    call WriteString
    mov  eax,2
    call RandomRange
    mov  users,eax ;starter
    cmp  users,0
    je   computerStarts
    mov  edx,OFFSET askMark
    call Ask ;piece
    mov  piece,al
    call Show
    jmp  turn
computerStarts:
    mov  piece,'X'
    mov  eax,2
    call RandomRange
    test eax,eax ;coin
    jz   turn
    mov  piece,'O'
turn:
    cmp  users,0
    je   computer
    mov  edx,OFFSET askMove
    call WriteString ;prompt
    call ReadInt
    jmp  mark
computer:
    call Choose
    mov  edx,OFFSET myMove
    call WriteString
    call WriteDec ;announce
    call Crlf
mark:
    mov  ebx,places[eax*4]
    mov  al,piece
    mov  board[ebx],al
    call Show ;after
    xor  piece,'X' XOR 'O'
    xor  users,1
    inc  moves
    cmp  moves,9
    je   newGame ;full
    mov  edx,OFFSET askMore
    call Ask ;more
    cmp  al,'Y'
    je   turn ;yes
stopped:
    mov  edx,OFFSET askNew
    call Ask ;new
    cmp  al,'Y'
    je   newGame ;again
done:
    exit
main ENDP

Clear PROC
    mov  ecx,9
@@: mov  ebx,places[ecx*4]
    mov  board[ebx],' '
    loop @B
    mov  moves,0
    ret
Clear ENDP

Show PROC
    mov  edx,OFFSET board
    call WriteString
    ret
Show ENDP

Ask PROC
    call WriteString
    call ReadChar
    call WriteChar
    call Crlf
    ret
Ask ENDP

Choose PROC
    xor  esi,esi
try:
    mov  eax,9
    call RandomRange ;cell
    inc  eax
    mov  ebx,places[eax*4]
    cmp  board[ebx],' '
    jne  try
    ret
Choose ENDP
END main
