// Package labs holds the built-in labs. Each folder is a lab in the format that instructors write.
package labs

import "embed"

// FS has a folder for each lab.
//
//go:embed */*
var FS embed.FS

// Fitting lists the labs that a program gets without naming one, if it defines the subroutine and has no entry point.
// Their scripts say the same, but every run asks, and loading them would take a quarter of a short one.
var Fitting = []struct{ Lab, ISA, Subroutine string }{
	{"quarto", "m68k", "win"},
}
