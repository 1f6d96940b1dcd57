//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// builtVar tells the copy of the suite that runs without a network where gitvow was built.
const builtVar = "GITVOW_E2E_BUILT"

func TestMain(m *testing.M) {
	var code int
	var err error
	switch {
	case len(os.Args) == 3 && os.Args[1] == mcpArgument:
		err = serveMCP(os.Stdin, os.Stdout, os.Args[2])
	case os.Getenv(builtVar) != "":
		if err = raiseLoopback(); err == nil {
			code = m.Run()
		}
	default:
		code, err = buildAndRun(m)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		code = 1
	}
	os.Exit(code)
}

func buildAndRun(m *testing.M) (int, error) {
	if err := checkClients(); err != nil {
		return 0, fmt.Errorf("%w\nrun `e2e/install.sh DIR`, and set GITVOW_CLIENTS to DIR's absolute path", err)
	}
	dir, err := os.MkdirTemp("", "gitvow-e2e")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	if out, err := exec.Command("go", "build", "-o", filepath.Join(dir, "gitvow"), "..").CombinedOutput(); err != nil {
		return 0, fmt.Errorf("building gitvow: %w\n%s", err, out)
	}
	if err := os.Setenv(builtVar, dir); err != nil {
		return 0, err
	}
	suite := exec.Command(os.Args[0], os.Args[1:]...)
	suite.Stdout, suite.Stderr = os.Stdout, os.Stderr
	if err := startWithoutNetwork(suite); err != nil {
		fmt.Fprintf(os.Stderr, "e2e: no network namespace (%v); only proxy settings keep the clients off the network\n", err)
		return m.Run(), nil
	}
	var exit *exec.ExitError
	if err = suite.Wait(); errors.As(err, &exit) && exit.Exited() {
		return exit.ExitCode(), nil
	}
	return 0, err
}

func installedFile(path ...string) string {
	return filepath.Join(os.Getenv("GITVOW_CLIENTS"), "node_modules", filepath.Join(path...))
}

// checkClients fails unless every client is installed in its pinned version.
func checkClients() error {
	if !filepath.IsAbs(os.Getenv("GITVOW_CLIENTS")) {
		return errors.New("GITVOW_CLIENTS is not an absolute path")
	}
	pins, err := readPackage("package.json")
	if err != nil {
		return err
	}
	for name, version := range pins.Dependencies {
		installed, err := readPackage(installedFile(name, "package.json"))
		if err != nil {
			return err
		}
		if installed.Version != version {
			return fmt.Errorf("%s is installed in version %s, not %s", name, installed.Version, version)
		}
	}
	return nil
}

type npmPackage struct {
	Version      string
	Dependencies map[string]string
}

func readPackage(path string) (p npmPackage, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &p)
	}
	return p, err
}
