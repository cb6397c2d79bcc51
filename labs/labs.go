// Package labs holds the built-in labs. Each folder is a lab in the format that instructors write.
package labs

import "embed"

// FS has a folder for each lab.
//
//go:embed */*
var FS embed.FS
