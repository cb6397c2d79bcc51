INCLUDE Irvine32.inc
.data
count BYTE 1
total DWORD 2
other DWORD 3
.code
main PROC
    mov   eax,count
    mov   total,other
    mov   al,256
    mov   5,eax
    inc   [ebx]
    movzx eax,ebx
    mul   5
    div   eax,ebx
    push  al
    shl   eax,bl
    add   eax
    mov   eax,[ebx-esi]
    mov   eax,total[esi*3]
    mov   al,[si]
    mov   eax,ebx+1
    mov   eax,total+other
    mov   ax,OFFSET total
    mov   edx,"hello, world"
    mov   eax,FFh
    mov   eax,0x10
    mov   al,‘a’
    mov   eax,1 // one
    .IF eax = 1
    .ELSEIF total > other
    .ENDIF
top:
    BYTE  200 DUP(90h)
    loop  top
main ENDP
END main
