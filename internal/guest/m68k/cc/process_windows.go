package cc

import (
	"errors"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"perf/internal/sys/limits"
)

// runLimited runs the compiler in a job, which bounds its memory and ends with us: gcc is only a driver, and its child must stop too.
func runLimited(command *exec.Cmd) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(job) //nolint:errcheck // the handle is valid
	bounds := windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{ProcessMemoryLimit: limits.CompilerKiB << 10}
	bounds.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&bounds)), uint32(unsafe.Sizeof(bounds))); err != nil {
		return err
	}
	// It must join the job before it can have a child. In a group of its own it does not get our Ctrl-C, which would look like its own failure.
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP}
	command.Cancel = func() error { return errors.Join(windows.TerminateJobObject(job, 1), command.Process.Kill()) }
	if err := command.Start(); err != nil {
		return err
	}
	if err := resumeIn(job, command.Process.Pid); err != nil {
		_, _ = command.Process.Kill(), command.Wait() // it never ran
		return err
	}
	return command.Wait()
}

// resumeProcess stands in for ResumeThread, whose handle Go does not keep.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func resumeIn(job windows.Handle, pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process) //nolint:errcheck // likewise
	if err := windows.AssignProcessToJobObject(job, process); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}
