//go:build e2e && unix

package e2e

import (
	"context"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	dummyKey = "dummy"
	patience = 3 * time.Minute // for one process; a turn takes seconds
)

// client is a real agent and the API that it speaks.
type client interface {
	api
	name() string
	toolNames() (write, edit, shell string)
	// prepare points the client at the model, and trusts the project and its hooks as a person would.
	prepare(*session)
	// arguments start one headless turn, which resumes the session if it has had one.
	arguments(s *session, prompt string) []string
	translate(*session, action) call
	// delegate returns the calls that run a subagent to its end, and that subagent's last reply.
	delegate() (parent []call, last reply)
}

// session is one client in a throw-away home and repository, with gitvow installed.
type session struct {
	*testing.T
	client client
	model  *model

	root, home, tmp, repo, remote, url string

	env          []string
	mcp          []string // the server's command line, if the scenario has one
	claudeMode   string   // dontAsk, unless changed: there a confirm blocks with a code, as in the other clients
	turns, calls int
}

func newSession(t *testing.T, c client) *session {
	// A short path, because clients put sockets in it.
	root, err := os.MkdirTemp("", "e2e")
	s := &session{T: t, client: c, model: &model{api: c, results: map[string]string{}}, claudeMode: "dontAsk"}
	s.check(err)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("kept", root)
		} else {
			os.RemoveAll(root)
		}
	})
	s.root, err = filepath.EvalSymlinks(root)
	s.check(err)
	s.home, s.tmp = filepath.Join(s.root, "home"), filepath.Join(s.root, "tmp")
	s.repo, s.remote = filepath.Join(s.root, "project"), filepath.Join(s.root, "remote.git")
	s.check(os.Mkdir(s.tmp, 0o700))
	server := httptest.NewServer(s.model)
	t.Cleanup(server.Close)
	s.url = server.URL
	s.env = []string{
		"HOME=" + s.home, "TMPDIR=" + s.tmp, "XDG_RUNTIME_DIR=" + s.tmp, "PATH=" + s.searchPath(os.Getenv(builtVar)),
		"SHELL=/bin/bash", "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
		"HTTP_PROXY=" + s.url, "HTTPS_PROXY=" + s.url, "NO_PROXY=127.0.0.1",
	}
	s.create(filepath.Join(s.home, ".gitconfig"),
		"[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n")
	s.create(filepath.Join(s.repo, "list.txt"), "one\ntwo\nthree\n")
	s.create(filepath.Join(s.repo, "test.sh"), "grep -q four list.txt\n")
	s.create(filepath.Join(s.repo, ".gitvow", "policy.json"), `{"checks":["sh test.sh"]}`)
	s.person("git init -q && gitvow install --agent " + c.name() + " && git add -A && git commit -q -m Start")
	s.person("git init -q --bare ../remote.git && git remote add origin ../remote.git && git push -q origin main")
	return s
}

// searchPath holds the given directories, node, git and the system's programs.
func (s *session) searchPath(dirs ...string) string {
	links := filepath.Join(s.root, "bin")
	if os.Mkdir(links, 0o755) == nil {
		for _, name := range []string{"node", "git"} {
			path, err := exec.LookPath(name)
			s.check(err)
			s.check(os.Symlink(path, filepath.Join(links, name)))
		}
	}
	return strings.Join(append(dirs, links, "/usr/bin", "/bin"), ":")
}

func (s *session) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *session) create(path, content string) {
	s.check(os.MkdirAll(filepath.Dir(path), 0o755))
	s.check(os.WriteFile(path, []byte(content), 0o644))
}

// command prepares a process in the repository. Whatever it starts ends with the scenario.
func (s *session) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.Context(), patience)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.repo, s.env, 30*time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	s.Cleanup(cancel)
	return cmd
}

// person runs a command that no hook hears of, and returns its output.
func (s *session) person(command string) string {
	s.Helper()
	var stderr strings.Builder
	cmd := s.command("/bin/sh", "-c", command)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		s.Fatalf("%s: %v\n%s%s", command, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// turn sends a prompt, to which the model answers with the steps. It returns what the model was told of each call.
func (s *session) turn(prompt string, steps ...step) (told []string) {
	s.Helper()
	if s.turns == 0 {
		s.client.prepare(s)
	}
	own, sub, ids := s.script(steps)
	own = append(own, reply{text: "Finished."})
	m := s.model
	m.mu.Lock()
	m.main, m.sub = own, sub
	m.mu.Unlock()

	out, err := s.command(installedFile(".bin", s.client.name()), s.client.arguments(s, prompt)...).CombinedOutput()
	s.turns++
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, id := range ids {
		told = append(told, m.results[id])
	}
	s.Cleanup(func() {
		if s.Failed() {
			s.Logf("to %q the client printed:\n%s\nand told the model: %q", prompt, out, told)
		}
	})
	if left := len(m.main) + len(m.sub); err != nil || left > 0 || m.problems != nil {
		s.Fatalf("the turn ended with error %v, %d replies left and problems %q", err, left, m.problems)
	}
	return told
}
