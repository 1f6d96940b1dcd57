// Command gitvow guards, snapshots and records the work of coding agents.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"gitvow/git"
	"gitvow/internal/cli"
	"gitvow/internal/printable"
)

type grammar struct {
	Install   cli.Install   `cmd:"" help:"Add gitvow's hooks to an agent's settings."`
	Uninstall cli.Uninstall `cmd:"" help:"Remove gitvow's hooks."`
	Check     cli.Check     `cmd:"" help:"Explain what the gate says to a command, path or tool."`
	Redact    cli.Redact    `cmd:"" help:"Copy stdin to stdout without its secrets."`
}

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	parser := kong.Must(&grammar{}, kong.Name("gitvow"),
		kong.BindTo(context.Background(), (*context.Context)(nil)),
		kong.Bind(cli.NewConsole()),
		kong.BindSingletonProvider(func() (*git.Worktree, error) { return git.Find(".") }))
	command, err := parser.Parse(args)
	if err == nil {
		err = command.Run()
	}
	if err == nil {
		return 0
	}
	if !errors.Is(err, cli.ErrCheckFailed) {
		fmt.Fprintln(os.Stderr, "gitvow:", printable.Text(err.Error()))
	}
	return 1
}
