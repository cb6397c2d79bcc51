; Sorts 1,000 pseudo-random numbers by insertion, and gives the one in the middle.
INCLUDE Irvine32.inc

ROUNDS = 1
COUNT  = 1000

.data
numbers DWORD COUNT DUP(?)

INCLUDE kernel.inc

Kernel PROC
    mov   eax,1
    xor   esi,esi
fill:
    imul  eax,1103515245
    add   eax,12345
    mov   edx,eax
    shr   edx,16
    mov   numbers[esi*4],edx
    inc   esi
    cmp   esi,COUNT
    jb    fill

    mov   esi,1
insert:
    mov   eax,numbers[esi*4]
    mov   edi,esi
shift:
    mov   edx,numbers[edi*4-4]
    cmp   edx,eax
    jle   place
    mov   numbers[edi*4],edx
    dec   edi
    jnz   shift
place:
    mov   numbers[edi*4],eax
    inc   esi
    cmp   esi,COUNT
    jb    insert
    mov   eax,numbers[COUNT/2*4]
    ret
Kernel ENDP
END main
