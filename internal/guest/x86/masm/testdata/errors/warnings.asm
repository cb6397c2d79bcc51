INCLUDE Irvine32.inc
.data
list BYTE 1,2.5,

.data?
lost DWORD 7
.code
main PROC
  exit
main ENDP
END main
