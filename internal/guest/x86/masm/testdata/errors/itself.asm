INCLUDE itself.asm
END
