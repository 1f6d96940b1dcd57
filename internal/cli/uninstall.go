package cli

import (
	"errors"
	"slices"

	"gitvow/git"
	"gitvow/internal/agent"
)

// Uninstall removes gitvow's hooks from agents' settings.
type Uninstall struct {
	SettingsFlags `embed:""`
}

// Help is the long description.
func (*Uninstall) Help() string {
	return `Removes gitvow's entries and gives the rest of each settings file back as it was. A file that holds nothing else is deleted. Without --agent it covers every agent. Snapshots and notes stay.

Examples:

    gitvow uninstall
    gitvow uninstall --user --agent cursor
    gitvow uninstall --dry-run      # show the change as a diff`
}

// Run runs the command.
func (cmd *Uninstall) Run(console *Console) error {
	site := agent.Here()
	names := cmd.agents(agent.WithScope(cmd.scope()))
	// One agent's bad file does not keep our hooks in the others'.
	var failures []error
	removed := 0
	for _, name := range names {
		change, err := agent.PlanUninstall(name, cmd.scope(), site)
		if errors.Is(err, git.ErrNoRepository) {
			return err
		}
		if err == nil && change.Hooks > 0 {
			removed += change.Hooks
			err = cmd.apply(console, site, change, removing)
			if err == nil && cmd.Local && !cmd.DryRun && change.After == nil {
				err = stopExcluding(site.Worktree, change.File.Path)
			}
		}
		failures = append(failures, err)
	}
	err := errors.Join(failures...)
	if removed == 0 && err == nil {
		console.printf("The %s settings have no gitvow hooks.\n", cmd.scope())
	}
	for _, setup := range agent.Inspect(site) {
		if setup.Scope != cmd.scope() && slices.Contains(names, setup.Agent) && (setup.State == agent.Present || setup.State == agent.Partial) {
			console.say("%s still has gitvow's hooks. To remove them: gitvow uninstall%s", shortPath(site, setup.Path), setup.Scope.Flag())
		}
	}
	return err
}
