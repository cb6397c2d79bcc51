        .include "larger.asm"
        .text
try_larger:
        larger($v0, $a0, $a1)
        jr      $ra
