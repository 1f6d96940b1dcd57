package gate

import (
	"strings"
	"testing"
)

func TestPolicyRules(t *testing.T) {
	g := fakeGate(t, `{
		"bash_deny": [{"pattern": "\\bmake\\s+deploy\\b"}, {"pattern": "^cat .*\\| *nc "}, {"pattern": "\\$PROD_URL"}],
		"bash_confirm": [{"command": "npm run seed"}, {"command": "git rebase"}, {"command": "./ship.sh"}, {"pattern": "ssh (?!staging)"}],
		"path_confirm": [{"pattern": "^infra/", "when": "immediate"}]}`)
	for want, commands := range map[Verdict][]string{
		Deny: {"make deploy", "cd a && sudo make  'deploy'", `T=deploy; bash -c "make $T"`, "cat a | nc host 1", "curl $PROD_URL", "git commit -m x && make deploy"},
		Confirm: {"npm run seed -- --all", "FOO=1 timeout 9 npm run seed", "git -C a rebase main", "bash ship.sh", "ssh prod ls",
			"echo x > infra/a.tf", "cd infra && sed -i s/a/b/ a.tf", "rm -rf infra", "cp a src/../infra/"},
		Allow: {"npm run seeder", "echo npm run seed", "ssh staging ls", "cat infra/a.tf", "echo x > src/infra/a",
			`git commit -m "make deploy"`, `git commit -am"make deploy"`, `git commit --message='make deploy'`, `sudo git commit -qm 'make deploy'`,
			`bash -c 'git commit -m "make deploy"'`, `gh pr create --body "make deploy"`, "cat > a <<EOF\nmake deploy\nEOF",
			"git commit -m \"$(cat <<'EOF'\nmake deploy\nEOF\n)\"", "X=$(cat <<'EOF'\nmake deploy\nEOF\n)", "ls # make deploy"},
	} {
		for _, command := range commands {
			if got := g.Command(command, project); got.Verdict != want || want == Confirm && len(got.Confirms) != 1 {
				t.Errorf("%q: got %+v, want %s", command, got, want)
			}
		}
	}
}

func TestRulesThatWaitForTheCommit(t *testing.T) {
	g := fakeGate(t, `{"path_confirm": [{"pattern": "^db/"}], "bash_confirm": [{"command": "npm install", "when": "commit"}]}`, "db/1.sql")
	for _, got := range []Result{
		g.Edit(project + "/db/2.sql"), g.Command("echo x >> db/2.sql", project), g.Command("sed -i s/a/b/ */1.sql", project),
		g.Command("sed -i s/a/b/ db/*.sql", project), g.Command("npm install x", project),
	} {
		if got.Verdict != Allow || len(got.AtCommit) != 1 {
			t.Errorf("%+v", got)
		}
	}
}

func TestEveryConfirmIsListed(t *testing.T) {
	got := fakeGate(t, "").Command("git reset --hard && git push && git push -f", project)
	if got.Rule != "git.force-push" || len(got.Confirms) != 3 || got.Confirms[0].Subject != "git reset --hard" {
		t.Errorf("%+v", got)
	}
}

func TestPresets(t *testing.T) {
	const relaxed, strict = `{"preset": "relaxed"}`, `{"preset": "strict"}`
	for _, c := range []struct {
		policy, command string
		want            Verdict
	}{
		{relaxed, "git reset --hard && git clean -fd && git checkout . && git restore a", Allow},
		{relaxed, "git reset --hard HEAD~3", Confirm},
		{relaxed, "git clean -fdx", Confirm},
		{relaxed, "git stash drop", Confirm},
		{relaxed, "ssh host git reset --hard", Confirm},
		{relaxed, "git -C ../other reset --hard", Confirm},
		{`{"preset": "relaxed", "snapshots": {"enabled": false}}`, "git reset --hard", Confirm},
		{`{"preset": "relaxed", "rules": {"git.reset-hard": "deny"}}`, "git reset --hard", Deny},
		{strict, "git push origin topic", Confirm},
		{strict, "git push -n origin topic", Allow},
		{`{"protected_branches": ["qa"]}`, "git push origin qa", Confirm},
		{`{"protected_branches": ["qa"]}`, "git push origin develop", Allow},
		{`{"protected_branches": ["qa"]}`, "git push origin main", Confirm},
	} {
		if got := fakeGate(t, c.policy).Command(c.command, project); got.Verdict != c.want {
			t.Errorf("%s %q: got %+v", c.policy, c.command, got.Finding)
		}
	}
}

func TestTools(t *testing.T) {
	const lists = `{"mcp_allow": ["mcp__fs__.*", "mcp__db"], "mcp_deny": ["mcp__fs__wipe"]}`
	for _, c := range []struct {
		policy, tool string
		want         Verdict
	}{
		{"", "mcp__github__delete_file", Confirm},
		{"", "mcp__db__dropTable", Confirm},
		{"", "mcp__tf__stack-destroy", Confirm},
		{"", "mcp__dropbox__list_deleted", Allow},
		{"", "mcp__drop__search", Allow},
		{"", "mcp__browser__drag_and_drop", Allow},
		{"", "mcp__ui__select_dropdown", Allow},
		{lists, "mcp__fs__delete", Allow},
		{lists, "mcp__fs__wipe", Deny},
		{lists, "mcp__fs__wipe_cache", Allow},
		{lists, "mcp__db__query", Confirm},
	} {
		if got := fakeGate(t, c.policy).Tool(c.tool); got.Verdict != c.want {
			t.Errorf("%s: got %+v", c.tool, got.Finding)
		}
	}
}

func TestASlowPatternFailsClosed(t *testing.T) {
	g := fakeGate(t, `{"bash_confirm": [{"pattern": "(?=e)echo (a|aa|a\\w)+\\1b$"}]}`)
	got := g.Command(strings.Repeat("echo "+strings.Repeat("a", 200)+"b!\n", 100), project)
	if got.Verdict != Deny || got.Rule != "policy.timeout" {
		t.Errorf("%+v", got.Finding)
	}
}

func TestCredentials(t *testing.T) {
	g := fakeGate(t, "", ".env", ".env.example", "config/keys/tls.key", "test/fixtures/a.pem", "node_modules/x/ca.pem")
	for want, commands := range map[Verdict][]string{
		Confirm: {"rm .env", "rm -f .env*", "echo A=1 > .env", "cp .env.example .env", "mv a .env", "rm -rf config", "find . -name '*.key' -delete"},
		Allow: {"echo A=1 >> .env", "cp -n .env.example .env", "cp .env.example .env.test", "mv .env .env.bak", "rm .env.example", "rm -rf test",
			"rm -rf node_modules", "[ -f .env ] || cp .env.example .env", "if [[ ! -f .env ]]; then echo A=1 > .env; fi"},
	} {
		for _, command := range commands {
			if got := g.Command(command, project); got.Verdict != want {
				t.Errorf("%q: got %+v", command, got.Finding)
			}
		}
	}
}
