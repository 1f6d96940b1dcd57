package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"gitvow/git"
)

// page sends results through git's pager until done is called, if they are going to a terminal.
func (c *Console) page() (done func()) {
	if !isTerminal(c.Out) {
		return func() {}
	}
	w, err := git.Find(".")
	if err != nil {
		return func() {}
	}
	return c.pageWith(w.Pager(context.Background()))
}

func (c *Console) pageWith(command string) (done func()) {
	pager := pagerCommand(command)
	if pager == nil {
		return func() {}
	}
	// As git does: keep colours, and leave at once when everything fits. The user's own values come later and win.
	pager.Env = append([]string{"LESS=FRX", "LV=-c"}, os.Environ()...)
	pager.Stdout, pager.Stderr = c.Out, c.Err
	in, err := pager.StdinPipe()
	if err != nil || pager.Start() != nil {
		return func() {}
	}
	terminal := c.Out
	c.Out = pagerInput{in}
	return func() {
		c.Out = terminal
		_ = in.Close()
		signal.Ignore(os.Interrupt) // the pager has the terminal, and its own use for Ctrl-C
		defer signal.Reset(os.Interrupt)
		_ = pager.Wait()
	}
}

// pagerCommand returns nil when there is no such pager, so that the results are not lost.
func pagerCommand(command string) *exec.Cmd {
	words := strings.Fields(command)
	if len(words) == 0 {
		return nil
	}
	if strings.ContainsAny(command, "|&;<>()$`\\\"'*?[#~=%") {
		return exec.Command("sh", "-c", command)
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		return nil
	}
	return exec.Command(words[0], words[1:]...)
}

// pagerInput makes it no error that the reader leaves the pager early.
type pagerInput struct{ io.Writer }

func (p pagerInput) Write(data []byte) (int, error) {
	n, err := p.Writer.Write(data)
	if errors.Is(err, syscall.EPIPE) {
		return len(data), nil
	}
	return n, err
}
