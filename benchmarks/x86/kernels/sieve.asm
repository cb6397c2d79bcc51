; Counts the primes below 100,000 with the sieve of Eratosthenes.
INCLUDE Irvine32.inc

ROUNDS = 1
LIMIT  = 100000

.data
composite BYTE LIMIT DUP(?)

INCLUDE kernel.inc

Kernel PROC
    xor   esi,esi
clear:
    mov   composite[esi],0
    inc   esi
    cmp   esi,LIMIT
    jb    clear

    xor   eax,eax
    mov   esi,2
candidate:
    cmp   composite[esi],0
    jne   next
    inc   eax
    lea   edi,[esi+esi]
    .WHILE edi < LIMIT
        mov   composite[edi],1
        add   edi,esi
    .ENDW
next:
    inc   esi
    cmp   esi,LIMIT
    jb    candidate
    ret
Kernel ENDP
END main
