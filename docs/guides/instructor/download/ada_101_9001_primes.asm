# Counts primes by trial division.
        .data
ask:    .asciiz "up to?  "
tell:   .asciiz "Primes: "
        .text
main:   la      $a0, ask
        li      $v0, 4
        syscall
        li      $v0, 5
        syscall
        move    $s0, $v0                # n
        li      $s1, 0                  # the primes so far
        li      $t0, 2                  # the candidate
number: bgt     $t0, $s0, done
        li      $t1, 2                  # the divisor
try:    mul     $t2, $t1, $t1
        bgt     $t2, $t0, prime         # past the square root
        div     $t0, $t1
        mfhi    $t2
        addiu   $t1, $t1, 1
        bnez    $t2, try
        j       next
prime:  addiu   $s1, $s1, 1
next:   addiu   $t0, $t0, 1
        j       number
done:   la      $a0, tell
        li      $v0, 4
        syscall
        move    $a0, $s1
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall
