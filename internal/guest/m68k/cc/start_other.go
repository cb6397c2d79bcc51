//go:build !unix

package cc

import "os/exec"

func start(command *exec.Cmd) error { return command.Start() }
