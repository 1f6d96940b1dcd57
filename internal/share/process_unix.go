//go:build unix

package share

import (
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

// inspectProcess reports false for a process that has ended, even if its parent has yet to notice.
func inspectProcess(id int) (process, bool) {
	var facts, args []string // its state and its parent come first
	if number := strconv.Itoa(id); runtime.GOOS == "linux" {
		stat, _ := os.ReadFile("/proc/" + number + "/stat") // ID (NAME) STATE PARENT …
		facts = strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		line, _ := os.ReadFile("/proc/" + number + "/cmdline")
		args = strings.Split(string(line), "\x00")
	} else {
		out, _ := exec.Command("ps", "-ww", "-o", "stat=", "-o", "ppid=", "-o", "args=", "-p", number).Output()
		facts = strings.Fields(string(out))
		args = facts[min(2, len(facts)):]
	}
	if len(facts) < 2 || facts[0][0] == 'Z' {
		return process{}, false
	}
	parent, err := strconv.Atoi(facts[1])
	return process{id: id, parent: parent, args: args}, err == nil
}

// detach gives a command a session of its own, without a terminal. Files that we inherited would
// pass on to it, and git or an agent may be waiting for those to close.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	for fd := 3; fd < 256; fd++ {
		syscall.CloseOnExec(fd)
	}
	if dir, err := os.Open("/dev/fd"); err == nil {
		defer dir.Close()
		names, _ := dir.Readdirnames(0)
		for _, name := range names {
			if fd, _ := strconv.Atoi(name); fd > 2 {
				syscall.CloseOnExec(fd)
			}
		}
	}
}

// endOwnSession ends a detached process along with any ssh or helper that a stopped git left behind.
func endOwnSession() {
	if group, err := syscall.Getpgid(0); err == nil && group == os.Getpid() {
		_ = syscall.Kill(-group, syscall.SIGTERM)
	}
}
