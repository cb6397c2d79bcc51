| d0 = (d0 + 1) & 3
next:   addq.w  #1,%d0
        and.w   #3,%d0
        rts
