; Steps round a ring of 16 places 1,000 times, 7 at a time, and adds up the places. This version wraps round by dividing.
INCLUDE Irvine32.inc

PLACES = 16

.code
main PROC
    xor   edx,edx               ; the place
    xor   esi,esi               ; the sum
    mov   ecx,1000
step:
    lea   eax,[edx+7]
    xor   edx,edx
    mov   ebx,PLACES
    div   ebx
    add   esi,edx
    loop  step
    mov   eax,esi
    call  WriteDec
    exit
main ENDP
END main
