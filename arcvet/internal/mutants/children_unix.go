//go:build unix

package main

import (
	"os/exec"
	"syscall"
)

// groupChildren has cmd start in a process group of its own, and returns a func that ends
// what is left of that. A mutant that hangs or crashes does not stop the servers it started.
func groupChildren(cmd *exec.Cmd) (end func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func() {
		if cmd.Process != nil {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails if none is left
		}
	}
}
