# Sums the greatest common divisors of 720,720 + n and n, for n up to 20,000, by Euclid's algorithm.
        .eqv    ROUNDS, 1
        .text
main:   li      s7, ROUNDS
        li      s1, 720720
round:  li      a0, 0
        li      s0, 20000
pair:   add     t0, s1, s0
        mv      t1, s0
step:   rem     t2, t0, t1
        mv      t0, t1
        mv      t1, t2
        bnez    t1, step
        add     a0, a0, t0
        addi    s0, s0, -1
        bnez    s0, pair
        addi    s7, s7, -1
        bnez    s7, round
        li      a7, 1
        ecall
        li      a7, 10
        ecall
