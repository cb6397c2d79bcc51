package assembler

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

// source makes a file of lines that are written with | between them.
func newSource(lines string) *source.File {
	return source.New("a.asm", strings.ReplaceAll(lines, "|", "\n"))
}

func inBlock(lines string) string { return ".ORIG x3000|" + lines + "|.END" }

// The words are those that each tool makes; "" means that it refuses.
func TestWords(t *testing.T) {
	for _, c := range []struct{ lines, pennSim, lc3Tools string }{
		{"add r1 r2,,#-16|AND R7, R0, b111|NOT R1, R2", "12B0 5E27 92BF", "12B0 5E27 92BF"},
		{"L: BR L|JSR L|LEA R0, l|.FILL L|TRAP x25", "0FFF 4FFE E1FD 3000 F025", "0FFF 4FFE E1FD 3000 F025"},
		{"SUB R1, R2, R3|MUL R1, R2, #3|JMPT R1|RTT", "1293 D2A3 C041 C1C1", ""},
		{"NOP|PUTC|HALT", "F025", "0000 F021 F025"},
		{"BR #1|.FILL x-1", "", "0E01 FFFF"},
		{"1st .FILL 0x1F|.BLKW 0|.FILL 70000", "001F 1170", ""},
		{"A:HALT", "", "F025"},
		{"HALT: RET", "F025 C1C0", ""},
		{"R1: RET", "", ""},
		{"SUB RET", "", "C1C0"},
		{`.STRINGZ "\\\r\0"`, "005C 005C 005C 0072 0000 0000", "005C 000D 005C 0030 0000"},
		{`.STRINGZ "a;"`, "", "0061 003B 0000"},
		{`.STRINGZ "é\""`, "00E9 0022 0000", "FFC3 FFA9 0022 0000"},
		{"RET|.END|.ORIG x3002|RET", "", "C1C0 0000 C1C0"},
		{".BLKW 2 #0", "", ""},
		{".FILL 'a'", "", ""},
	} {
		for dialect, want := range map[*Dialect]string{PennSim: c.pennSim, LC3Tools: c.lc3Tools} {
			var log source.Log
			got := ""
			if unit := dialect.Assemble(newSource(inBlock(c.lines)), &log); unit != nil {
				got = strings.Trim(fmt.Sprintf("%04X", unit.image()[1:]), "[]")
			}
			if got != want {
				t.Errorf("%s in %s: got %q, want %q\n%s", c.lines, dialect.Tool, got, want, &log)
			}
		}
	}
}

func TestErrors(t *testing.T) {
	for lines, want := range map[string]string{
		"ADDD R1, R1, #1":       "2:1 ADDD is not an instruction / did you mean ADD?",
		"L LRD R1, R1, #1|BR L": "2:3 LRD is not an instruction / did you mean LDR?",
		"L BRpz L":              "2:3 BRpz is not an instruction / the conditions go in the order n, z, p: write BRzp",
		"L|BRzn L":              "3:1 BRzn is not an instruction / the conditions go in the order n, z, p: write BRnz",
		"MOV R1, R2":            "2:1 MOV is not an instruction / to copy a register, add zero to it: ADD R1, R0, #0",
		"N FILL #1":             "2:3 FILL is not an instruction / did you mean .FILL?",
		"COUNT #10":             "2:1 COUNT is not an instruction / to give it a value, write COUNT .FILL #10",
		`TEXT "hi"`:             "2:6 this string belongs to nothing / put .STRINGZ before it",
		"MY LOOP RET":           "2:4 LOOP is a second label on this line / a label is one word, and each needs a line of its own",
		".END|the end is near":  "3:5 end is not an instruction / PennSim reads on after .END: start this line with ; to make it a comment",
		`S .STRING "a"`:         "2:3 there is no directive .STRING / did you mean .STRINGZ?",
		"XA .FILL 1":            "2:1 XA cannot be a label: it reads as a hex number / choose another name",
		"SUB ADD R0, R0, R0":    "2:1 SUB cannot be a label: it is an instruction in PennSim / choose another name",
		"A:HALT":                "2:1 A:HALT is not a number, a register or a label / put a space after A:",
		".FILL x-1":             "2:7 x-1 is not a number, a register or a label / a hex number has no sign: write it in decimal, as in #-1",
		".FILL #x1F":            "2:7 #x1F is not a number, a register or a label / write x1F",
		".FILL 'a'":             "2:7 'a' is not a number, a register or a label / there are no character constants: write the character's code, such as x41 for 'A'",
		"RET // done":           "2:5 // is not a number, a register or a label / a comment starts with ;",
		"NOT R\x1b0,R0":         "2:6 the character U+001B may stand only in a comment or a string",
		".FILL #–1":             "2:8 – is an en dash, which a word processor puts in / retype it as -",
		".STRINGZ “a”":          `2:10 “ is a curly quote, which a word processor puts in / retype it as "`,
		`.STRINGZ "a;b"`:        "2:10 this string has no closing quotation mark before the ; / PennSim starts a comment at a ; even inside a string: print that character as x3B instead",
		".FILL x100000000":      "2:7 the number x100000000 is too large: a word has 16 bits",
		"ADD R1, R2":            "2:1 wrong operands for ADD / write ADD R1, R2, R3 or ADD R1, R2, #number",
		"ADD RO, R2, R2":        "2:5 wrong operands for ADD / write R0, with a zero",
		"RET R7":                "2:5 wrong operands for RET / write RET with no operand",
		".BLKW 10 #0":           "2:1 wrong operands for .BLKW / .BLKW takes only a count, and fills with zeros",
		"LD R0, #48":            "2:8 LD needs a label here, and #48 is a number / to load a constant, give it a label: VALUE .FILL #48",
		"JSR R3":                "2:5 JSR needs a label here, and R3 reads as a register / to call the address in a register, use JSRR",
		"BR HALT":               "2:4 BR needs a label here, and HALT is an instruction in PennSim",
		"NOT R8, R0":            "2:5 there is no register R8: they are R0 to R7",
		"ADD R0, R0, #48":       "2:13 #48 is out of range: ADD takes -16 to 15 / put the number in a .FILL, and LD it into a register first",
		"AND R0, R0, xFFFF":     "2:13 xFFFF is out of range: AND takes -16 to 15 / a hex number is never negative: write #-1",
		"Loop BR LOPO":          "2:9 there is no label LOPO / did you mean Loop?",
		"LD R0, N|.BLKW 256|N":  "2:8 N is too far away: the offset is 256, and LD reaches -256 to 255 / move the data nearer, or keep its address in a .FILL nearby",
		"a RET|A RET":           "3:1 the label A is defined twice / upper and lower case are the same in labels",
		"NOP|NOP": "3:1 the label NOP is defined twice / a word that is alone on its line and is no instruction becomes a label: " +
			"PennSim has no NOP; ADD R0, R0, #0 changes only the condition codes",
		"A_LABEL_OF_21_LETTERS": "2:1 the label A_LABEL_OF_21_LETTERS has 21 characters, and PennSim allows 20",
		"RET|.ORIG x4000":       "3:1 PennSim allows one .ORIG in a file, before everything else / put each block in a file of its own, and give all the files to perf",
		".BLKW 2000000000":      "2:1 this goes past xFFFF, the end of memory",

		// All of a file's errors come at once, in PennSim's order.
		"BR NOWHERE|L|L|JMP": "5:1 wrong operands for JMP / write JMP R1\n4:1 the label L is defined twice\n2:4 there is no label NOWHERE",
	} {
		var log source.Log
		if unit := PennSim.Assemble(newSource(inBlock(lines)), &log); unit != nil || asmtest.Brief(log.Errors) != want {
			t.Errorf("%s:\n got %s\nwant %s", lines, asmtest.Brief(log.Errors), want)
		}
	}
}

func TestErrorsOfLC3Tools(t *testing.T) {
	for lines, want := range map[string]string{
		"RET|.ORIG x3000|.END":              "1:0 this line has no address / move it between an .ORIG and its .END",
		".ORIG x3000|RET":                   "1:1 this block has no .END / end the file with .END",
		".ORIG x3000|.ORIG x4000|.END":      "2:1 the block that starts on line 1 has no .END / put .END before this .ORIG",
		".ORIG x3000|.FILL 70000|.END":      "2:7 70000 is out of range: .FILL takes -32768 to 65535",
		".ORIG x3000|SUB R0, R0, R1|.END":   "2:1 SUB is not an instruction / to subtract, negate with NOT and ADD #1, then ADD",
		".ORIG x3000|1st ADD R0 R0 R1|.END": "2:1 1st cannot be a label: it starts with a digit / choose another name",
	} {
		var log source.Log
		if unit := LC3Tools.Assemble(newSource(lines), &log); unit != nil || asmtest.Brief(log.Errors) != want {
			t.Errorf("%s:\n got %s\nwant %s", lines, asmtest.Brief(log.Errors), want)
		}
	}
}

func TestErrorNamesTheOtherDialect(t *testing.T) {
	var log source.Log
	PennSim.Assemble(newSource(inBlock("BR #1")), &log)
	want := `a.asm:2: error: BR needs a label here, and #1 is a number
    2 | BR #1
      |    ^
  hint: put a label on the line that you mean, and name it here
note: lc3tools accepts this file: if that is your course's tool, use --dialect lc3tools
`
	if log.String() != want {
		t.Errorf("got:\n%s", &log)
	}
}

func TestWarnings(t *testing.T) {
	for lines, want := range map[string]string{
		inBlock("HLAT"):                        "2:1 HLAT is not an instruction, so it becomes a label and does nothing / did you mean HALT?",
		inBlock("HALF|BR HALF|DONE|RETS:|RET"): "",
		inBlock("HALT: RET"):                   "2:1 HALT is an instruction, so PennSim assembles it here and defines no label / choose another name",
		inBlock(".END|RET|RET"):                "3:1 PennSim does not stop at .END: this line and those after it are assembled too",
		inBlock("TRAP 25"):                     "2:6 25 is decimal, so this is trap x19, which has no routine / write x25",
		inBlock(".FILL 70000"):                 "2:7 70000 does not fit in 16 bits, and becomes x1170",
		inBlock(".BLKW -1"):                    "2:7 a negative count reserves nothing, and gives every later label a wrong address",
		inBlock(`.STRINGZ "\r"`):               `2:10 \r stays two characters / PennSim knows only \n, \t, \0 and \"`,
		inBlock(`"lost"`):                      "2:1 PennSim ignores a string that is alone on its line / put .STRINGZ before it",
		inBlock("JMP\u00a0R1|JMP\xa0R1"):       "2:4 this is a no-break space, which PennSim would refuse / pasted text often has them: type the line again",
		".ORIG 3000":                           "1:7 3000 is decimal, so this loads at x0BB8 / write x3000",
		".ORIG xFDFF|.BLKW 2":                  "2:1 this reaches the device registers: nothing is loaded at xFE00 or above",
		"RET|RET":                              "1:1 there is no .ORIG, so PennSim takes this line's word, xC1C0, as the address to load the rest at / start the file with .ORIG x3000",
	} {
		var log source.Log
		if unit := PennSim.Assemble(newSource(lines), &log); unit == nil || asmtest.Brief(log.Warnings) != want {
			t.Errorf("%s:\n got %s%s\nwant %s", lines, asmtest.Brief(log.Errors), asmtest.Brief(log.Warnings), want)
		}
	}
}

func TestObjectFiles(t *testing.T) {
	var log source.Log
	files := Write(Link([]*Unit{PennSim.Assemble(newSource(inBlock("Loop BR loop|.FILL 7")), &log)}))
	want := symbolHeader + "//\tLOOP              3000\n//\t$               3000\n\n"
	if string(files[ObjectFile]) != "\x30\x00\x0f\xff\x00\x07" || string(files[SymbolFile]) != want {
		t.Fatalf("got %q", files)
	}
	folder := fstest.MapFS{
		"a.obj": {Data: files[ObjectFile]}, "A.SYM": {Data: files[SymbolFile]},
		"b.obj": {Data: []byte(lc3ToolsHeader + "\x00\x30\x01\x02\x00\x00\x00hi\xff\x0f\x00\x00\x00\x00\x00\x07\x00\x00\x00\x00\x00\x00")},
	}
	for name, labels := range map[string]int{"a.obj": 1, "b.obj": 0} {
		object, err := source.OpenObject(folder, name, name)
		if err != nil {
			t.Fatal(err)
		}
		program := Link([]*Unit{PennSim.Assemble(object, &log)})
		if section := program.Sections[0]; section.Address != 0x3000 || string(section.Bytes) != "\x0f\xff\x00\x07" || len(program.Symbols) != labels {
			t.Errorf("%s: %+v", name, program)
		}
	}
	for data, want := range map[string]string{
		"": "it is empty", "\x30\x00\x01": "it ends in half a word", lc3ToolsHeader + "\x00": "it is cut short",
		"\xff\xff\x00\x00\x00\x00": "its words go past xFFFF, the end of memory",
	} {
		var log source.Log
		PennSim.Assemble(&source.File{Name: "a.obj", Text: data, Object: true}, &log)
		if got := asmtest.Brief(log.Errors); got != "0:0 this is not an LC-3 object file: "+want {
			t.Errorf("%q: %s", data, got)
		}
	}
}

func TestRecognize(t *testing.T) {
	for lines, want := range map[string]int{
		".orig x3000|loop add r0, r0, #1|BRnz loop|HALT|N .FILL xA000|.END":  5,
		"jsr f|ret|add %d0,%d1|.fill 4,2,0|.end|out dx, al|trap #15|not eax": 0,
		"add $t0, $t1, $t2|mul $t0, $t0, 4|sub eax, 1|jmp done":              0,
	} {
		if got := Recognize(newSource(lines)); got != want {
			t.Errorf("%s: %d lines, want %d", lines, got, want)
		}
	}
}
