; Calls Kernel ROUNDS times, and prints its answer. The yardstick enters at Measured.
.code
main PROC
    call  Measured
    call  WriteDec
    exit
main ENDP

Measured PROC
    mov   ecx,ROUNDS
again:
    push  ecx
    call  Kernel
    pop   ecx
    loop  again
    ret
Measured ENDP
