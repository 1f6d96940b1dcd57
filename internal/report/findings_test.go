package report

import (
	"testing"

	"gitvow/git"
)

func TestConfigKind(t *testing.T) {
	for want, paths := range map[FindingKind][]string{
		CIConfig:    {".github/workflows/ci.yml", ".gitlab-ci.yml", "Jenkinsfile", ".circleci/config.yml", ".ci/run", "azure-pipelines.yml"},
		LintConfig:  {".golangci.yml", "web/.eslintrc.json", "eslint.config.mjs", "ruff.toml", "tsconfig.build.json", ".pre-commit-config.yaml", ".flake8"},
		AgentConfig: {".claude/settings.json", "CLAUDE.md", "api/AGENTS.md", ".gitvow/policy.json", ".cursor/rules/a.mdc"},
		Attributes:  {".gitattributes"},
		"":          {"main.go", "docs/ci.md", "src/workflows/a.yml", "circleci.go", ""},
	} {
		for _, path := range paths {
			if got, _ := configKind(path); got != want {
				t.Errorf("%s: got %q, want %q", path, got, want)
			}
		}
	}
}

func TestTestMarks(t *testing.T) {
	for _, c := range []struct {
		line, opening string
		skips         bool
	}{
		{"func TestParse(t *testing.T) {", "func TestParse", false},
		{"    async def test_login(self):", "async def test_login", false},
		{"  it('adds up', () => {", "it('adds up'", false},
		{"  it.skip('adds up', () => {", "it('adds up'", true},
		{"  xit('adds up', () => {", "it('adds up'", true},
		{`  it "adds up" do`, `it "adds up"`, false},
		{"#[tokio::test]", "#[tokio::test", false},
		{"\tt.Skip(\"flaky\")", "", true},
		{"@pytest.mark.skip(reason='x')", "", true},
		{"@unittest.skip('x')", "", true},
		{"describe.only('a', () => {", "", true},
		{"  @Disabled", "", true},
		{"#[ignore]", "", true},
		{"// t.Skip() would hide this", "", false},
		{"let rest = items.iter().skip(1);", "", false},
		{"skipped := 0", "", false},
		{"pending = []", "", false},
		{"func helper(t *testing.T) {", "", false},
	} {
		if opening, skip := testMarks(git.DiffLine{Text: c.line}); opening != c.opening || (skip != "") != c.skips {
			t.Errorf("%s: got %q and %q", c.line, opening, skip)
		}
	}
}
