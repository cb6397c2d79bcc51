package all

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"perf/internal/source"
	"perf/internal/sys/lazy"
)

// language is a kind of assembly that courses teach and no guest runs.
type language struct {
	name string

	// signs matches a statement, in lower case and without its label or comment, that no guest's program has.
	signs string

	// decisive says that one sign is enough, since its other lines look like a guest's.
	decisive bool
}

// languages is in order of precedence among the decisive. When one becomes a guest, its row goes.
var languages = []language{
	{"ARM assembly", `^(area\s+\S+\s*,|\.(syntax|thumb|arm|cpu)\b|(bx|blx)\s+(lr|r\d)|(svc|swi)\s+#?\d|(push|pop)\s*\{|(ldm|stm)\w*\s+(sp|r\d))` +
		`|^(ldu?r|stu?r|ldp|stp)\w*\s+[rwx]\d.*[\[=]|^(movs?|mvn|cmp|subs|adds|orr|eor|adrp?|cbn?z)(eq|ne|[gl][te])?\s+[rwx]\d\d?\s*,\s*(#|[rwx]\d)`, false},
	{"AVR assembly", `^(ldi|cpi|subi|sbci|lds)\s+r(1[6-9]|2\d|3[01])\s*,|^(rjmp|rcall|brne|breq|sbi|cbi|sbrc|sbrs|sbic|sbis|adiw)\b` +
		`|^\.(cseg|dseg|device)\b|^\.def\s+\w+\s*=\s*r\d|^out\s+\w+\s*,\s*r\d`, false},
	{"6502 assembly", `^(lda|ldx|ldy|sta|stx|sty|cpx|cpy)\s+[#$(\w]|^(inx|iny|dex|dey|tax|tay|txa|tya|pha|pla)$`, false},
	{"x86 assembly in AT&T syntax", `%(e[abcd]x|[er][sd]i|[er][sb]p|r[abcd]x|rip)\b`, false},
	{"LC-3b assembly", `^(\w+\s+)?(ldw|stw|lshf|rshf[la])\s+r[0-7]\s*,\s*r[0-7]\s*,|^(origin|data2)\s+4x[\da-f]{4}`, true},
	{"LC-4 assembly", `^(\w+\s+)?(hiconst|cmpiu)\s+r[0-7]\b|^\.falign$|^\w+\s+\.uconst\b`, true},
	{"16-bit x86 assembly for DOS", `^(int\s+(21h|0x21|10h|0x10|16h|0x16)$|\[?org\s+(0x0?100|0?100h|0x7c00)|\[?bits\s+16|\.model\s+(tiny|small|medium|compact|large)\b)`, true},
	{"x86-64 assembly", `^[a-z]+\s+(.*[\s,\[])?(r[abcd]x|r[sd]i|r[sb]p)\b|^\[?bits\s+64`, true},
	{"x86 assembly in NASM's syntax", `^\[?(section|segment)\s+\.(text|data|bss)|^global\s+\w+$|^%(include|define|macro)\b|^(\w+\s+)?res[bwdq]\s+\d`, true},
}

var compiledSigns = sync.OnceValue(func() (signs []*regexp.Regexp) {
	for _, l := range languages {
		signs = append(signs, regexp.MustCompile(l.signs))
	}
	return signs
})

var (
	labelOrComment = lazy.Regexp(`^\s*[\w.$]+:|(;|//|@ |# |^\s*[#*]|").*`)
	irvine         = lazy.Regexp(`(?im)^\s*include\s+\S*irvine32`)
)

// Foreign names the language of sources that did not assemble, if it is one that no guest runs. Otherwise it returns nil.
// guestLines is how many of their lines look like the likeliest guest's.
func Foreign(sources []*source.File, guestLines int) *source.Diagnostic {
	const linesRead = 2000 // of each file, which is plenty to tell by
	if slices.ContainsFunc(sources, func(src *source.File) bool { return src.Object || irvine().MatchString(src.Text) }) {
		return nil
	}
	counts, first := make([]int, len(languages)), make([]source.Pos, len(languages))
	statements := 0
	for _, src := range sources {
		for number, line := range src.Lines()[:min(len(src.Lines()), linesRead)] {
			statement := strings.TrimSpace(labelOrComment().ReplaceAllString(strings.ToLower(line), ""))
			if statement != "" {
				statements++
			}
			for i, signs := range compiledSigns() {
				if !signs.MatchString(statement) {
					continue
				}
				if counts[i] == 0 {
					first[i] = source.Pos{Source: src, Line: number + 1}
				}
				counts[i]++
			}
		}
	}
	best := slices.Index(counts, slices.Max(counts))
	// Many processors share a mnemonic or two, so a stray sign names none.
	if languages[best].decisive || 2*counts[best] <= guestLines || 10*counts[best] < statements {
		best = -1
		for i, l := range slices.Backward(languages) {
			if l.decisive && counts[i] > 0 {
				best = i
			}
		}
	}
	if best < 0 {
		return nil
	}
	var titles []string
	for _, g := range Guests {
		titles = append(titles, g.Info().Title)
	}
	return source.Errorf(first[best], "this is %s, which perf does not run; it runs %s",
		languages[best].name, strings.Join(titles, ", "))
}
