; Computes the CRC-32 of 16 KiB, a bit at a time.
INCLUDE Irvine32.inc

ROUNDS = 1
POLYNOMIAL = 0EDB88320h

.data
message BYTE 1024 DUP("0123456789abcdef")

INCLUDE kernel.inc

Kernel PROC
    mov   eax,-1
    mov   esi,OFFSET message
nextByte:
    xor   al,[esi]
    mov   ecx,8
nextBit:
    shr   eax,1
    jnc   @F
    xor   eax,POLYNOMIAL
@@: loop  nextBit
    inc   esi
    cmp   esi,OFFSET message + SIZEOF message
    jb    nextByte
    not   eax
    ret
Kernel ENDP
END main
