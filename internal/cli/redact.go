package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"gitvow/git"
	"gitvow/internal/policy"
)

// Redact is the redact command.
type Redact struct{}

// Help returns the long help.
func (*Redact) Help() string {
	return `Replaces tokens, passwords, private keys, e-mail addresses, card numbers and
the policy's redact.patterns with [REDACTED], as gitvow does before it stores
any text. Every other byte is copied as it is.

Examples:

  gitvow redact < build.log > build.shared.log
  git diff | gitvow redact`
}

// Run runs the command.
func (*Redact) Run(console *Console) error {
	root := ""
	if worktree, err := git.Find("."); err == nil {
		root = worktree.Root
	} else if !errors.Is(err, git.ErrNoRepository) {
		return err
	}
	home, _ := os.UserHomeDir() // without a home there is no user's policy
	rules, err := policy.Load(home, root)
	if err != nil {
		return err
	}
	// A secret may span lines, so the input is read whole.
	input, err := io.ReadAll(console.In)
	if err != nil {
		return fmt.Errorf("read stdin: %w", err)
	}
	_, err = io.WriteString(console.Out, rules.Redact(string(input)))
	return err
}
