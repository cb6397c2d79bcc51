# Sorts 1,000 pseudo-random numbers by insertion, and prints the median.
        .eqv    ROUNDS, 1
        .data
array:  .space  4000
        .text
main:   li      $s7, ROUNDS
        la      $s0, array
        addiu   $s1, $s0, 4000
        li      $s2, 1103515245
round:  move    $t0, $s0
        li      $t1, 1
fill:   mul     $t1, $t1, $s2
        addiu   $t1, $t1, 12345
        srl     $t2, $t1, 16
        sw      $t2, 0($t0)
        addiu   $t0, $t0, 4
        bne     $t0, $s1, fill
        addiu   $t0, $s0, 4
insert: lw      $t1, 0($t0)
        move    $t2, $t0
shift:  lw      $t3, -4($t2)
        ble     $t3, $t1, place
        sw      $t3, 0($t2)
        addiu   $t2, $t2, -4
        bne     $t2, $s0, shift
place:  sw      $t1, 0($t2)
        addiu   $t0, $t0, 4
        bne     $t0, $s1, insert
        addiu   $s7, $s7, -1
        bnez    $s7, round
        lw      $a0, 2000($s0)
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall
