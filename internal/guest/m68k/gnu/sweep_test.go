package gnu_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"perf/internal/guest/m68k/gnu"
	"perf/internal/source"
)

// mnemonics is written out from the manual, so that one missing from our table shows.
func mnemonics() (none, one, two []string) {
	none = strings.Fields("illegal nop reset rte rtr rts trapv")
	one = strings.Fields(`clr ext jmp jsr nbcd neg negx not pea stop swap tas trap tst unlk st sf bra bsr bhs blo jra jbra jbsr jhs shs
		asl asr lsl lsr rol ror roxl roxr`)
	two = strings.Fields(`abcd add adda addi addq addx and andi asl asr bchg bclr bset btst chk cmp cmpa cmpi cmpm divs divu eor eori exg
		lea link lsl lsr move movea movem movep moveq muls mulu or ori rol ror roxl roxr sbcd sub suba subi subq subx
		mov mova movm movp movq dbra dbt dbf dbhs dblo`)
	for condition := range strings.FieldsSeq("hi ls cc cs ne eq vc vs pl mi ge lt gt le") {
		one = append(one, "s"+condition, "b"+condition, "j"+condition, "jb"+condition)
		two = append(two, "db"+condition)
	}
	return none, one, two
}

var syntaxes = map[string]struct{ sizes, operands []string }{
	"Motorola": {
		[]string{"", ".b", ".w", ".l", ".s"},
		strings.Fields(`%d3 %a5 (%a2) (%a1)+ -(%sp) -6(%fp) 0(%a3) 5(%a4,%d6.w) (-2,%a0,%a3) 0x1234 0x123456 1b
			1b(%pc) 1b(%pc,%d7.l) #3 #100 %d1-%d4/%a2 %ccr %sr %usp`),
	},
	"MIT": {
		[]string{"", "b", "w", "l", "s"},
		strings.Fields(`%D6 %A1 %a7@ %a6@+ %a0@- %a2@(300) %a3@(-7,%a1:w) %a5@(%d2:l) 8:w 8:l 1b external
			%pc@(1b) %pc@(2,%d0:w) #-1 &8 %a0/%d7 %CCR %SR %USP`),
	},
}

// sweep lists every mnemonic in every size with every pair of operands.
func sweep(sizes, operands []string) map[string][]string {
	none, one, two := mnemonics()
	var pairs []string
	for _, first := range operands {
		for _, second := range operands {
			pairs = append(pairs, first+","+second)
		}
	}
	lines := map[string][]string{}
	add := func(names, arguments []string) {
		for _, name := range names {
			for _, size := range sizes {
				for _, argument := range arguments {
					lines[name] = append(lines[name], "1: nop; "+name+size+" "+argument)
				}
			}
		}
	}
	add(none, []string{"", operands[0]})
	add(one, operands)
	add(two, pairs)
	return lines
}

// unsound matches the lines where the real tools are no guide.
var unsound = regexp.MustCompile(strings.Join([]string{
	// They judge a branch to a fixed address by its offset in the object file, or leave its distance 0.
	`; b(ra|sr|h[is]|l[sote]|c[cs]|ne|eq|v[cs]|pl|mi|g[et])\.?[bwls]? (0x\w+|8:[wl]|external)$`,
	`; db.*,(0x\w+|8:[wl])$`,
	`; subq?\.?b [#&][38],%[aA]\d$`, // they make an illegal instruction of it
	`; move?m\.?[wl]? [#&].*,1b$`,   // of this too
	`; trap #(-1|100)$`,             // they make it trap #0
	`^movep.w (-?(32769|6553.)|32768|0x7fffffff|0x80000000|0xffff7fff)\(`, // they drop the high bits
}, "|"))

var errorLine = regexp.MustCompile(`(?m)^all\.s:(\d+): Error`)

// rejected asks the real assembler which lines are errors.
func rejected(t *testing.T, lines []string) map[int]bool {
	b := newBinutils(t)
	b.write("all.s", strings.Join(lines, "\n"))
	output, _ := b.run("as", "-m68000", "all.s")
	numbers := map[int]bool{}
	for _, match := range errorLine.FindAllStringSubmatch(output, -1) {
		n, _ := strconv.Atoi(match[1])
		numbers[n-1] = true
	}
	return numbers
}

// agree checks that we reject the lines that GNU as does, and give its bytes for the rest.
func agree(t *testing.T, lines []string) {
	t.Helper()
	lines = slices.DeleteFunc(lines, unsound.MatchString)
	var accepted []string
	wrong := map[string][]string{}
	errors, stubs := rejected(t, lines), source.NewLibrary("library.s", ".globl external; external:")
	for i, line := range lines {
		program := gnu.Assemble([]*source.File{source.New("a.s", line), stubs}, gnu.Options{}, &source.Log{})
		if (program == nil) != errors[i] {
			kind := fmt.Sprintf("GNU as rejects: %t: %s", errors[i], strings.Fields(strings.TrimPrefix(line, "1: nop; "))[0])
			wrong[kind] = append(wrong[kind], line)
		} else if program != nil {
			accepted = append(accepted, line)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(wrong)) {
		t.Errorf("%s: %d lines, such as %q", kind, len(wrong[kind]), wrong[kind][:min(3, len(wrong[kind]))])
	}
	t.Logf("%d lines, %d accepted", len(lines), len(accepted))
	sameAsBinutils(t, nil, strings.Join(accepted, "\n"))
}

func TestEveryMnemonicSizeAndMode(t *testing.T) {
	for name, syntax := range syntaxes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			byMnemonic := sweep(syntax.sizes, syntax.operands)
			var lines []string
			for _, mnemonic := range slices.Sorted(maps.Keys(byMnemonic)) {
				lines = append(lines, byMnemonic[mnemonic]...)
			}
			agree(t, lines)
		})
	}
}

func TestEdgesOfEveryRange(t *testing.T) {
	var lines []string
	for form := range strings.SplitSeq(`move.b #N,%d0; move.w #N,%d0; move.l #N,%d0; move.l #N,%a0; moveq #N,%d0; add.b #N,%d0; sub.w #N,%a0;
		add.l #N,(%a0); addq.l #N,%d0; lsl.w #N,%d0; btst #N,%d0; bset #N,(%a0); btst %d0,#N; link %a6,#N; stop #N; and #N,%ccr; or #N,%sr;
		move #N,%ccr; movem.l #N,-(%sp); tst N; tst N(%a0); tst N(%a0,%d0); lea N(%pc),%a0; lea N(%pc,%d0),%a0; movep.w N(%a0),%d0; mulu #N,%d0`, ";") {
		for n := range strings.FieldsSeq(`0 1 -1 8 9 127 128 -128 -129 255 256 -255 -256 32767 32768 -32768 -32769 65535 65536 -65535 -65536
			0x7fffffff 0x80000000 0xffff7fff 0xffff8000 0xffffff80 0xffffffff`) {
			lines = append(lines, strings.ReplaceAll(strings.TrimSpace(form), "N", n))
		}
	}
	agree(t, lines)
}
