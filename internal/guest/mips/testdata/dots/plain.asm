# A full solution in the handout's layout, with unseeded random numbers. The faulty solutions are edits of it.
        .data
hello:  .asciiz "\nDots and boxes: the first to close a box wins.\n"
empty:  .ascii  "\n\n   . . .          . 0 . 1 .\n"
        .ascii  "                  2   3   4\n"
        .ascii  "   . . .          . 5 . 6 .\n"
        .ascii  "                  7   8   9\n"
        .asciiz "   . . .          . a . b .\n"
board:  .space  144
taken:  .space  12
ask:    .asciiz "\nPlayer O, enter your move (0..b): "
refuse: .asciiz "\nThat line is not free."
tell:   .asciiz "\nPlayer X draws line "
userWon: .asciiz "\nPlayer O won!"
systemWon: .asciiz "\nPlayer X won!"
again:  .asciiz "\nNew game? (y/n) "
names:  .ascii  "0123456789ab"
places: .byte   6, 8, 33, 35, 37, 62, 64, 89, 91, 93, 118, 120
marks:  .ascii  "--|||--|||--"
boxes:  .byte   0, 2, 3, 5, 34, 1, 3, 4, 6, 36, 5, 7, 8, 10, 90, 6, 8, 9, 11, 92
        .macro  say(%text)
        la      $a0, %text
        li      $v0, 4
        syscall
        .end_macro
        .macro  random(%bound)
        li      $a0, 0
        li      $a1, %bound
        li      $v0, 42
        syscall
        .end_macro
        .text
game:   li      $t0, 0
copy:   lb      $t1, empty($t0)
        sb      $t1, board($t0)
        addi    $t0, $t0, 1
        bnez    $t1, copy
        li      $t0, 11
forget: sb      $zero, taken($t0)
        addi    $t0, $t0, -1
        bgez    $t0, forget
begin:  say(hello)
        say(board)
        random(2)
        li      $s1, 'O'
        beqz    $a0, turn               # who starts
        li      $s1, 'X'
turn:   beq     $s1, 'X', system
user:   say(ask)
        li      $v0, 12
        syscall
        li      $s2, 11
find:   lb      $t0, names($s2)
        beq     $t0, $v0, found
        addi    $s2, $s2, -1
        bgez    $s2, find
no:     say(refuse)
        j       user
found:  lb      $t0, taken($s2)
        bnez    $t0, no
        j       draw
system: random(12)
        move    $s2, $a0
        lb      $t0, taken($s2)
        bnez    $t0, system
        say(tell)
        lb      $a0, names($s2)
        li      $v0, 11
        syscall                         # the name
        li      $a0, 3000
        li      $v0, 32
        syscall                         # the pause
draw:   sb      $s1, taken($s2)
        lb      $t0, places($s2)
        lb      $t1, marks($s2)
        sb      $t1, board($t0)
        li      $s3, 0
        la      $t0, boxes
box:    addi    $t3, $t0, 4
side:   lb      $t1, ($t0)
        lb      $t1, taken($t1)
        beqz    $t1, open
        addi    $t0, $t0, 1
        bne     $t0, $t3, side
        lb      $t1, ($t3)
        sb      $s1, board($t1)
        li      $s3, 1
open:   addi    $t0, $t3, 1
        la      $t1, boxes+20
        bne     $t0, $t1, box
show:   say(board)
        bnez    $s3, over
        xori    $s1, $s1, 0x17          # the other player
        j       turn
over:   la      $a0, userWon
        beq     $s1, 'O', praise
        la      $a0, systemWon
praise: li      $v0, 4
        syscall                         # the winner
        say(again)
        li      $v0, 12
        syscall
        beq     $v0, 'y', game
quit:   li      $v0, 10
        syscall
