* Counts the primes below LIMIT with the sieve of Eratosthenes.

LIMIT   EQU     10000

        ORG     $1000
START   LEA     MAYBE,A0            EASy68K's memory starts as $FF: all may be prime
        CLR.L   D1
        FOR D2 = #2 TO #LIMIT-1 DO.S
            TST.B   (A0,D2)
            IF <NE> THEN.S
                ADD.L   #1,D1
                MOVE    D2,D3
                WHILE D3 <LT> #LIMIT DO.S
                    CLR.B   (A0,D3)
                    ADD     D2,D3
                ENDW
            ENDI
        ENDF
        LEA     TITLE,A1
        MOVE.B  #17,D0              print the title and D1
        TRAP    #15
        SIMHALT

TITLE   DC.B    'Primes: ',0
MAYBE   DS.B    LIMIT

        END     START
