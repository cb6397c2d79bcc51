# Wrong: it stops one word short.
	.text
	.globl	sum
sum:	li	$v0, 0
	j	test
next:	lw	$t0, 0($a0)
	addiu	$a0, $a0, 4
	addu	$v0, $v0, $t0
test:	addiu	$a1, $a1, -1
	bgtz	$a1, next
	jr	$ra
