# A little of all that a checkpoint must hold: recursion, the heap, random numbers, floats, a file, input and code that changes.
        .data
name:   .asciiz "scratch.txt"
table:  .word   0:64
half:   .double 0.5
buffer: .space  16
        .text
main:   li      $v0, 5
        syscall
        move    $s0, $v0
        la      $a0, name
        li      $a1, 1
        li      $v0, 13
        syscall
        move    $s2, $v0
round:  li      $a0, 0
        li      $a1, 64
        li      $v0, 42
        syscall
        sll     $s1, $a0, 2
        li      $a0, 9
        jal     fib
        lw      $t0, table($s1)
        addu    $t0, $t0, $v0
        sw      $t0, table($s1)
        move    $a0, $t0
        li      $v0, 1
        syscall
        li      $a0, 1500
        li      $v0, 9
        syscall
        sw      $s0, ($v0)
        l.d     $f2, half
        add.d   $f12, $f12, $f2
        move    $a0, $s2
        la      $a1, table
        li      $a2, 8
        li      $v0, 15
        syscall
        li      $t1, 900
delay:  addiu   $t1, $t1, -1
        bgtz    $t1, delay
        lw      $t2, patched
        addiu   $t2, $t2, 1
        sw      $t2, patched
patched: addiu  $s3, $s3, 0
        addiu   $s0, $s0, -1
        bnez    $s0, round
        la      $a0, buffer
        li      $a1, 16
        li      $v0, 8
        syscall
        li      $v0, 10
        syscall

fib:    move    $v0, $a0
        blt     $a0, 2, done
        addiu   $sp, $sp, -12
        sw      $ra, 0($sp)
        sw      $a0, 4($sp)
        addiu   $a0, $a0, -1
        jal     fib
        sw      $v0, 8($sp)
        lw      $a0, 4($sp)
        addiu   $a0, $a0, -2
        jal     fib
        lw      $t0, 8($sp)
        addu    $v0, $v0, $t0
        lw      $ra, 0($sp)
        addiu   $sp, $sp, 12
done:   jr      $ra
