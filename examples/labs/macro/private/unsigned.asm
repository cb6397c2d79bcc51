.macro larger(%result, %a, %b)
        sltu    $t9, %a, %b             # the mistake
        move    %result, %a
        movn    %result, %b, $t9
.end_macro
