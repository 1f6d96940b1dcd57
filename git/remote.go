package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// ErrRejected means that a remote was reached, and would not move a ref.
var ErrRejected = errors.New("the remote refused the update")

// Endpoint is one URL of a remote. Calls to it use the remote's way of connecting and none of its
// refspecs or mirror settings, so they move only the refs that they name.
type Endpoint struct {
	repo   *Repository
	config []string
	env    []string
}

// EndpointRequest selects the endpoints of a remote.
type EndpointRequest struct {
	Remote string
	Push   bool // the URLs that a push goes to, rather than the one that a fetch comes from
	Prompt Prompt
}

// Prompt says how git and ssh may ask for a password.
type Prompt int

// The ways to ask.
const (
	PromptNever     Prompt = iota // ssh would still use a controlling terminal, so run without one
	PromptByProgram               // through an askpass program, as CI systems set up
	PromptAnywhere
)

const endpointName = "gitvow-endpoint"

// Endpoints returns at least one endpoint, or an error. It contacts nobody.
func (r *Repository) Endpoints(ctx context.Context, config Config, request EndpointRequest) ([]Endpoint, error) {
	args := []string{"remote", "get-url"}
	if request.Push {
		args = append(args, "--push", "--all")
	}
	out, err := r.output(ctx, call{args: append(args, "--", request.Remote)})
	if err != nil {
		return nil, err
	}
	const prefix = "remote." + endpointName + "."
	var endpoints []Endpoint
	for _, url := range fields(out, "\n") {
		e := Endpoint{repo: r, config: []string{prefix + "url=" + url, prefix + "pushurl=" + url}}
		if !strings.Contains(url, "=") { // it has been rewritten once, and the longest match wins
			e.config = append(e.config, "url."+url+".insteadOf="+url)
		}
		for _, key := range [...]string{"proxy", "proxyauthmethod", "receivepack", "uploadpack", "vcs"} {
			for _, value := range config.All("remote." + request.Remote + "." + key) {
				e.config = append(e.config, prefix+key+"="+value)
			}
		}
		switch request.Prompt {
		case PromptAnywhere:
			e.env = []string{"GIT_TERMINAL_PROMPT=" + cmp.Or(os.Getenv("GIT_TERMINAL_PROMPT"), "1")}
		case PromptNever:
			e.env = []string{"GIT_ASKPASS=", "SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never"}
			e.config = append(e.config, "credential.interactive=false")
		}
		endpoints = append(endpoints, e)
	}
	if len(endpoints) == 0 {
		return nil, fmt.Errorf("the remote %q has no URL", request.Remote)
	}
	return endpoints, nil
}

func (e Endpoint) output(ctx context.Context, c call) (string, error) {
	c.config, c.env, c.network = slices.Concat(e.config, c.config), e.env, true
	return e.repo.output(ctx, c)
}

// Tips asks for the branches and tags as they are now. An annotated tag is also listed peeled, as NAME^{}.
func (e Endpoint) Tips(ctx context.Context) ([]Ref, error) {
	out, err := e.output(ctx, call{args: []string{"ls-remote", "--heads", "--tags", endpointName}})
	var refs []Ref
	for _, line := range fields(out, "\n") {
		if id, name, _ := strings.Cut(line, "\t"); ID(id).Valid() {
			refs = append(refs, Ref{Name: name, ID: ID(id)})
		}
	}
	return refs, err
}

// Fetch brings in what refspecs name, and deletes the refs of a pattern that the remote no longer
// has. A refspec without a destination brings objects only. Tags and FETCH_HEAD stay as they are.
func (e Endpoint) Fetch(ctx context.Context, refspecs ...string) error {
	_, err := e.output(ctx, call{
		args: []string{"fetch", "--quiet", "--prune", "--no-prune-tags", "--no-tags", "--no-write-fetch-head",
			"--no-recurse-submodules", "--no-auto-maintenance", "--no-write-commit-graph", "--stdin", endpointName},
		config: []string{"fetch.pruneTags=false", "fetch.bundleURI="},
		stdin:  joined(refspecs, "\n"),
	})
	return err
}

// Push moves one ref of the remote forward to a commit. It never forces.
func (e Endpoint) Push(ctx context.Context, commit ID, ref string) error {
	out, err := e.output(ctx, call{
		args: []string{"push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no",
			endpointName, string(commit) + ":" + ref},
		config: []string{"push.pushOption=", "push.negotiate=false", "advice.pushUpdateRejected=false"},
	})
	for _, line := range fields(out, "\n") { // FLAG\tFROM:TO\tSUMMARY
		if parts := strings.SplitN(line, "\t", 3); err != nil && len(parts) == 3 && parts[0] == "!" {
			return fmt.Errorf("%w: %s: %w", ErrRejected, parts[2], err)
		}
	}
	return err
}

// Reachable returns those of the commits that are here and are known to lie at or below one of tips.
func (r *Repository) Reachable(ctx context.Context, commits, tips []ID) (map[ID]bool, error) {
	reachable := map[ID]bool{}
	if len(commits) == 0 || len(tips) == 0 {
		return reachable, nil
	}
	present, err := r.Commits(ctx, commits)
	if err != nil {
		return nil, err
	}
	revisions := slices.Clone(present)
	for _, id := range present {
		reachable[id] = true
	}
	for _, tip := range tips {
		revisions = append(revisions, "^"+tip)
	}
	out, err := r.output(ctx, call{
		args:  []string{"rev-list", "--ignore-missing", "--stdin"},
		env:   []string{"GIT_GRAFT_FILE=" + os.DevNull}, // a graft gives a commit parents that no remote knows of
		stdin: joined(revisions, "\n"),
	})
	if err != nil {
		return nil, err
	}
	for _, id := range fields(out, "\n") {
		delete(reachable, ID(id))
	}
	return reachable, nil
}

// Commits returns those of the IDs that name a commit in this repository.
func (r *Repository) Commits(ctx context.Context, ids []ID) ([]ID, error) {
	// Unlike cat-file, rev-list can be told not to ask a partial clone's remote.
	out, err := r.output(ctx, call{
		args:  []string{"rev-list", "--no-walk=unsorted", "--ignore-missing", "--missing=allow-any", "--stdin"},
		stdin: joined(ids, "\n"),
	})
	found := map[ID]bool{}
	for _, id := range fields(out, "\n") {
		found[ID(id)] = true
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id ID) bool { return !found[id] }), err
}
