//go:build e2e && unix && !linux

package e2e

import (
	"errors"
	"os/exec"
)

func startWithoutNetwork(*exec.Cmd) error { return errors.New("they exist only on Linux") }

func raiseLoopback() error { return nil }
