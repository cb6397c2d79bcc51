; Computes the 24th Fibonacci number by recursion, with a stack frame for each call.
INCLUDE Irvine32.inc

ROUNDS = 1

.data
which DWORD 24

INCLUDE kernel.inc

Fibonacci PROC USES ebx, n:DWORD
    mov   eax,n
    .IF eax >= 2
        dec   eax
        INVOKE Fibonacci, eax
        mov   ebx,eax
        mov   eax,n
        sub   eax,2
        INVOKE Fibonacci, eax
        add   eax,ebx
    .ENDIF
    ret
Fibonacci ENDP

Kernel PROC
    INVOKE Fibonacci, which
    ret
Kernel ENDP
END main
