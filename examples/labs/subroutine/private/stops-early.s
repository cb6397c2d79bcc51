reverse:
        move.l  4(%sp),%a0
        move.w  8(%sp),%d0
        lea     (%a0,%d0.w),%a1
        add.w   %d0,%a1                 | just past the last word
        subq.w  #1,%d0                  | the mistake: the middle pair of an even array stays
        bmi.s   done
        lsr.w   #1,%d0
        bra.s   test
swap:   move.w  (%a0),%d1
        move.w  -(%a1),(%a0)+
        move.w  %d1,(%a1)
test:   dbra    %d0,swap
done:   rts
