# Runs 60,000 steps of a tiny machine: a jump table picks each step, and two of them call through a register.
        .eqv    ROUNDS, 1
        .data
steps:  .word   grow, mix, first, second
calls:  .word   halve, flip
        .text
main:   li      s7, ROUNDS
        la      s1, steps
        la      s2, calls
        j       round

halve:  srli    t0, a0, 1
        add     a0, a0, t0
        ret
flip:   or      a0, a0, s0
        not     a0, a0
        ret

round:  li      a0, 1
        li      s0, 60000
fetch:  srli    t0, s0, 3
        xor     t0, t0, s0
        andi    t0, t0, 3
        slli    t0, t0, 2
        add     t0, t0, s1
        lw      t0, 0(t0)
        jr      t0
grow:   li      t5, 12345
        add     a0, a0, t5
        j       next
mix:    slli    t0, a0, 5
        xor     a0, a0, t0
        j       next
first:  lw      t6, 0(s2)
        jalr    t6
        j       next
second: lw      t6, 4(s2)
        jalr    t6
next:   addi    s0, s0, -1
        bnez    s0, fetch
        addi    s7, s7, -1
        bnez    s7, round
        li      a7, 1
        ecall
        li      a7, 10
        ecall
