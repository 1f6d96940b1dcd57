package gate

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitvow/internal/gate/shell"
)

// The limits on looking at the disk for one call.
const (
	maxEntries = 2000    // in one directory
	maxLookups = 20000   // directory entries in all; past it, only names are judged
	maxPaths   = 200_000 // different paths; past it, the call is refused
)

func within(file, dir string) bool {
	return dir != "" && strings.HasPrefix(file, dir) && (len(file) == len(dir) || file[len(dir)] == '/' || dir == "/")
}

// parent is path.Dir for a clean path, in constant time per name.
func parent(file string) string {
	if i := strings.LastIndexByte(file, '/'); i > 0 {
		return file[:i]
	}
	return "/"
}

func isPattern(file string) bool { return strings.ContainsAny(file, "*?[") || !shell.Known(file) }

// fixedPart returns the directories of a pattern that come before its first wildcard.
// A name that exists as it is written, such as app/[id], is no wildcard.
func (j *judge) fixedPart(file string) string {
	for from := 0; ; {
		i := strings.IndexAny(file[from:], "*?["+shell.Unknown+shell.Name+shell.Download)
		if i < 0 {
			return file
		}
		name, _, _ := strings.Cut(file[from+i:], "/")
		end := from + i + len(name)
		if !j.exists(file[:end]) {
			return path.Dir(file[:from+i] + "x")
		}
		from = end
	}
}

// globMatches matches as a shell does: a wildcard does not match a name's leading dot.
func globMatches(pattern, file string) bool {
	if pattern == file || !strings.ContainsAny(pattern, "*?[") {
		return pattern == file
	}
	if strings.HasPrefix(path.Base(file), ".") && !strings.HasPrefix(path.Base(pattern), ".") {
		return false
	}
	return strings.Count(pattern, "*")+strings.Count(pattern, "{") < 16 && doublestar.MatchUnvalidated(pattern, file)
}

// resolve follows ".." and symbolic links as the system would. The last name is followed
// only when follow is set or a slash comes after it.
func (j *judge) resolve(file string, follow bool) string {
	if before, after, ok := strings.Cut(file+"/", "/../"); ok {
		if !follow && !strings.HasSuffix(file, "/") {
			after = strings.TrimSuffix(after, "/")
		}
		return j.resolve(path.Dir(j.resolve(before+"/", true))+"/"+after, follow)
	}
	follow = follow || strings.HasSuffix(file, "/") || strings.HasSuffix(file, "/.")
	file = path.Clean(file)
	fixed := j.fixedPart(file)
	if fixed == file && !follow {
		fixed = path.Dir(file)
	}
	resolved, ok := j.resolved[fixed]
	if !ok {
		if j.resolved == nil {
			j.resolved = map[string]string{}
		}
		if len(j.resolved) >= maxPaths {
			j.exhausted = errTooManyPaths
			return file
		}
		resolved = j.machine.realPath(fixed)
		j.resolved[fixed] = resolved
	}
	return path.Join(resolved, file[len(fixed):])
}

func (j *judge) inProject(file string) bool {
	p := j.places()
	// An agent started in the home directory, or above it, has no project there.
	return within(file, p.project) && !within(p.home, p.project) && path.Dir(p.project) != p.project &&
		(p.gitDir != "" || path.Dir(p.project) != "/")
}

// isTemp reports whether a path lies below a temp directory, and not in a project or home that does too.
func (j *judge) isTemp(file string) bool {
	p := j.places()
	return !j.inProject(file) && !within(file, p.gitDir) && slices.ContainsFunc(p.temp, func(temp string) bool {
		return within(file, temp) && file != temp && (!within(file, p.home) || !within(p.home, temp))
	})
}

// contentsOf returns the directory that a pattern such as dir/* empties.
func contentsOf(pattern string) (string, bool) {
	dir := pattern
	for shell.OneOf(path.Base(dir), "* ** .* .[!.]* .[^.]* .??*") {
		dir = parent(dir)
	}
	return dir, dir != pattern
}

// isSystemWide reports whether a path is the root or a top-level directory, or all that one holds.
func isSystemWide(file string) bool {
	dir, contents := contentsOf(file)
	return path.Dir(dir) == "/" && (!contents || dir != "/tmp")
}

// isBroad reports whether removing a path takes the project, its history or the home directory with it.
func (j *judge) isBroad(file string) bool {
	p := j.places()
	dir, _ := contentsOf(file)
	project := p.project
	if p.gitDir == "" && slices.Contains(p.temp, project) {
		project = ""
	}
	for _, kept := range []string{p.home, project, p.gitDir, path.Join(project, ".git")} {
		for ; path.IsAbs(kept) && kept != "/"; kept = path.Dir(kept) {
			if dir == kept || globMatches(file, kept) {
				return true
			}
		}
	}
	return isSystemWide(file)
}

// mayBeEmpty returns what is left of a path when a last part that is wholly unknown turns out empty.
func mayBeEmpty(file string) (string, bool) {
	shortened := file
	for strings.Contains(shortened, shell.Unknown) && strings.Trim(path.Base(shortened), shell.Unknown+"*") == "" {
		shortened = parent(shortened)
	}
	return shortened, shortened != file
}

// existing lists the files that a pattern matches now, as far as the limits allow, or else the pattern.
func (j *judge) existing(pattern string) []string {
	if !isPattern(pattern) || j.exists(pattern) {
		return []string{pattern}
	}
	var found []string
	fixed := j.fixedPart(pattern)
	depth := strings.Count(strings.TrimPrefix(pattern[len(fixed):], "/"), "/") + 1
	if strings.Contains(pattern, "**") {
		depth = searchDepth
	}
	j.search(fixed, depth, func(file string, _ bool) {
		if globMatches(pattern, file) {
			found = append(found, file)
		}
	})
	if len(found) == 0 {
		return []string{pattern}
	}
	return found
}

const searchDepth = 4

// rebuilt names the directories that tools fill, which hold nobody's own keys or work.
const rebuilt = "node_modules .venv venv site-packages __pycache__ .tox .nox .terraform .next .nuxt .cache .gradle .build target dist build _build _deps"

// search visits what lies below dir, nearest first.
func (j *judge) search(dir string, depth int, visit func(file string, isDir bool)) {
	for level := []string{dir}; depth > 0 && len(level) > 0; depth-- {
		var next []string
		for _, dir := range level {
			if j.lookups++; j.lookups > maxLookups {
				return
			}
			for _, entry := range j.machine.readDir(dir) {
				j.lookups++
				file := path.Join(dir, entry.Name())
				visit(file, entry.IsDir())
				if entry.IsDir() && entry.Name() != ".git" && !shell.OneOf(entry.Name(), rebuilt) {
					next = append(next, file)
				}
			}
		}
		level = next
	}
}

func isDevice(file string) bool {
	name, ok := strings.CutPrefix(file, "/dev/")
	return ok && !isSink(file) && !strings.HasPrefix(name, "shm/") && !shell.OneOf(name, "shm random urandom kmsg console")
}

// isSink reports whether writing to a path stores nothing.
func isSink(file string) bool {
	name, ok := strings.CutPrefix(file, "/dev/")
	group, _, _ := strings.Cut(name, "/")
	return ok && (shell.OneOf(group, "null zero full stdin stdout stderr fd pts tcp udp") || strings.HasPrefix(name, "tty")) ||
		strings.HasPrefix(file, "/proc/self/fd/")
}
