	.text
	.globl	sum
sum:	li	t1, 0
	j	test
next:	lw	t0, 0(a0)
	addi	a0, a0, 4
	add	t1, t1, t0
test:	addi	a1, a1, -1
	bgez	a1, next
	mv	a0, t1
	ret
