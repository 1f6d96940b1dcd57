package cli

import (
	"io"

	"github.com/alecthomas/kong"

	"gitvow/internal/agent"
	"gitvow/internal/completion"
)

// Completion prints a shell completion script.
type Completion struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"bash, zsh, fish or powershell."`
}

// Help is the long description.
func (*Completion) Help() string {
	return `The script completes commands, flags and their values. Load it from your shell's start-up file; in zsh, after compinit.

Examples:

    eval "$(gitvow completion bash)"
    source <(gitvow completion zsh)
    gitvow completion fish | source
    gitvow completion powershell | Out-String | Invoke-Expression`
}

// Run runs the command.
func (cmd *Completion) Run(parsed *kong.Context, console *Console) error {
	script, err := completion.Script(cmd.Shell, parsed.Model, map[string][]string{"agent": agent.Names()})
	if err == nil {
		_, err = io.WriteString(console.Out, script)
	}
	return err
}
