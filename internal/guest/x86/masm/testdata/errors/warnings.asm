INCLUDE Irvine32.inc
.data
list BYTE 1,2.5,

.code
main PROC
  exit
main ENDP
END main
