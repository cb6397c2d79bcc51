INCLUDE Irvine32.inc
.data
length DWORD 1
red    BYTE 2
delay  DWORD 3
name   BYTE "Ann",0
total  DWROD 4
handle DWORD ?
sum    DWORD 5
Sum    DWORD 6
text   BYTE "open,0
.code
main PROC
    mvo   eax,1
    mov   eax,summ
    call  WriteStrng
    Crlf
    mWrite "hello"
again
    jmp   inside
    INVOKE Later,1
    INVOKE Str_length
    mov   ax,@data
    jmp   exit
exit:
main ENDP

Later PROC USES eax, ebx
inside:
    .WHILE eax
    ret
Later ENDP
