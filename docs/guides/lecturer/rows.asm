# Adds up a 128 by 128 matrix of words along its rows, which is the order of memory.
        .data
matrix: .space  65536

        .text
main:   la      $s0, matrix
        li      $s1, 0              # the sum
        li      $s2, 128
        li      $t0, 0              # i
outer:  li      $t1, 0              # j
inner:  sll     $t2, $t0, 9         # row i
        sll     $t3, $t1, 2         # column j
        addu    $t2, $t2, $t3
        addu    $t2, $t2, $s0
        lw      $t3, 0($t2)
        addiu   $t1, $t1, 1
        addu    $s1, $s1, $t3
        bne     $t1, $s2, inner
        addiu   $t0, $t0, 1
        bne     $t0, $s2, outer
        move    $a0, $s1
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall
