# transpose(A, B, rows, columns), in strips of 8 columns of A. A whole block of A is loaded before any of it is stored.
# At 64 by 64 only four rows fit in the cache, so each tile of 8 by 8 is done in quarters, with B as the scratch space.
        .macro  load4 (%from, %at, %a, %b, %c, %d)
        addiu   $v1, %from, %at
        lw      %a, 0($v1)
        lw      %b, 4($v1)
        lw      %c, 8($v1)
        lw      %d, 12($v1)
        .end_macro

        .macro  down (%instruction, %from, %at, %a, %b, %c, %d) # a column of four, in rows of 64
        addiu   $v1, %from, %at
        %instruction %a, 0($v1)
        %instruction %b, 256($v1)
        %instruction %c, 512($v1)
        %instruction %d, 768($v1)
        .end_macro

        .macro  store4 (%to, %at, %a, %b, %c, %d)
        addiu   $v1, %to, %at
        sw      %a, 0($v1)
        sw      %b, 4($v1)
        sw      %c, 8($v1)
        sw      %d, 12($v1)
        .end_macro

        .macro  put (%value)
        sw      %value, 0($v1)
        addu    $v1, $v1, $a2
        .end_macro

        .globl  transpose
transpose:
        sll     $a2, $a2, 2         # from here on, the bytes in a row of B
        sll     $a3, $a3, 2         # and of A
        bne     $a2, 256, strips
        beq     $a3, 256, tiles

strips: move    $v0, $a3            # the bytes of each row that are left
strip:  move    $t8, $a0
        move    $t9, $a1
        blt     $v0, 32, narrow
wide:   load4   ($t8, 0, $t0, $t1, $t2, $t3)
        load4   ($t8, 16, $t4, $t5, $t6, $t7)
        move    $v1, $t9
        put     ($t0)
        put     ($t1)
        put     ($t2)
        put     ($t3)
        put     ($t4)
        put     ($t5)
        put     ($t6)
        put     ($t7)
        addu    $t8, $t8, $a3
        addiu   $t9, $t9, 4
        subu    $t0, $t9, $a1
        bne     $t0, $a2, wide
        addiu   $a0, $a0, 32
        sll     $t0, $a2, 3
        addu    $a1, $a1, $t0
        addiu   $v0, $v0, -32
        bnez    $v0, strip
        jr      $ra

narrow: move    $v1, $t9
        move    $t1, $t8
        addu    $t2, $t8, $v0
cell:   lw      $t0, 0($t1)
        addiu   $t1, $t1, 4
        put     ($t0)
        bne     $t1, $t2, cell
        addu    $t8, $t8, $a3
        addiu   $t9, $t9, 4
        subu    $t0, $t9, $a1
        bne     $t0, $a2, narrow
        jr      $ra

tiles:  li      $v0, 0              # the tile's number
tile:   srl     $t0, $v0, 3
        andi    $t1, $v0, 7
        sll     $a2, $t0, 11
        sll     $t2, $t1, 5
        addu    $a2, $a2, $t2
        addu    $a2, $a2, $a0       # its corner in A
        sll     $a3, $t1, 11
        sll     $t2, $t0, 5
        addu    $a3, $a3, $t2
        addu    $a3, $a3, $a1       # and in B
        move    $t8, $a2
        move    $t9, $a3
top:    load4   ($t8, 0, $t0, $t1, $t2, $t3)
        load4   ($t8, 16, $t4, $t5, $t6, $t7)
        down    (sw, $t9, 0, $t0, $t1, $t2, $t3)
        down    (sw, $t9, 16, $t4, $t5, $t6, $t7)   # parked, to be moved below
        addiu   $t8, $t8, 256
        addiu   $t9, $t9, 4
        andi    $t0, $t9, 15
        bnez    $t0, top
        move    $t9, $a3
swap:   down    (lw, $t8, 0, $t0, $t1, $t2, $t3)
        load4   ($t9, 16, $t4, $t5, $t6, $t7)
        store4  ($t9, 16, $t0, $t1, $t2, $t3)
        store4  ($t9, 1024, $t4, $t5, $t6, $t7)
        down    (lw, $t8, 16, $t0, $t1, $t2, $t3)
        store4  ($t9, 1040, $t0, $t1, $t2, $t3)
        addiu   $t8, $t8, 4
        addiu   $t9, $t9, 256
        andi    $t0, $t8, 15
        bnez    $t0, swap
        addiu   $v0, $v0, 1
        bne     $v0, 64, tile
        jr      $ra
