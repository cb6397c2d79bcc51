; Squares a 48 by 48 matrix, and adds up the result.
INCLUDE Irvine32.inc

ROUNDS = 1
N      = 48
ROW    = N*4

.data
factor  DWORD N*N DUP(?)
product DWORD N*N DUP(?)
total   DWORD ?

INCLUDE kernel.inc

Kernel PROC USES ebp
    xor   esi,esi
fill:
    mov   eax,esi
    and   eax,63
    mov   factor[esi*4],eax
    inc   esi
    cmp   esi,N*N
    jb    fill

    mov   total,0
    xor   ebx,ebx               ; the offset of the row
nextRow:
    xor   ebp,ebp               ; and of the column
nextColumn:
    lea   esi,factor[ebx]
    lea   edi,factor[ebp]
    xor   edx,edx
    mov   ecx,N
term:
    mov   eax,[esi]
    imul  eax,[edi]
    add   edx,eax
    add   esi,4
    add   edi,ROW
    loop  term
    mov   product[ebx+ebp],edx
    add   total,edx
    add   ebp,4
    cmp   ebp,ROW
    jb    nextColumn
    add   ebx,ROW
    cmp   ebx,N*ROW
    jb    nextRow
    mov   eax,total
    ret
Kernel ENDP
END main
