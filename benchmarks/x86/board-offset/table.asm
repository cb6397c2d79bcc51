; Where cell 1 to 9 lies in the text of a tic-tac-toe board: 6 + 2*column + 44*row.
; This version looks the answer up.
INCLUDE Irvine32.inc

.data
offsets DWORD 0, 6,8,10, 50,52,54, 94,96,98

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
    mov   eax,offsets[eax*4]
    ret
CellOffset ENDP
END main
