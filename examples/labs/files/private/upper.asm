        .data
buffer: .space  1000
sorry:  .asciiz "Cannot open the file.\n"
        .text
        lw      $s0, 4($a1)             # the second argument
        lw      $a0, 0($a1)
        li      $a1, 0
        li      $v0, 13                 # open, to read
        syscall
        bltz    $v0, failed
        move    $a0, $v0
        la      $a1, buffer
        li      $a2, 1000
        li      $v0, 14                 # read
        syscall
        move    $s1, $v0
        li      $t0, 0
next:   bge     $t0, $s1, write
        lbu     $t1, buffer($t0)
        blt     $t1, 'a', keep
        bgt     $t1, 'z', keep
        addiu   $t1, $t1, -32
        sb      $t1, buffer($t0)
keep:   addiu   $t0, $t0, 1
        b       next
write:  move    $a0, $s0
        li      $a1, 1
        li      $v0, 13                 # open, to write
        syscall
        move    $a0, $v0
        la      $a1, buffer
        move    $a2, $s1
        li      $v0, 15                 # write
        syscall
        move    $a0, $s1
        li      $v0, 1
        syscall
        b       done
failed: la      $a0, sorry
        li      $v0, 4
        syscall
done:   li      $v0, 10
        syscall
