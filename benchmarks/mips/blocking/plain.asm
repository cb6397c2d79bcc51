# Transposes a 32 by 32 matrix of words a row at a time, so that each store is to another block.
        .data
A:      .space  4096
B:      .space  4096

        .text
main:   la      $a0, A
        la      $a1, B
        li      $t0, 0              # i
row:    li      $t1, 0              # j
cell:   sll     $t2, $t0, 5
        addu    $t2, $t2, $t1
        sll     $t2, $t2, 2
        addu    $t2, $t2, $a0
        lw      $t4, 0($t2)         # A[i][j]
        sll     $t3, $t1, 5
        addu    $t3, $t3, $t0
        sll     $t3, $t3, 2
        addu    $t3, $t3, $a1
        addiu   $t1, $t1, 1
        sw      $t4, 0($t3)         # B[j][i]
        bne     $t1, 32, cell
        addiu   $t0, $t0, 1
        bne     $t0, 32, row
        li      $v0, 10
        syscall
