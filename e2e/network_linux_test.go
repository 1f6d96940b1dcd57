//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// startWithoutNetwork starts the suite in a network namespace that has only a loopback device.
func startWithoutNetwork(suite *exec.Cmd) error {
	isolation := &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if os.Getuid() != 0 {
		isolation.Cloneflags |= syscall.CLONE_NEWUSER
		isolation.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
		isolation.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	}
	// Some systems grant the namespace and then forbid its set-up, so a run of no tests tries both.
	trial := exec.Command(suite.Path, "-test.run=^$")
	trial.SysProcAttr, suite.SysProcAttr = isolation, isolation
	if out, err := trial.CombinedOutput(); err != nil {
		return fmt.Errorf("%w %s", err, out)
	}
	return suite.Start()
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	device, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	device.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK)
	return os.NewSyscallError("bringing up lo", unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, device))
}
