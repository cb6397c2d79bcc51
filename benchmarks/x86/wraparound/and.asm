; Steps round a ring of 16 places 1,000 times, 7 at a time, and adds up the places. Since 16 is a power of two, a mask wraps round.
INCLUDE Irvine32.inc

PLACES = 16

.code
main PROC
    xor   edx,edx               ; the place
    xor   esi,esi               ; the sum
    mov   ecx,1000
step:
    add   edx,7
    and   edx,PLACES-1
    add   esi,edx
    loop  step
    mov   eax,esi
    call  WriteDec
    exit
main ENDP
END main
