# A full solution that looks nothing like the handout: a wide board drawn piece by piece, the key shown once,
# no empty board, answers read as strings, a generator seeded from the clock, and a count of moves and games.
        .data
key:    .ascii  "Lines have these names:\n\n\t+ 0 + 1 +\n\t2   3   4\n\t+ 5 + 6 +\n"
        .asciiz "\t7   8   9\n\t+ a + b +\n\nYou are O. Close a box before I do!\n"
owner:  .space  4
answer: .space  8
sides:  .word   0x02d, 0x05a, 0x5a0, 0xb40
        .macro  say(%text)
        .data
string: .asciiz %text
        .text
        la      $a0, string
        li      $v0, 4
        syscall
        .end_macro
        .macro  service(%number, %argument)
        add     $a0, $zero, %argument
        li      $v0, %number
        syscall
        .end_macro
        .macro  across(%line)
        say("+")
        andi    $t0, $s0, %line
        beqz    $t0, gap
        say("---")
        j       end
gap:    say("   ")
end:
        .end_macro
        .macro  down(%line)
        andi    $t0, $s0, %line
        li      $t1, ' '
        beqz    $t0, gap
        li      $t1, '|'
gap:    service(11, $t1)
        .end_macro
        .macro  dots(%left, %right)
        say("\t")
        across(%left)
        across(%right)
        say("+\n")
        .end_macro
        .macro  cell(%line, %box)
        down(%line)
        say(" ")
        lb      $t1, owner+%box
        service(11, $t1)
        say(" ")
        .end_macro
        .macro  cells(%left, %middle, %right, %first, %second)
        say("\t")
        cell(%left, %first)
        cell(%middle, %second)
        down(%right)
        say("\n")
        .end_macro
        .macro  read
        la      $a0, answer
        li      $a1, 8
        li      $v0, 8
        syscall
        lb      $t0, answer
        .end_macro
        .text
        service(30, 0)
        move    $a1, $a0
        service(40, 1)
        la      $t0, key
        service(4, $t0)
game:   addi    $s6, $s6, 1
        say("\n=== Game ")
        service(1, $s6)
        say(" ===\n")
        li      $s0, 0                  # lines drawn
        li      $s5, 0                  # moves made
        li      $t0, 0x20202020
        usw     $t0, owner
        service(41, 1)
        srl     $s1, $a0, 31            # 1 on the computer's turn
turn:   addi    $s5, $s5, 1
        say("\nMove ")
        service(1, $s5)
        bnez    $s1, mine
        say(" is yours. Which line? ")
        read
        addi    $s2, $t0, -48
        blt     $t0, 'a', draw
        addi    $s2, $t0, -87
        j       draw
mine:   say(": let me think...")
        service(32, 2500)
pick:   li      $a1, 12
        service(42, 1)
        move    $s2, $a0
        srlv    $t0, $s0, $s2
        andi    $t0, $t0, 1
        bnez    $t0, pick
        say(" I pick [")
        addi    $t0, $s2, '0'
        blt     $s2, 10, name
        addi    $t0, $s2, 55            # a capital letter
name:   service(11, $t0)
        say("]")
draw:   li      $t0, 1
        sllv    $t0, $t0, $s2
        or      $s0, $s0, $t0
        li      $s3, 0
        li      $t2, 3
box:    sll     $t0, $t2, 2
        lw      $t0, sides($t0)
        and     $t1, $t0, $s0
        bne     $t0, $t1, open
        mul     $s3, $s1, 9
        addi    $s3, $s3, 'O'
        sb      $s3, owner($t2)
open:   addi    $t2, $t2, -1
        bgez    $t2, box
        say("\n\n")
        dots(0x001, 0x002)
        cells(0x004, 0x008, 0x010, 0, 1)
        dots(0x020, 0x040)
        cells(0x080, 0x100, 0x200, 2, 3)
        dots(0x400, 0x800)
        xori    $s1, $s1, 1
        beqz    $s3, turn
        beqz    $s1, lost
        say("\nCongratulations, you win!\n")
        j       more
lost:   say("\nSorry O, the computer wins this one.\n")
more:   say("Play again [Y/N]? ")
        read
        beq     $t0, 'Y', game
        say("Thanks for playing.\n")
