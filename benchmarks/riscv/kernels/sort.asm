# Sorts 1,000 pseudo-random numbers by insertion, and prints the median.
        .eqv    ROUNDS, 1
        .data
array:  .space  4000
        .text
main:   li      s7, ROUNDS
        la      s0, array
        li      t5, 4000
        add     s1, s0, t5
        li      s2, 1103515245
round:  mv      t0, s0
        li      t1, 1
fill:   mul     t1, t1, s2
        li      t5, 12345
        add     t1, t1, t5
        srli    t2, t1, 16
        sw      t2, 0(t0)
        addi    t0, t0, 4
        bne     t0, s1, fill
        addi    t0, s0, 4
insert: lw      t1, 0(t0)
        mv      t2, t0
shift:  lw      t3, -4(t2)
        ble     t3, t1, place
        sw      t3, 0(t2)
        addi    t2, t2, -4
        bne     t2, s0, shift
place:  sw      t1, 0(t2)
        addi    t0, t0, 4
        bne     t0, s1, insert
        addi    s7, s7, -1
        bnez    s7, round
        lw      a0, 2000(s0)
        li      a7, 1
        ecall
        li      a7, 10
        ecall
