# Prints the sum of 10 * n for n from 1,000 down to 1.
# 10 * n is 8 * n + 2 * n: more instructions, and no waiting.
        .text
main:   li      $t0, 1000
        li      $a0, 0
term:   sll     $t1, $t0, 3
        sll     $t2, $t0, 1
        addu    $t1, $t1, $t2
        addiu   $t0, $t0, -1
        addu    $a0, $a0, $t1
        bnez    $t0, term
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall
