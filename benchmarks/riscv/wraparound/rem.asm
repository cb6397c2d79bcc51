# Steps 1,000 times round a ring of 16 places, and prints the sum of the places visited.
# rem divides, and the sum waits for it.
        .text
main:   li      t0, 1000                # steps left
        li      t1, 0                   # the place
        li      a0, 0
        li      t2, 16
step:   addi    t1, t1, 1
        rem     t1, t1, t2
        addi    t0, t0, -1
        add     a0, a0, t1
        bnez    t0, step
        li      a7, 1
        ecall
        li      a7, 10
        ecall
