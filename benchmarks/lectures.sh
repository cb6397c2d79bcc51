#!/bin/sh
# Draws the slides of four lectures, each with its numbers as CSV.
# Usage: benchmarks/lectures.sh FOLDER [svg|png|pdf] [FLAG...]    such as --dark
#        benchmarks/lectures.sh --gallery [FOLDER]                writes the manual's gallery.md and its pictures
# It builds perf, unless PERF names one.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
page=/dev/null format=svg flags=
if [ "${1:?name the folder for the figures}" = --gallery ]; then
	mkdir -p "${2:-$root/docs}/images"
	out=$(cd "${2:-$root/docs}/images" && pwd)
	page=$out/../gallery.md
else
	mkdir -p "$1"
	out=$(cd "$1" && pwd) format=${2:-svg}
	shift $(($# < 2 ? 1 : 2))
	flags=$*
fi
cd "$root/benchmarks"
tools=$(mktemp -d)
trap 'rm -r "$tools"' EXIT
[ -n "${PERF:-}" ] || go build -o "$tools/perf" ../cmd/perf
perf=${PERF:-$tools/perf}

say() { printf '%s\n\n' "$*" >>"$tools/page"; }

# quoted writes its arguments as they would be typed, on lines of about 120 columns.
quoted() {
	line=
	for word; do
		case $word in *[!-A-Za-z0-9_./,=]*) word="\"$word\"" ;; esac
		if [ ${#line} -gt 95 ] && [ "${word#-}" != "$word" ]; then
			printf '%s \\\n' "$line"
			line=" "
		fi
		line=${line:+$line }$word
	done
	printf '%s\n' "$line"
}

figure() {
	name=$1 title=$2
	shift 2
	set -- "$@" --slide --title "$title"
	csv=$out/$name.csv
	[ "$page" = /dev/null ] || csv=
	# shellcheck disable=SC2086 # the flags are several words
	"$perf" plot "$@" $flags -o "$out/$name.$format" --csv "$csv" </dev/null
	echo "$out/$name.$format"
	say "<img src=\"images/$name.svg\" width=\"560\" alt=\"$(echo "$title" | sed 's/&/\&amp;/g')\">"
	say "$(printf '```sh\n%s\n```' "$(quoted perf plot "$@" -o "$name.svg")")"
}

say "# Gallery"
say "These are the slides of four lectures, each with the command that draws it in the folder \`benchmarks\`. [Figures](reference/figures.md) explains the flags."
say "\`benchmarks/lectures.sh FOLDER [svg|png|pdf] [FLAG...]\` draws them all, with their numbers as CSV. \`benchmarks/lectures.sh --gallery\` writes this page and its pictures."

say "## Wrapping round"
figure m68k-divide "68000: the next column of four" m68k/remainder/divu.s m68k/remainder/and.s \
	--lab m68k/remainder --kind code --label "(col + 1) % 4" --label "(col + 1) & 3"
figure mips-divide "MIPS: round a ring of 16 places" mips/wraparound/rem.asm mips/wraparound/andi.asm \
	--kind code --lines 7-11 --per 1000 --unit step --label divide --label mask
figure riscv-divide "RISC-V: round a ring of 16 places" riscv/wraparound/rem.asm riscv/wraparound/andi.asm \
	--highlight quotient --instructions --per 1000 --unit step --label divide --label mask
figure x86-divide "80486: round a ring of 16 places" x86/wraparound/div.asm x86/wraparound/and.asm \
	--highlight divide --instructions --per 1000 --unit step --label divide --label mask

remainder_in_c() {
	figure "c-$1" "$2" "m68k/remainder/$1-mod.c" "m68k/remainder/$1-and.c" --lab m68k/remainder -O0,2 \
		--label "% 4 at -O0" --label "% 4 at -O2" --label "& 3 at -O0" --label "& 3 at -O2" --instructions --x-label "68000 cycles per call"
}

if "$perf" run m68k/remainder/int-and.c --lab m68k/remainder >/dev/null 2>&1; then
	say "gcc emits no divide for \`% 4\` at any level. For an \`int\` it adds a test for negative values; for an \`unsigned\` the two are the same code."
	remainder_in_c int "int: gcc's % 4 must allow for negatives"
	remainder_in_c unsigned "unsigned: % 4 and & 3 are the same code"
else
	echo "The figures of C are left out, since they need a gcc for the 68000." >&2
fi

win() {
	name=$1 title=$2
	shift 2
	figure "$name" "$title" m68k/win/divide.s m68k/win/mask.s m68k/win/fast.s --label divide --label mask --label "read the board once" "$@"
}

win win "Three ways to write win()" --highlight divide --x-label "68000 cycles per call, the mean of 1,000 positions"
win win-spread "How much the position matters" --kind spread --x-label "68000 cycles per call"
win win-size "Speed against size" --kind size --y-label "cycles per call"

say "## Drawing"
drawing() {
	name=$1 title=$2 routine=$3 test=$4
	shift 4
	figure "$name" "$title" "lc3/$routine/multiply.asm" "lc3/$routine/pointer.asm" "lc3/$routine/unrolled.asm" \
		--lab lc3-tic --case "$test" --label "address multiplied out" --label "running pointer" --label unrolled "$@"
}

drawing lc3-drawb "Three ways to write DRAWB" drawb drawb-x --per 400 --unit pixel --x-label "LC-3 cycles per pixel"
drawing lc3-clear "Three ways to clear the screen" clear clear --per 15872 --unit pixel --log --x-label "LC-3 cycles per pixel"
figure lc3-clear-code "Only the store draws" lc3/clear/pointer.asm lc3/clear/unrolled.asm \
	--kind code --highlight store --per 15872 --unit pixel --label "running pointer" --label unrolled

say "## The pipeline"
figure stalls "A load's result comes a cycle late" mips/schedule/stalls.asm --kind pipeline --label "As written"
figure scheduled "Other work fills the wait" mips/schedule/scheduled.asm --kind pipeline --label Reordered
figure forwarding "What forwarding saves" mips/schedule/stalls.asm --vary forwarding=off,on \
	--highlight "data stall" --per 1000 --unit round --label "without forwarding" --label "with forwarding"
figure branches "Sorted data is easy to predict" mips/branches/unsorted.asm mips/branches/sorted.asm \
	--predictor 2-bit-saturating --branch-stage mem --highlight "control stall" --label unsorted --label sorted --dark

say "## Caches"
figure blocks "Larger blocks help only by rows" mips/loop-order/rows.asm mips/loop-order/columns.asm \
	--dcache size=1K --vary dcache.block=4,8,16,32,64 --x-label "bytes in a block"
figure loop-order "The same instructions, in another order" mips/loop-order/columns.asm mips/loop-order/rows.asm \
	--dcache size=1K,block=32 --highlight "memory stall" --label "by columns" --label "by rows"
figure tiles "Tiles make a small cache do" mips/blocking/plain.asm mips/blocking/tiled.asm \
	--dcache block=32,ways=4 --vary dcache.size=512,1K,2K,4K,8K,32K --x-label "bytes in the cache"

sed '$d' "$tools/page" >"$page"
