# Squares the 48 x 48 matrix whose elements count up from 0, and prints the last element of the result.
        .eqv    ROUNDS, 1
        .eqv    ROW, 192                # bytes
        .eqv    SIZE, 9216
        .data
matrix: .space  SIZE
square: .space  SIZE
        .text
main:   la      s0, matrix
        li      t5, SIZE
        add     s1, s0, t5
        mv      t0, s0
        li      t1, 0
fill:   sw      t1, 0(t0)
        addi    t1, t1, 1
        addi    t0, t0, 4
        bne     t0, s1, fill
        addi    s2, s0, ROW             # the end of the first row
        li      s7, ROUNDS
round:  la      s3, square
        mv      s4, s0
row:    mv      s5, s0
        addi    s6, s4, ROW
column: mv      t0, s4
        mv      t1, s5
        li      a0, 0
term:   lw      t2, 0(t0)
        lw      t3, 0(t1)
        mul     t2, t2, t3
        add     a0, a0, t2
        addi    t0, t0, 4
        addi    t1, t1, ROW
        bne     t0, s6, term
        sw      a0, 0(s3)
        addi    s3, s3, 4
        addi    s5, s5, 4
        bne     s5, s2, column
        mv      s4, s6
        bne     s4, s1, row
        addi    s7, s7, -1
        bnez    s7, round
        li      a7, 1
        ecall
        li      a7, 10
        ecall
