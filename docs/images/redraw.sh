#!/bin/sh
# Redraws every picture of the manual, by running the commands that its pages show.
# It needs a clone, Go, Chromium and a gcc for the 68000. architecture.svg is its own source, and is edited as text.
set -eu
cd "$(dirname "$0")/../.."
images=$PWD/docs/images
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

go build -o "$work/perf" ./cmd/perf
PERF=$work/perf benchmarks/lectures.sh --gallery
go test ./cmd/perf -count=1 -run 'TestScripts/guide_' -keep "$work"
go test ./internal/tool/debug/web -count=1 -run 'TestPage/(guide|pixel)' -pictures "$images"

for slide in remainder pipeline blocks; do
	cp "$work/script-guide_lecturer/$slide.svg" "$images/lecturer-$slide.svg"
done

# photograph PAGE PICTURE WIDTH,HEIGHT CSS saves the top of a page, with what the style sheet hides left out.
photograph() {
	echo "<style>$4</style>" >>"$1"
	sandbox=
	[ "$(id -u)" != 0 ] || sandbox=--no-sandbox # Chromium's does not start as root
	chromium --headless $sandbox --disable-gpu --disable-background-networking --disable-component-update --hide-scrollbars \
		--user-data-dir="$work/chromium" --window-size="$3" --screenshot="$images/$2" "file://$1" 2>/dev/null
}

# opened PAGE LINE prints a report in which that line has been clicked.
opened() { sed "s/<details id=\"f0l$2\"/& open/" "$1"; }

(cd benchmarks/m68k/win && "$work/perf" run divide.s --report="$work/divide.html" 2>/dev/null)
opened "$work/divide.html" 38 >"$work/page.html"
before_loops='#unit ~ :has(~ * + * + * > #loops)'
before_line_36='.source > div > :has(~ #f0l36):not(.top)'
photograph "$work/page.html" report.png 1100,943 "$before_loops, $before_line_36 { display: none }"

opened "$work/script-guide_student/win.report.html" 24 >"$work/page.html"
photograph "$work/page.html" student-report.png 1000,505 \
	'header, main > :has(~ * + * + .source), .source ~ *, .source > div > :has(~ #f0l21):not(.top) { display: none }'

photograph "$work/script-guide_instructor/graded/feedback/103.html" instructor-feedback.png 1000,790 ''
