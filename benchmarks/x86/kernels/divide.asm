; Adds up the greatest common divisors of 720,720 and each number to 20,000, by Euclid's algorithm.
INCLUDE Irvine32.inc

ROUNDS = 1

.data
many DWORD 720720

INCLUDE kernel.inc

Kernel PROC
    xor   esi,esi
    mov   ecx,20000
nextNumber:
    mov   eax,many
    mov   ebx,ecx
remainder:
    xor   edx,edx
    div   ebx
    mov   eax,ebx
    mov   ebx,edx
    test  edx,edx
    jnz   remainder
    add   esi,eax
    loop  nextNumber
    mov   eax,esi
    ret
Kernel ENDP
END main
