; Where cell 1 to 9 lies in the text of a tic-tac-toe board: 6 + 2*column + 44*row.
; This version uses only LEA and shifts: the offset is 4 + 2*cell + 38*row, and the row is (5*cell - 1)/16.
INCLUDE Irvine32.inc

.code
main PROC
    mov   ecx,9
nextCell:
    mov   eax,ecx
    call  CellOffset
    call  WriteDec
    call  Crlf
    loop  nextCell
    exit
main ENDP

; Takes the cell in EAX and gives its offset there.
CellOffset PROC
    lea   edx,[eax+eax*4-1]
    shr   edx,4
    lea   ebx,[edx+edx*8]       ; 9*row
    add   eax,edx
    lea   eax,[eax+ebx*2+2]     ; 2 + cell + 19*row
    add   eax,eax
    ret
CellOffset ENDP
END main
