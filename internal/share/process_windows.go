package share

import (
	"os/exec"
	"syscall"
)

// inspectProcess finds nothing: the shell of Git for Windows hides a hook's parents.
func inspectProcess(int) (process, bool) { return process{}, false }

// detach gives a command a hidden console of its own.
func detach(cmd *exec.Cmd) {
	const createNoWindow = 0x08000000
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | createNoWindow}
}

func endOwnSession() {}
