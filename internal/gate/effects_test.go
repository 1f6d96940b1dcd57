package gate

import (
	"fmt"
	"strings"
	"testing"
)

func TestReadingCommandsDoNotWrite(t *testing.T) {
	g := fakeGate(t, "")
	for _, command := range []string{
		"", "ls -la", "cat a b | grep x | sort | uniq -c | head -5", "rg -n foo src 2>/dev/null", "cd src && pwd; echo $?",
		"git status --short && git diff --stat && git log -3 && git show HEAD:a", "git branch -vv", "git -C src stash list",
		"git config user.name", "git remote -v", "git push --dry-run", "git tag --contains HEAD", "git worktree list",
		"find . -name '*.go' -newer go.mod", "find . -type f -exec grep -l x {} +", "git ls-files | xargs wc -l",
		"sed -n '10,20p' a", "sed 's/west/east/' a", "sed -n '/^new/,/^}/p' a", "awk '$1 > 3 {print $2}' a", "jq .name package.json",
		"ls >/dev/null 2>&1", "echo x >&2", "x=$(cat a); [[ -n $x ]] && echo y", `for f in *.go; do head -1 "$f"; done`,
		"diff <(sort a) <(sort b)", "gitvow status", "gitvow snapshots list --json", "gh pr view 3", "go version", "/bin/ls", "env",
		"bash -lc 'ls -la'", "command -v go", "timeout 5 tail -f log", "tree -L 2", "curl -s localhost:3000", "nl -ba a | sed -n 1,9p",
		"node --version; python3 -V; cargo --version", "tar -tzf a.tgz | head", "unzip -l a.zip", "go list -m all", "git fsck", "git lfs ls-files",
		"docker compose config", "docker volume ls", "kubectl config current-context", "systemctl status nginx", "journalctl -u app -n 50",
		"nm -D a.so | c++filt; ldd a; readelf -h a", "aws s3 ls; aws ec2 describe-instances", "terraform output -json", "brew list", "git bisect log",
		`sed -n "${from},${to}p" a`, `awk -F, '/"/ {n++} END {print n}' a`, "time ls", "sort -s -k2 a", "xxd -c 16 a", "wget -qO- localhost",
		`awk '{print ($1 > 3 ? "a" : "b")}' a`, "git branch -a --contains HEAD", "git tag -n5 --sort=-v:refname", "python3 -m json.tool < a",
	} {
		if got := g.Command(command, project); got.Effects.Writes || got.Verdict != Allow {
			t.Errorf("%q: %+v", command, got)
		}
	}
}

func TestEverythingElseWrites(t *testing.T) {
	g := fakeGate(t, "")
	for _, command := range []string{
		"./ls", "scripts/cat a", "frobnicate", "$TOOL", "ls > out", "ls 2> err", "ls &> out", "ls >& out", "> a", "exec 3> a", "sort -o a a", "uniq a b",
		"sed -i s/a/b/ f", "sed -ni p f", "sed -n 'w out' f", "sed 's/a/b/w out' f", `awk '{print > "out"}' f`, `awk 'BEGIN{system("x")}'`,
		"yq -i .a=1 f", "find . -fprint out", "find . -name x -delete", "find . -exec touch {} +", "rg --pre ./x y", "tree -o out", "tee a",
		"git diff --output=a", "git branch x", "git tag v1", "git stash", "git config a.b c", "git push origin topic", "git fetch", "git frob",
		"curl -O https://example.com/a", "wget https://example.com/a", "echo $(touch a)", "[[ -n $(touch a) ]]", "cat <<EOF\n$(touch a)\nEOF",
		"echo $((1 + $(touch a)))", "echo ${x:-$(touch a)}", "cat <(touch a)", "source script.sh", "bash script.sh", "eval \"$X\"", "ls (",
		"python3 -c 'print(1)'", "go test ./...", "gitvow undo", "mkdir a", "trap 'touch a' EXIT", "env -i touch a", "go env -w A=b",
		"dd if=a of=b", "PATH=x; if true; then trap 'touch a' EXIT; fi",
		"sort -s -o a a", "sort -f -o a a", "tree -f -o a", "iconv -c -o a b", "xxd -r -p a b", "yq -i -P a.yaml", "yq -s .name a.yaml",
		`awk '/"/ {print > "out"}' a`, "awk '{print $1,\n$2 > \"out\"}' a", "gawk --include=inplace 1 a", "awk --file=x.awk a", `gawk -e '{print > "b"}' a`,
		`sed "$SCRIPT" a`, "sed $FLAGS s/a/b/ a", `sed -n '\,a,w out' a`, "sed 's/a/b/ie' a", "sed 's/a/b/;tx;w out' a", "sed 's/a/b/i;w out' a", "sed -i s/a/b/",
		"/usr/bin/time -o t.txt ls", "strace -o trace ls", "script -c ls out.log", "uv run ls", "npx tree", "$PWD/bin/test", "~/bin/cat a",
		"gcc -DV -c a.c", "make -V x all", "curl --etag-save e localhost", "curl --config c", "wget -O- -a log localhost", "file -C -m magic",
		"a[$(touch a)]=1", "case x in $(touch a)) ;; esac", "git grep -Ovim x", "tar -xf t.tar", "tar -cf t.tar -T list", "unzip -o l.zip",
		"docker compose config -o out.yml", "go list -mod=mod all", "git fsck --lost-found", "python3 -m json.tool a b", "git bisect good",
	} {
		if got := g.Command(command, project).Effects; !got.Writes || len(got.Dirs) == 0 {
			t.Errorf("%q: %+v", command, got)
		}
	}
}

// summary writes the effects that bear on authorship, with paths from the project's root.
func summary(e Effects) string {
	var parts []string
	add := func(name string, values []string) {
		if len(values) > 0 {
			parts = append(parts, name+"="+strings.ReplaceAll(strings.Join(values, ","), project+"/", ""))
		}
	}
	flag := func(name string, set bool) {
		if set {
			parts = append(parts, name)
		}
	}
	add("authored", e.Authored)
	flag("anywhere", e.AuthorsAnywhere)
	add("sources", e.Sources)
	add("revisions", e.Revisions)
	flag("commits", e.Commits)
	flag("background", e.Background)
	for _, push := range e.Pushes {
		add("push", []string{push.Remote})
	}
	return strings.Join(parts, " ")
}

func TestAuthorship(t *testing.T) {
	g := fakeGate(t, "")
	for _, c := range []struct{ command, want string }{
		{"echo x > a", "authored=a"},
		{"cd src && cat > a <<'EOF'\nx\nEOF", "authored=src/a"},
		{"cat <<EOF | tee -a a b\nx\nEOF", "authored=a,b"},
		{"sed -i s/a/b/ src/*.go", "authored=src/*.go"},
		{"sed -i '' -e s/a/b/ a", "authored=a"},
		{"perl -pi -e s/a/b/ a", "authored=a"},
		{"find src -name '*.go' -exec sed -i s/a/b/ {} +", "authored=src/**/*.go"},
		{"grep -rl x src | xargs sed -i s/a/b/", "authored=src/**/*"},
		{"sed s/a/b/ a > /tmp/t && mv /tmp/t a", "authored=/tmp/t,a sources=a"},
		{"{ echo x; cat a; } > b", "authored=b sources=a"},
		{`x=$(cat a); echo "$x" > b`, "authored=b sources=a"},
		{`echo x > "$OUT"`, "anywhere"},
		{"python3 gen.py", "anywhere"},
		{"go generate ./...", "anywhere"},
		{"git pull && echo x >> a", "authored=a revisions=FETCH_HEAD commits"},
		{"sed -i s/a/b/ a && mv a b", "authored=a,b sources=a"},
		{"echo x >> a && mv a b", "authored=a,b sources=a"},
		{"cat a >> b", "sources=a"},
		{"cat a; echo x >> b", "authored=b"},
		{"sed -n 1,5p a > b", "sources=a"},
		{"sort < a > b", "sources=a"},
		{"cp a src && mv b c", "sources=a,b"},
		{"git mv a b", "sources=a"},
		{"rm -rf build; mkdir build; touch build/x", ""},
		{"git show topic:a > a", "revisions=topic"},
		{"git cherry-pick -n abc def", "revisions=abc,def"},
		{"git checkout topic -- a", "revisions=topic"},
		{"git restore -s HEAD~2 a", "revisions=HEAD~2"},
		{"git stash pop", "revisions=stash@{0}"},
		{"git merge --squash topic", "revisions=topic"},
		{"git apply fix.patch", "sources=fix.patch"},
		{"patch -p1 < fix.patch", "sources=fix.patch"},
		{"git diff main..topic | git apply", "revisions=topic"},
		{"git apply <<'EOF'\n--- a/a\n+++ b/a\nEOF", "authored=a anywhere"},
		{"cat > /tmp/p <<'EOF'\n+++ b/a\nEOF\ngit apply /tmp/p", "authored=/tmp/p,a anywhere"},
		{"gofmt -w . && npx prettier --write . && black . && uv run ruff format && cargo fmt && npx eslint --fix .", ""},
		{"npm run format; pnpm fmt; make fmt; npm run lint -- --fix; python -m black .; node_modules/.bin/prettier -w a", ""},
		{"find . -name '*.go' -exec gofmt -w {} +; git ls-files | xargs clang-format -i", ""},
		{"gofmt a > b", ""},
		{". ~/.cargo/env && cargo fmt", ""},
		{"gitvow undo; gitvow snapshots restore abc; gh pr checkout 3; tar xf a.tgz", ""},
		{"go test ./... && npm test", ""},
		{"go test ./... -update", "anywhere"},
		{"npx jest -u", "anywhere"},
		{"ssh host 'echo x > a; git commit -m x; git push origin topic'", ""},
		{"git add -A && git commit -m \"$(cat <<'EOF'\nx\nEOF\n)\" && git push fork topic", "commits push=fork"},
		{"git push -f", "push="},
		{"sleep 9 &", "background"},
		{"nohup gofmt -w .", "background"},
	} {
		if got := summary(g.Command(c.command, project).Effects); got != c.want {
			t.Errorf("%q: got %q, want %q", c.command, got, c.want)
		}
	}
}

func TestDirs(t *testing.T) {
	g := fakeGate(t, "", "app/[id]/page.tsx")
	for _, c := range []struct{ command, want string }{
		{"cd ../other && make gen", "/home/dev/other"},
		{"git -C ../other commit -m x", "/home/dev/other"},
		{"cd /etc; ls; echo x > /srv/a", "/srv/a"},
		{"cd 'app/[id]' && make gen", project + "/app/[id]"},
		{"rm src/*.o", project + "/src"},
		{`cd "$X" && make gen`, project},
		{"ssh host 'cd /srv && touch a'", project},
	} {
		if got := strings.Join(g.Command(c.command, project).Effects.Dirs, " "); got != c.want {
			t.Errorf("%q: got %q, want %q", c.command, got, c.want)
		}
	}
}

func TestChecksAreRecognised(t *testing.T) {
	g := fakeGate(t, `{"checks": ["./ci/all", {"pattern": "^verify-"}]}`)
	for want, commands := range map[int][]string{
		1: {"go test ./...", "go vet ./...", "CI=1 timeout 60 npm test", "npm run test:unit", "pnpm -r lint", "yarn build", "npx tsc --noEmit",
			"npx vitest run", "uv run pytest -q", "python3 -m pytest", ".venv/bin/mypy .", "poetry run ruff check", "bundle exec rspec",
			"cargo +nightly clippy", "cargo fmt --check", "./gradlew :app:test", "mvn -q clean verify", "make", "make -j4", "make -j 4", "make -C src test",
			"dotnet test", "bash -c 'go test'", "gofmt -l .", "vendor/bin/phpunit", "./ci/all --fast", "verify-all", "sh test.sh", "bun test",
			"go test -race -run X"},
		0: {"echo go test", "npm install", "npm run dev", "go run .", "make deploy", "make -C src deploy", "pytest --help", "tsc --watch", "gofmt -w .",
			"ssh ci go test", "pytest --version", "npm run lint -- --fix", "test -f a", "go test -n", "go test -c", "make -q test", "ctest -N"},
	} {
		for _, command := range commands {
			if got := g.Command(command, project).Effects.Checks; len(got) != want {
				t.Errorf("%q: %+v", command, got)
			}
		}
	}
}

func TestWhatAStatusProves(t *testing.T) {
	g := fakeGate(t, "")
	for _, c := range []struct{ command, want string }{
		{"go test", "pass fail"},
		{"cd src && go test 2>&1", "pass fail"},
		{"cd missing && go test", "pass"},
		{"go test && echo ok", "pass fail"},
		{"go vet && go test", "pass | pass"},
		{"go vet; go test", " | pass fail"},
		{"set -e; go vet; go test", "pass | pass"},
		{"set -e; go vet && echo ok; ls", ""},
		{"go test | tail", ""},
		{"set -o pipefail; go test | tail", "pass fail"},
		{"set -euo pipefail\ngo test | grep ok", "pass"},
		{"go test || true", "fail"},
		{"go test || exit 1", "pass fail"},
		{"go test || exit 1; ls", "pass"},
		{"true || go test", "fail"},
		{"[ -f x ] && exit 0; go test", ""},
		{"go test; echo $?", ""},
		{"go test &", ""},
		{"make -i test", "fail"},
		{"npm test --if-present", "fail"},
		{"flake8 --exit-zero", "fail"},
		{"mvn -DskipTests verify", "fail"},
		{"! go test", ""},
		{"echo $(go test)", ""},
		{"if go test; then ls; fi", ""},
		{"for p in a; do go test; done", ""},
		{"trap 'exit 0' EXIT; go test", ""},
		{"(go test)", "pass fail"},
		{"go test > /tmp/log", "pass fail"},
		{"echo x > a; go test", "pass fail before"},
		{"git add -A && go test && git commit -m x", "pass"},
		{"go test && gofmt -w .", "pass after"},
		{"git stash && go test && git stash pop", "pass before after"},
	} {
		var got []string
		for _, check := range g.Command(c.command, project).Effects.Checks {
			var words []string
			for i, set := range []bool{check.SuccessProves, check.FailureProves, check.WritesBefore, check.WritesAfter} {
				if set {
					words = append(words, []string{"pass", "fail", "before", "after"}[i])
				}
			}
			got = append(got, strings.Join(words, " "))
		}
		if len(got) == 0 || strings.Join(got, " | ") != c.want {
			t.Errorf("%q: got %s, want %q", c.command, fmt.Sprintf("%q", got), c.want)
		}
	}
}
