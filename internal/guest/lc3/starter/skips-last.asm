; Wrong: it stops one word short.
	.ORIG x3000
SUM	AND R2, R2, #0
	BRnzp TEST
NEXT	LDR R3, R0, #0
	ADD R2, R2, R3
	ADD R0, R0, #1
TEST	ADD R1, R1, #-1
	BRp NEXT
	ADD R0, R2, #0
	RET
	.END
