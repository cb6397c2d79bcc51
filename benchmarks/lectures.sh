#!/bin/sh
# Draws the lecture figures, each with its numbers as CSV.
# Usage: benchmarks/lectures.sh FOLDER [svg|png|pdf]
set -eu
mkdir -p "${1:?name the folder for the figures}"
out=$(cd "$1" && pwd)
format=${2:-svg}
cd "$(dirname "$0")"
tools=$(mktemp -d)
trap 'rm -r "$tools"' EXIT
go build -o "$tools/perf" ../cmd/perf

figure() {
	name=$1 title=$2
	shift 2
	"$tools/perf" plot "$@" --title "$title" -o "$out/$name.$format" --csv "$out/$name.csv" </dev/null
	echo "$out/$name.$format"
}

remainder_in_c() {
	type=$1 title=$2
	set --
	for operator in '% 4' '& 3'; do
		for level in 0 1 2 s; do
			set -- "$@" --label "(col + 1) $operator   -O$level"
		done
	done
	figure "c-$type" "$title" "m68k/remainder/$type-mod.c" "m68k/remainder/$type-and.c" "$@" \
		--lab m68k/remainder -O0,1,2,s --instructions --x-label "68000 cycles per call"
}

remainder_in_c int "int: gcc never divides for % 4, but must allow for negatives"
remainder_in_c unsigned "unsigned: % 4 and & 3 are the same code"

figure m68k-divide "68000: the next column of four" m68k/remainder/divu.s m68k/remainder/and.s \
	--lab m68k/remainder --label divide --label mask --instructions --x-label "cycles per call"
figure mips-divide "MIPS: wrapping round 1,000 times" mips/wraparound/rem.asm mips/wraparound/andi.asm \
	--label divide --label mask --instructions --x-label "cycles of the five-stage pipeline"
figure x86-divide "x86: wrapping round 1,000 times" x86/wraparound/div.asm x86/wraparound/and.asm \
	--label divide --label mask --instructions --x-label "80486 cycles"

figure win "Three ways to write win()" m68k/win/divide.s m68k/win/mask.s m68k/win/fast.s \
	--label "divu #4" --label "and #3" --label "read the board once" --x-label "68000 cycles per call, the mean of 1,000 positions"

for routine in drawb clear; do
	case $routine in
	drawb) title="Three ways to write DRAWB" test=drawb-x ;;
	clear) title="Three ways to clear the screen" test=clear ;;
	esac
	figure "lc3-$routine" "$title" "lc3/$routine/multiply.asm" "lc3/$routine/pointer.asm" "lc3/$routine/unrolled.asm" \
		--lab lc3-tic --case "$test" --label "address multiplied out" --label "running pointer" --label unrolled --x-label "LC-3 cycles"
done
