; Wrong: it stops one element short.
INCLUDE Irvine32.inc

.data
array DWORD 100 DUP(?)

.code
sum PROC
	xor	eax, eax
	jmp	check
next:	add	eax, [esi]
	add	esi, 4
check:	dec	ecx
	jg	next
	ret
sum ENDP
END
