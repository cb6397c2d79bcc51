# Sums the greatest common divisors of 720,720 + n and n, for n up to 20,000, by Euclid's algorithm.
        .eqv    ROUNDS, 1
        .text
main:   li      $s7, ROUNDS
        li      $s1, 720720
round:  li      $a0, 0
        li      $s0, 20000
pair:   addu    $t0, $s1, $s0
        move    $t1, $s0
step:   rem     $t2, $t0, $t1
        move    $t0, $t1
        move    $t1, $t2
        bnez    $t1, step
        addu    $a0, $a0, $t0
        addiu   $s0, $s0, -1
        bnez    $s0, pair
        addiu   $s7, $s7, -1
        bnez    $s7, round
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall
