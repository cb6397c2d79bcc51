; Where cell 1 to 9 lies in the text of a tic-tac-toe board: 6 + 2*column + 44*row.
; This version divides to get the row and the column.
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
    dec   eax
    mov   bl,3
    idiv  bl
    movzx edx,ah
    movzx eax,al
    imul  eax,44
    imul  edx,2
    add   eax,edx
    add   eax,6
    ret
CellOffset ENDP
END main
