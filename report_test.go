package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["plant"] = plantNote }

// plantNote stores a file of $WORK as a note from another clone: plant REV FILE.
// In it, $NEW and $OLD stand for the blobs of a.txt in the commit and in its parent.
func plantNote(ts *testscript.TestScript, _ bool, args []string) {
	const script = `git update-ref refs/notes/planting refs/gitvow/notes 2>/dev/null
		git notes --ref planting add -f -F "$2" "$1" && git update-ref refs/gitvow/notes refs/notes/planting && git update-ref -d refs/notes/planting`
	note := ts.Getenv("WORK") + "/planted"
	ts.Check(os.WriteFile(note, []byte(os.Expand(ts.ReadFile(ts.Getenv("WORK")+"/"+args[1]), func(name string) string {
		revision := map[string]string{"NEW": args[0], "OLD": args[0] + "^"}[name]
		ts.Check(ts.Exec("git", "rev-parse", revision+":a.txt"))
		return strings.TrimSpace(ts.ReadFile("stdout"))
	})), 0o644))
	ts.Check(ts.Exec("sh", "-c", script, "sh", args[0], note))
}
