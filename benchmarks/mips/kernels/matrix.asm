# Squares the 48 x 48 matrix whose elements count up from 0, and prints the last element of the result.
        .eqv    ROUNDS, 1
        .eqv    ROW, 192                # bytes
        .eqv    SIZE, 9216
        .data
matrix: .space  SIZE
square: .space  SIZE
        .text
main:   la      $s0, matrix
        addiu   $s1, $s0, SIZE
        move    $t0, $s0
        li      $t1, 0
fill:   sw      $t1, 0($t0)
        addiu   $t1, $t1, 1
        addiu   $t0, $t0, 4
        bne     $t0, $s1, fill
        addiu   $s2, $s0, ROW           # the end of the first row
        li      $s7, ROUNDS
round:  la      $s3, square
        move    $s4, $s0
row:    move    $s5, $s0
        addiu   $s6, $s4, ROW
column: move    $t0, $s4
        move    $t1, $s5
        li      $a0, 0
term:   lw      $t2, 0($t0)
        lw      $t3, 0($t1)
        mul     $t2, $t2, $t3
        addu    $a0, $a0, $t2
        addiu   $t0, $t0, 4
        addiu   $t1, $t1, ROW
        bne     $t0, $s6, term
        sw      $a0, 0($s3)
        addiu   $s3, $s3, 4
        addiu   $s5, $s5, 4
        bne     $s5, $s2, column
        move    $s4, $s6
        bne     $s4, $s1, row
        addiu   $s7, $s7, -1
        bnez    $s7, round
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall
