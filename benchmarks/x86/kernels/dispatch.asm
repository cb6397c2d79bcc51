; Interprets a little program through a jump table, one of whose operations calls through a table.
INCLUDE Irvine32.inc

ROUNDS = 1

.data
operations DWORD opAdd, opXor, opRotate, opCall
helpers    DWORD Triple, Invert
script     BYTE  128 DUP(0,1,3,2,2,0,3,1)

INCLUDE kernel.inc

Triple PROC
    lea   eax,[eax+eax*2]
    ret
Triple ENDP

Invert PROC
    not   eax
    ret
Invert ENDP

Kernel PROC
    mov   eax,1
    mov   ecx,128*LENGTHOF script
fetch:
    mov   esi,ecx
    and   esi,LENGTHOF script-1
    movzx ebx,script[esi]
    jmp   operations[ebx*4]
opAdd::
    add   eax,ecx
    jmp   next
opXor::
    xor   eax,esi
    jmp   next
opRotate::
    rol   eax,5
    jmp   next
opCall::
    shr   esi,2
    and   esi,1
    call  helpers[esi*4]
next:
    loop  fetch
    ret
Kernel ENDP
END main
