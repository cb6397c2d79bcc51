; The macros that come with the Irvine32 library. Each expands to the same instructions as the original,
; since those are counted as the program's own.

IsDefined MACRO sought
    IFNDEF sought
        EXITM <0>
    ENDIF
    EXITM <-1>
ENDM

; Only a DOS program has anything to set up.
Startup MACRO
ENDM

mWriteString MACRO variable:REQ
    push edx
    mov  edx,OFFSET variable
    call WriteString
    pop  edx
ENDM

mWrite MACRO text:REQ
    LOCAL stored
    .data
    stored BYTE text,0
    .code
    mWriteString stored
ENDM

mWriteLn MACRO text:REQ
    mWrite <text>
    call Crlf
ENDM

mWriteSpace MACRO count:=<1>
    mWrite <count DUP(20h)>
ENDM

mReadString MACRO variable:REQ
    push ecx
    push edx
    mov  edx,OFFSET variable
    mov  ecx,SIZEOF variable
    call ReadString
    pop  edx
    pop  ecx
ENDM

mGotoxy MACRO column:REQ, row:REQ
    push edx
    mov  dh,row
    mov  dl,column
    call Gotoxy
    pop  edx
ENDM

mDumpMem MACRO address:REQ, count:REQ, itemSize:REQ
    push ebx
    push ecx
    push esi
    mov  esi,address
    mov  ecx,count
    mov  ebx,itemSize
    call DumpMem
    pop  esi
    pop  ecx
    pop  ebx
ENDM

mDump MACRO shown:REQ, withName
    call Crlf
    IFB <withName>
        mWriteSpace
    ELSE
        mWrite "Variable name: &shown"
    ENDIF
    mDumpMem OFFSET shown, LENGTHOF shown, TYPE shown
ENDM

mShowRegister MACRO caption, shown
    push eax
    mWrite "  &caption="
    mov  eax,shown
    call WriteHex
    pop  eax
ENDM

; One of mShow's formats. ECX holds the value without a sign, and EDX with one.
@mShowAs MACRO letter, bytes
    IFIDNI <letter>,<H>
        mov  eax,ecx
        mov  ebx,bytes
        call WriteHexB
        mWrite "h  "
    ELSEIFIDNI <letter>,<B>
        mov  eax,ecx
        mov  ebx,bytes
        call WriteBinB
        mWrite "b  "
    ELSEIFIDNI <letter>,<D>
        mov  eax,ecx
        call WriteDec
        mWrite "d  "
    ELSEIFIDNI <letter>,<I>
        mov  eax,edx
        call WriteInt
        mWrite "d  "
    ELSEIFIDNI <letter>,<N>
        call Crlf
    ENDIF
ENDM

mShow MACRO shown:REQ, letters:=<HIN>
    pushad
    IF TYPE shown NE 4
        movzx ecx,shown
        movsx edx,shown
    ELSEIF (OPATTR shown) AND 10h
        mov ecx,shown
        mov edx,shown
    ELSE
        mov ecx,shown
        mov edx,ecx
    ENDIF
    mWrite "  &shown = "
    FORC each,<letters>
        @mShowAs each, %TYPE shown
    ENDM
    popad
ENDM
