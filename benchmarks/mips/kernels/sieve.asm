# Counts the primes below 100,000 with the sieve of Eratosthenes.
        .eqv    ROUNDS, 1
        .eqv    LIMIT, 100000
        .data
crossed: .space LIMIT
        .text
main:   li      $s7, ROUNDS
        la      $s0, crossed
        li      $s1, LIMIT
        addu    $s2, $s0, $s1           # the end of the table
        li      $s3, 1
round:  move    $t0, $s0
clear:  sw      $zero, 0($t0)
        addiu   $t0, $t0, 4
        bne     $t0, $s2, clear
        li      $a0, 0                  # primes so far
        li      $t0, 2
try:    addu    $t1, $s0, $t0
        lbu     $t2, 0($t1)
        bnez    $t2, next
        addiu   $a0, $a0, 1
        addu    $t1, $t1, $t0
        bgeu    $t1, $s2, next
cross:  sb      $s3, 0($t1)
        addu    $t1, $t1, $t0
        bltu    $t1, $s2, cross
next:   addiu   $t0, $t0, 1
        bne     $t0, $s1, try
        addiu   $s7, $s7, -1
        bnez    $s7, round
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall
