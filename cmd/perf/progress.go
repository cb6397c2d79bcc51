package main

import (
	"fmt"
	"os"

	"github.com/schollz/progressbar/v3"

	"perf/internal/sys/terminal"
)

const barWidth = 30

// progressBar returns what draws one, or nil if nobody is watching.
func progressBar() func(done, total int) {
	if !terminal.Is(os.Stderr) {
		return nil
	}
	var bar *progressbar.ProgressBar
	return func(done, total int) {
		if bar == nil || int64(done) < bar.State().CurrentNum { // a search starts again for each kind of input
			bar = progressbar.NewOptions(total,
				progressbar.OptionSetWriter(os.Stderr),
				progressbar.OptionSetWidth(barWidth),
				progressbar.OptionSetTheme(progressbar.ThemeASCII),
				progressbar.OptionSetPredictTime(false),
				progressbar.OptionSetElapsedTime(false),
				progressbar.OptionShowCount())
		}
		_ = bar.Set(done) // a bar that cannot be drawn is no reason to stop the work
	}
}

// clearProgress blanks the line of a bar, or of any other sign of progress.
func clearProgress() {
	if terminal.Is(os.Stderr) {
		fmt.Fprintf(os.Stderr, "\r%*s\r", 2*barWidth, "")
	}
}
