# Runs 60,000 steps of a tiny machine: a jump table picks each step, and two of them call through a register.
        .eqv    ROUNDS, 1
        .data
steps:  .word   grow, mix, first, second
calls:  .word   halve, flip
        .text
main:   li      $s7, ROUNDS
        la      $s1, steps
        la      $s2, calls
        j       round

halve:  srl     $t0, $a0, 1
        addu    $a0, $a0, $t0
        jr      $ra
flip:   nor     $a0, $a0, $s0
        jr      $ra

round:  li      $a0, 1
        li      $s0, 60000
fetch:  srl     $t0, $s0, 3
        xor     $t0, $t0, $s0
        andi    $t0, $t0, 3
        sll     $t0, $t0, 2
        addu    $t0, $t0, $s1
        lw      $t0, 0($t0)
        jr      $t0
grow:   addiu   $a0, $a0, 12345
        j       next
mix:    sll     $t0, $a0, 5
        xor     $a0, $a0, $t0
        j       next
first:  lw      $t9, 0($s2)
        jalr    $t9
        j       next
second: lw      $t9, 4($s2)
        jalr    $t9
next:   addiu   $s0, $s0, -1
        bnez    $s0, fetch
        addiu   $s7, $s7, -1
        bnez    $s7, round
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall
