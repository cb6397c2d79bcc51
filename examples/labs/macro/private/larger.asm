.macro larger(%result, %a, %b)
        slt     $t9, %a, %b
        move    %result, %a
        movn    %result, %b, $t9
.end_macro
