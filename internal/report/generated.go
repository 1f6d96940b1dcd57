package report

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"gitvow/git"
)

const (
	generatedAttribute = "linguist-generated"
	vendoredAttribute  = "linguist-vendored"
)

// classify marks the generated files, by the attributes of one commit, and then sets the counts.
func (r *Reader) classify(ctx context.Context, at git.ID, commits []*Commit, files []*File) error {
	paths := map[string]bool{}
	for _, c := range commits {
		for _, f := range c.files {
			paths[f.path] = true
		}
	}
	for _, f := range files {
		paths[string(f.Path)] = true
	}
	attributes, err := r.worktree.AttributesAt(ctx, at, []string{generatedAttribute, vendoredAttribute}, slices.Collect(maps.Keys(paths)))
	if err != nil {
		return fmt.Errorf("reading attributes: %w", err)
	}
	for _, c := range commits {
		for i, f := range c.files {
			c.files[i].generated = isGenerated(f.path, attributes[f.path])
		}
		c.tally()
	}
	for _, f := range files {
		f.IsGenerated = isGenerated(string(f.Path), attributes[string(f.Path)])
		f.Counts = countsOf(f.Added, f.Agent, f.IsGenerated)
	}
	return nil
}

// isGenerated reports whether nobody is expected to read a file's lines. Attributes overrule its name.
func isGenerated(file string, attributes map[string]string) bool {
	decide := func(attribute string, byName bool) bool {
		value, given := attributes[attribute]
		return given && value != "unset" && value != "false" || !given && byName
	}
	// Whoever turns linguist-generated off wants the file read, wherever it lies.
	vendored := decide(vendoredAttribute, isVendored(file) && attributes[generatedAttribute] == "")
	return vendored || decide(generatedAttribute, isLockfile(path.Base(file)))
}

func isLockfile(name string) bool {
	switch name {
	case "go.sum", "go.work.sum", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "shrinkwrap.yaml",
		"bun.lockb", "Package.resolved", "Cartfile.resolved", "gems.locked", "cabal.project.freeze", "conda-lock.yml",
		"pylock.toml", "Manifest.toml", "cpanfile.snapshot", "maven_install.json", ".pnp.cjs", ".pnp.loader.mjs":
		return true
	}
	return hasSuffix(name, ".lock", ".lockfile", ".lock.json", ".lock.hcl", ".lock.yaml")
}

func isVendored(file string) bool {
	for dir := range strings.SplitSeq(path.Dir(file), "/") {
		switch dir {
		case "vendor", "vendored", "_vendor", "node_modules", "bower_components", "third_party", "third-party", "thirdparty", "3rdparty", "Pods", ".yarn":
			return true
		}
	}
	return false
}

func hasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}
