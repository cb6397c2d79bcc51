main:	bra.s	main
