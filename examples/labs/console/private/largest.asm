; Author: the staff
INCLUDE Irvine32.inc
.data
prompt  BYTE "Number (0 to stop): ", 0
counted BYTE "Count: ", 0
largest BYTE "Largest: ", 0
.code
main PROC
        mov     ecx, 0
        mov     ebx, 80000000h
again:  mov     edx, OFFSET prompt
        call    WriteString
        call    ReadInt
        test    eax, eax
        jz      report
        inc     ecx
        cmp     eax, ebx
        jle     again
        mov     ebx, eax
        jmp     again
report: mov     edx, OFFSET counted
        call    WriteString
        mov     eax, ecx
        call    WriteDec
        call    Crlf
        mov     edx, OFFSET largest
        call    WriteString
        mov     eax, ebx
        call    WriteInt
        call    Crlf
        exit
main ENDP
END main
