# Transposes a 32 by 32 matrix of words in tiles of 8 by 8, of which one from each matrix fits in a cache of 1 KiB.
        .data
A:      .space  4096
B:      .space  4096

        .text
main:   la      $a0, A
        la      $a1, B
        li      $s0, 0              # the tile's first row
band:   li      $s1, 0              # and its first column
tile:   move    $t0, $s0            # i
        addiu   $s2, $s0, 8
        addiu   $s3, $s1, 8
row:    move    $t1, $s1            # j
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
        bne     $t1, $s3, cell
        addiu   $t0, $t0, 1
        bne     $t0, $s2, row
        move    $s1, $s3
        bne     $s1, 32, tile
        move    $s0, $s2
        bne     $s0, 32, band
        li      $v0, 10
        syscall
