#!/bin/sh
# What the release was asked, in the folder "files", with its own binary as perf. The folder "sum" is its "perf lab new sum --isa m68k".
set -ex
perf lab export sum --out handout/sum
perf lab export every --out handout/every
perf grade every download --out graded --course course.star --patch s3=fixed.s
perf grade every download late --out graded --only s5
perf grade every --out graded --marks marks.csv --gradebook export.csv
perf grade quarto quarto-download --out graded-quarto
perf grade quarto --out graded-quarto --marks quarto-marks.csv
mkdir -p saved
perf run sum/private/sum.s --lab sum --json saved/fast.json
perf run slower.s --lab sum --json saved/slower.json
perf run slower.s --lab handout/sum --json saved/handout.json
perf run download/s2.s --lab handout/every --json saved/every.json
perf run ok.s --cycles cycles.csv --json saved/table.json
perf run fault.s --json saved/fault.json || [ $? = 1 ]
perf compare sum/private/sum.s slower.s --lab sum --json saved/comparison.json
perf advise download/s2.s --lab every --json saved/advice.json
perf search download/s2.s --lab every --effort 0.01 --json saved/search.json

# Every rerun writes the pages afresh and never reads them, so they are not kept.
find graded graded-quarto -name "*.html" -delete
