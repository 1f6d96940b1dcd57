package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var testHooks = []Hook{
	{Event: "SessionStart", Command: "gitvow hook SessionStart"},
	{Event: "PreToolUse", Matcher: "Bash|Edit", Command: "gitvow hook PreToolUse"},
	{Event: "Stop", Command: "gitvow hook Stop"},
}

// roundTrip checks every promise about content that has none of our entries.
func roundTrip(t *testing.T, original []byte, layout Layout) {
	t.Helper()
	added, err := Add(original, layout, testHooks)
	if err != nil {
		t.Fatalf("add to %q: %v", original, err)
	}
	entries, err := Find(added)
	if err != nil || len(entries) != len(testHooks) {
		t.Fatalf("%q became %q: found %v, %v", original, added, entries, err)
	}
	for _, entry := range entries {
		if !slices.Contains(testHooks, entry.Hook) {
			t.Fatalf("%q became %q: unexpected %v", original, added, entry)
		}
	}
	if json.Valid(original) && !json.Valid(added) {
		t.Fatalf("%q became %q, which is not standard JSON", original, added)
	}
	if again, err := Add(added, layout, testHooks); err != nil || !bytes.Equal(again, added) {
		t.Fatalf("adding again to %q gave %q, %v", added, again, err)
	}
	removed, err := Remove(added)
	if err != nil || !bytes.Equal(removed, original) || (removed == nil) != (original == nil) {
		t.Fatalf("layout %d\noriginal %q\nadded    %q\nremoved  %q, %v", layout, original, added, removed, err)
	}
}

var layouts = []string{
	"", "\n", "// nothing yet", byteOrderMark, "{}", "{}\n", "{ }", "{\n}\n", "{\r\n}", "{\r}", byteOrderMark + "{}\r\n",
	`{"hooks":{}}`, `{"hooks":{"Stop":[]}}`, `{"version":1}`, `{"version":1,"hooks":{}}`, `{"version" : 1}`,
	"{\n\t\"hooks\": {\n\t\t\"Stop\": [ ],\n\t\t\"Other\": []\n\t}\n}",
	"{\n  \"big\": 123456789012345678901234567890, \"f\": 1.0e+3, \"s\": \"\\u00e9<&>\" // note\n}\n",
	"/* head */ {\n  // only a comment  \n} // tail",
	"{\n  // dialect\n  \"a\": [1,],\n}\n",
	`{"hooks":{"Stop":[{"hooks":[]}]},"hooks":{"Stop":[{"hooks":[{"command":"echo gitvow hook"}]}]}}`,
}

func TestRoundTrip(t *testing.T) {
	for _, layout := range []Layout{Grouped, Flat} {
		roundTrip(t, nil, layout)
		for _, original := range layouts {
			roundTrip(t, append([]byte{}, original...), layout)
		}
	}
}

// generator writes settings with arbitrary space and comments between their tokens.
type generator struct {
	*rand.Rand
	gaps []string
}

func (g generator) gap() string { return g.gaps[g.IntN(len(g.gaps))] }

func (g generator) container(brackets string, items ...string) string {
	items = slices.DeleteFunc(items, func(string) bool { return g.IntN(2) == 0 })
	g.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	for i := range items {
		items[i] = g.gap() + items[i] + g.gap()
	}
	body := strings.Join(items, ",")
	if len(items) > 0 && len(g.gaps) > 8 && g.IntN(4) == 0 {
		body += ", /* trailing */"
	}
	return brackets[:1] + body + g.gap() + brackets[1:]
}

func (g generator) member(key, value string) string {
	return fmt.Sprintf("%q%s:%s%s", key, strings.TrimLeft(g.gap(), "\t"), g.gap(), value)
}

func (g generator) settings() string {
	var events []string
	for _, event := range []string{"SessionStart", "PreToolUse", "Stop", "Other"} {
		group := g.container("{}", g.member("matcher", `"Bash"`), g.member("hooks", g.container("[]", `{"command":"lint"}`)))
		events = append(events, g.member(event, g.container("[]", group)))
	}
	root := g.container("{}", g.member("hooks", g.container("{}", events...)), g.member("version", "1"), g.member("n", "1e400"))
	return []string{"", byteOrderMark}[g.IntN(2)] + g.gap() + root + g.gap()
}

func TestRoundTripOfRandomLayouts(t *testing.T) {
	styles := [][]string{
		{""}, {"", " "}, {"", "\n", "\n  ", " "}, {"", "\r\n", "\r\n\t", "\r\n\r\n"},
		{"", "", " ", "\t", "\n", " \r\n    ", "/* c */", " // c \n", "\n// c\r\n\t", "/* // \n */ "},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		roundTrip(t, []byte(generator{random, styles[i%len(styles)]}.settings()), Layout(random.IntN(2)))
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, original := range layouts {
		f.Add([]byte(original), false)
	}
	f.Add([]byte("{\"hooks\":{\"Stop\":[ // c\n{\"command\":\"gitvow hook Stop\"},1]}}"), true)
	f.Fuzz(func(t *testing.T, data []byte, flat bool) {
		layout := Grouped
		if flat {
			layout = Flat
		}
		removed, err := Remove(data)
		if _, findErr := Find(data); findErr != nil {
			return
		}
		if left, findErr := Find(removed); err != nil || findErr != nil || len(left) > 0 {
			t.Fatalf("removing from %q gave %q: %v, %v", data, removed, err, findErr)
		}
		if _, err := Add(removed, layout, testHooks); err == nil {
			roundTrip(t, removed, layout)
		} else if !strings.Contains(err.Error(), "is not a") {
			t.Fatalf("add to %q: %v", removed, err)
		}
	})
}

func TestAddFollowsTheFilesStyle(t *testing.T) {
	stop := testHooks[2:]
	for original, want := range map[string]string{
		`{"a":1}`:                         `{"a":1,"hooks":{"Stop":[{"hooks":[{"type":"command","command":"gitvow hook Stop"}]}]}}`,
		`{"hooks": {"Stop": [{"x": 1}]}}`: `{"hooks": {"Stop": [{"x": 1}, {"hooks": [{"type": "command", "command": "gitvow hook Stop"}]}]}}`,
		"{\r\n\t\"a\": 1 // one\r\n}\r\n": strings.ReplaceAll(`{
	"a": 1, // one
	"hooks": {
		"Stop": [
			{
				"hooks": [
					{
						"type": "command",
						"command": "gitvow hook Stop"
					}
				]
			}
		]
	}
}
`, "\n", "\r\n"),
	} {
		if got, err := Add([]byte(original), Grouped, stop); err != nil || string(got) != want {
			t.Errorf("%q became %q, %v; want %q", original, got, err, want)
		}
	}
}

func TestRemoveLeavesWhatIsNotOurs(t *testing.T) {
	const ours, theirs = `{"command":"gitvow hook Stop"}`, `{"command":"lint"}`
	group := func(hooks string) string { return `{"hooks":{"Stop":[{"matcher":"x","hooks":[` + hooks + `]}]}}` }
	for original, want := range map[string]string{
		group(ours + "," + theirs):                           group(theirs),
		group(theirs + "," + ours):                           group(theirs),
		group(ours + "," + theirs + "," + ours):              group(theirs),
		group("// why\n" + ours + "," + theirs):              group("// why\n" + theirs),
		group("/* why */" + ours):                            group("/* why */"),
		`{"hooks":{"Stop":[` + ours + `]},"a":1}`:            `{"a":1}`,
		`{"hooks":{"Stop":[` + ours + `],"Other":[]}}`:       `{"hooks":{"Other":[]}}`,
		`{"hooks":{"Stop":[` + ours + `]}} // mine`:          `{} // mine`,
		`{"version":2,"hooks":{"Stop":[` + ours + `]}}`:      `{"version":2}`,
		`{"statusLine":` + ours + `,"hooks":[` + ours + `]}`: `{"statusLine":` + ours + `,"hooks":[` + ours + `]}`,
	} {
		if got, err := Remove([]byte(original)); err != nil || string(got) != want {
			t.Errorf("%s became %s, %v; want %s", original, got, err, want)
		}
	}
}

func TestProgram(t *testing.T) {
	for command, want := range map[string]string{
		"gitvow hook Stop":                        "gitvow",
		"  /usr/local/bin/gitvow\thook":           "/usr/local/bin/gitvow",
		`'/Users/O'\''Neil/my bin/gitvow' hook x`: "/Users/O'Neil/my bin/gitvow",
		`/my\ bin/gitvow hook x`:                  "/my bin/gitvow",
		`"$HOME"/go/bin/gitvow hook x`:            "$HOME/go/bin/gitvow",
		`& "C:\Program Files\GitVow.EXE" hook x`:  `C:\Program Files\GitVow.EXE`,
		"gitvow hooks":                            "",
		"gitvow status":                           "",
		"gitvow":                                  "",
		"not-gitvow hook Stop":                    "",
		"echo gitvow hook":                        "",
		"lint&&/bin/gitvow hook Stop":             "",
		`"gitvow hook"`:                           "",
	} {
		if got := program(command); got != want {
			t.Errorf("program(%q) = %q, want %q", command, got, want)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for original, want := range map[string]string{
		"{\n  \"a\": 1\n  \"b\": 2\n}":  "line 3, column 3",
		"{\n  \"a\": 1,\n}":             "line 2: a comma",
		"{\n  \"key\": hunter2\n}":      "line 2, column 10: invalid value",
		"{\n  \"a\": {":                 "line 2",
		"\n[]":                          "line 2: the settings are not a JSON object",
		"{\n\"hooks\": []}":             `line 2: "hooks" is not an object`,
		"{\"hooks\": {\n\"Stop\": {}}}": `line 2: "Stop" is not a list`,
		"\xff\xfe{\x00}\x00":            "UTF-16",
		strings.Repeat("[", 1<<20):      "too many",
	} {
		got, err := Add([]byte(original), Grouped, testHooks)
		if got != nil || err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40q: got %q, %v; want an error with %q", original, got, err, want)
		}
	}
}
