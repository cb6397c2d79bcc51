# Steps 1,000 times round a ring of 16 places, and prints the sum of the places visited.
# For a power of two, the remainder is the low bits.
        .text
main:   li      $t0, 1000               # steps left
        li      $t1, 0                  # the place
        li      $a0, 0
step:   addiu   $t1, $t1, 1
        andi    $t1, $t1, 15
        addiu   $t0, $t0, -1
        addu    $a0, $a0, $t1
        bnez    $t0, step
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall
