package submission

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"perf/internal/asm"
	"perf/internal/grade/intake"
	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/run"
)

var (
	sourceName = regexp.MustCompile(`(?i)\.(s|asm|c|x68|a|mips)(\.txt)?$`)
	otherName  = regexp.MustCompile(`(?i)\.(h|inc|lst|sym|md|html|map|log)$`)
)

// choose picks the files to assemble: by the names that the lab asks for, or else by what is in them.
func choose(l *lab.Lab, files *intake.Files) (chosen []string, doubt string, err error) {
	var others []string
	for _, names := range l.Submit {
		var set, rest []string
		for _, name := range names {
			if found := files.Named(name); len(found) > 0 {
				set, rest = append(set, found[0]), append(rest, found[1:]...)
			}
		}
		if len(set) == len(names) && chosen == nil {
			chosen, set = set, nil
		}
		others = slices.Concat(others, rest, set)
	}
	if others = slices.DeleteFunc(others, func(name string) bool { return slices.Contains(chosen, name) }); chosen == nil {
		if others, err = byContent(l, files); len(others) == 0 {
			return nil, "", err
		}
		chosen, others = others[:1], others[1:]
	}
	if len(others) > 0 {
		doubt = brief(fmt.Sprintf("%s was graded, rather than %s", strings.Join(chosen, " + "), result.Few(others)))
	}
	return chosen, doubt, nil
}

// byContent lists the files that could be the program, the likeliest first.
func byContent(l *lab.Lab, files *intake.Files) ([]string, error) {
	g, err := run.Guest(l.ISA)
	if err != nil {
		return nil, err
	}
	const definesCall = 1 << 30
	defines := regexp.MustCompile(`(?im)^[\w \t*]*\b` + regexp.QuoteMeta(cmp.Or(l.Call, "main")) + `\b`)
	likelihood := map[string]int{}
	for name, data := range files.Data {
		source, err := asm.Decode(name, data)
		if sourceName.MatchString(name) {
			likelihood[name] = 0 // even if it is no text: its owner should hear why
		}
		if err != nil || otherName.MatchString(name) {
			continue
		}
		if lines := g.Recognize(source); lines > 0 && defines.MatchString(source.Text) {
			likelihood[name] = definesCall + lines
		} else if lines > 0 {
			likelihood[name] = lines
		}
	}
	return slices.SortedFunc(maps.Keys(likelihood), func(x, y string) int {
		return cmp.Or(cmp.Compare(likelihood[y], likelihood[x]), cmp.Compare(x, y))
	}), nil
}

// patch puts corrected copies in place of the files of the same name, or else of the main one, and returns the diff.
func patch(files *intake.Files, chosen []string, patches map[string][]byte) (nowChosen []string, diff string) {
	const longestDiff = 64 << 10
	text := func(name string, data []byte) string {
		if source, err := asm.Decode(name, data); err == nil {
			return asm.Printable(source.Text)
		}
		return ""
	}
	for _, name := range slices.Sorted(maps.Keys(patches)) {
		if len(chosen) == 0 {
			chosen = []string{name}
		}
		candidates := slices.Concat(chosen, files.Names())
		target := candidates[max(0, slices.IndexFunc(candidates, func(own string) bool { return path.Base(own) == name }))]
		diff += udiff.Unified(target, target+" (patched)", text(target, files.Data[target]), text(name, patches[name]))
		files.Data[target] = patches[name]
	}
	return chosen, fmt.Sprintf("%.*s", longestDiff, diff)
}

var (
	qualities = strings.Fields("Amber Bold Brisk Calm Clever Copper Deft Eager Fleet Gentle Hardy Indigo Jolly Keen Lively Lucky " +
		"Merry Nimble Olive Plucky Quiet Rapid Russet Silver Spry Steady Swift Tidy Upbeat Vivid Witty Zesty")
	animals = strings.Fields("Alpaca Badger Bison Crane Dingo Egret Falcon Ferret Gecko Heron Ibex Jackal Kestrel Koala Lemur Lynx " +
		"Marten Newt Ocelot Osprey Otter Panda Puffin Quail Raven Stoat Tapir Toucan Vole Walrus Wren Zebra")
)

// pseudonym depends on the student's files, so that a classmate cannot work it out from their id.
func pseudonym(id, hash string) string {
	sum := sha256.Sum256([]byte(id + "\n" + hash))
	return fmt.Sprintf("%s %s %d", qualities[int(sum[0])%len(qualities)], animals[int(sum[1])%len(animals)], 100+(int(sum[2])<<8|int(sum[3]))%900)
}
