//go:build !unix && !windows

package cc

import "os/exec"

func runLimited(command *exec.Cmd) error { return command.Run() }
