# Prints the sum of 1,000 words.
# The same instructions with two swapped: each now fills the other's wait.
        .data
words:  .word   7:1000
        .text
main:   la      $t0, words
        addiu   $t1, $t0, 4000
        li      $a0, 0
word:   lw      $t2, 0($t0)
        addiu   $t0, $t0, 4
        addu    $a0, $a0, $t2
        bne     $t0, $t1, word
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall
