# The CRC-32 of the bytes 0 to 255, sixty-four times over, a bit at a time.
        .eqv    ROUNDS, 1
        .eqv    SIZE, 16384
        .data
bytes:  .space  SIZE
        .text
main:   la      s0, bytes
        li      t5, SIZE
        add     s1, s0, t5
        mv      t0, s0
        li      t1, 0
fill:   sb      t1, 0(t0)
        addi    t1, t1, 1
        addi    t0, t0, 1
        bne     t0, s1, fill
        li      s2, 0xedb88320
        li      s7, ROUNDS
round:  li      a0, -1
        mv      t0, s0
byte:   lbu     t1, 0(t0)
        xor     a0, a0, t1
        li      t2, 8
bit:    andi    t3, a0, 1
        srli    a0, a0, 1
        beqz    t3, even
        xor     a0, a0, s2
even:   addi    t2, t2, -1
        bnez    t2, bit
        addi    t0, t0, 1
        bne     t0, s1, byte
        addi    s7, s7, -1
        bnez    s7, round
        not     a0, a0
        li      a7, 1
        ecall
        li      a7, 10
        ecall
