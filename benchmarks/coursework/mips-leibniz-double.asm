# Leibniz's series for pi, in double precision; returns its first digits.
	.data
one:	.double 1.0
two:	.double 2.0
scale:	.double 400000000.0
	.text
	.globl bench
bench:	l.d $f2, one		# the numerator, 1 or -1
	l.d $f4, one		# the denominator
	l.d $f6, two
	sub.d $f0, $f6, $f6
	li $t0, 10000000
term:	div.d $f8, $f2, $f4
	add.d $f0, $f0, $f8
	add.d $f4, $f4, $f6
	neg.d $f2, $f2
	addiu $t0, $t0, -1
	bnez $t0, term
	l.d $f8, scale
	mul.d $f0, $f0, $f8
	trunc.w.d $f0, $f0
	mfc1 $v0, $f0
	jr $ra
