package main

import (
	"fmt"
	"os"
	"strings"

	"perf/internal/sys/terminal"
)

const barWidth = 30

// progressBar returns what draws one, or nil if nobody is watching.
func progressBar() func(done, total int) {
	if !terminal.Is(os.Stderr) {
		return nil
	}
	return func(done, total int) {
		filled := barWidth * done / total
		fmt.Fprintf(os.Stderr, "\r[%-*s] %d/%d", barWidth, strings.Repeat("=", filled), done, total)
	}
}

func clearProgress() {
	if terminal.Is(os.Stderr) {
		fmt.Fprintf(os.Stderr, "\r%*s\r", 2*barWidth, "")
	}
}
