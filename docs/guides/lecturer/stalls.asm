# Prints the sum of 1,000 words.
# addu waits a cycle for the load just before it, and bne a cycle for the addiu.
        .data
words:  .word   7:1000
        .text
main:   la      $t0, words
        addiu   $t1, $t0, 4000
        li      $a0, 0
word:   lw      $t2, 0($t0)
        addu    $a0, $a0, $t2
        addiu   $t0, $t0, 4
        bne     $t0, $t1, word
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall
