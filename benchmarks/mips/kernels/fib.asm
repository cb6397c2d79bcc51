# The 24th Fibonacci number, by recursion.
        .eqv    ROUNDS, 1
        .text
main:   li      $s7, ROUNDS
        j       round

fib:    move    $v0, $a0
        blt     $a0, 2, return
        addi    $sp, $sp, -12
        sw      $ra, 8($sp)
        sw      $s0, 4($sp)
        sw      $s1, 0($sp)
        move    $s0, $a0
        addi    $a0, $s0, -1
        jal     fib
        move    $s1, $v0
        addi    $a0, $s0, -2
        jal     fib
        add     $v0, $v0, $s1
        lw      $ra, 8($sp)
        lw      $s0, 4($sp)
        lw      $s1, 0($sp)
        addi    $sp, $sp, 12
return: jr      $ra

round:  li      $a0, 24
        jal     fib
        addiu   $s7, $s7, -1
        bnez    $s7, round
        move    $a0, $v0
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall
