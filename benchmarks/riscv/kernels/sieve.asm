# Counts the primes below 100,000 with the sieve of Eratosthenes.
        .eqv    ROUNDS, 1
        .eqv    LIMIT, 100000
        .data
crossed: .space LIMIT
        .text
main:   li      s7, ROUNDS
        la      s0, crossed
        li      s1, LIMIT
        add     s2, s0, s1              # the end of the table
        li      s3, 1
round:  mv      t0, s0
clear:  sw      zero, 0(t0)
        addi    t0, t0, 4
        bne     t0, s2, clear
        li      a0, 0                   # primes so far
        li      t0, 2
try:    add     t1, s0, t0
        lbu     t2, 0(t1)
        bnez    t2, next
        addi    a0, a0, 1
        add     t1, t1, t0
        bgeu    t1, s2, next
cross:  sb      s3, 0(t1)
        add     t1, t1, t0
        bltu    t1, s2, cross
next:   addi    t0, t0, 1
        bne     t0, s1, try
        addi    s7, s7, -1
        bnez    s7, round
        li      a7, 1
        ecall
        li      a7, 10
        ecall
