# Prints the sum of 10 * n for n from 1,000 down to 1.
# mul is one line, but its product takes 12 cycles.
        .text
main:   li      $t0, 1000
        li      $a0, 0
term:   mul     $t1, $t0, 10
        addiu   $t0, $t0, -1
        addu    $a0, $a0, $t1
        bnez    $t0, term
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall
