# The 24th Fibonacci number, by recursion.
        .eqv    ROUNDS, 1
        .text
main:   li      s7, ROUNDS
        j       round

fib:    mv      a1, a0
        li      t0, 2
        blt     a0, t0, return
        addi    sp, sp, -12
        sw      ra, 8(sp)
        sw      s0, 4(sp)
        sw      s1, 0(sp)
        mv      s0, a0
        addi    a0, s0, -1
        jal     fib
        mv      s1, a1
        addi    a0, s0, -2
        jal     fib
        add     a1, a1, s1
        lw      ra, 8(sp)
        lw      s0, 4(sp)
        lw      s1, 0(sp)
        addi    sp, sp, 12
return: ret

round:  li      a0, 24
        jal     fib
        addi    s7, s7, -1
        bnez    s7, round
        mv      a0, a1
        li      a7, 1
        ecall
        li      a7, 10
        ecall
