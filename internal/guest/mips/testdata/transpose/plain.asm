# transpose(A, B, rows, columns), a row of A at a time.
        .globl  transpose
transpose:
        sll     $t8, $a2, 2         # the bytes in a row of B
row:    move    $t0, $a1
        move    $t1, $a3
cell:   lw      $t2, 0($a0)
        addiu   $a0, $a0, 4
        addiu   $t1, $t1, -1
        sw      $t2, 0($t0)
        addu    $t0, $t0, $t8
        bnez    $t1, cell
        addiu   $a1, $a1, 4
        addiu   $a2, $a2, -1
        bnez    $a2, row
        jr      $ra
