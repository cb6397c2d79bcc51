| d0 = (d0 + 1) % 4
next:   addq.w  #1,%d0
        divu    #4,%d0
        swap    %d0
        rts
