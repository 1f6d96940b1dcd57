package record

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"gitvow/git"
	"gitvow/internal/authorship"
	"gitvow/internal/scratch"
	"gitvow/internal/snapshot"
)

// stepClaim is one file of one agent step.
type stepClaim struct {
	session string
	path    string
	blob    git.ID // empty when the step deleted the file
	base    git.ID // HEAD before the step
	linked  string
	shell   bool
	time    time.Time
	lines   authorship.Ranges

	written  authorship.Signature // of lines
	invented authorship.Signature // of those among them that the file did not have already
	removed  authorship.Signature

	// What has gone into a record is carried by that record from then on.
	recorded bool
	used     authorship.Ranges
}

// claimIndex holds the claims of all chains, so that a commit costs no walk over old steps.
type claimIndex struct {
	chains   map[string]*indexedChain // by ref
	claims   []*stepClaim             // editing tools before the shell, newer before older
	byPath   map[string][]*stepClaim
	examined []git.ID
	dirty    bool
	rebuilt  bool // from the chains alone, which do not say what was committed
}

type indexedChain struct {
	tip    git.ID
	claims []*stepClaim // oldest first
}

const claimsFormat = "gitvow claims 1\n"

func claimsPath(repo *git.Repository) string { return scratch.Path(repo, "claims") }

// loadClaims is readClaimIndex for one who holds the lock. After a failure, the next attempt starts where it stopped.
func loadClaims(ctx context.Context, repo *git.Repository, objects *git.Objects, texts *textCache) (*claimIndex, error) {
	index, err := readClaimIndex(ctx, repo, objects, texts)
	if err != nil && index != nil {
		return nil, errors.Join(err, index.save(repo))
	}
	return index, err
}

// readClaimIndex brings the index up to date with the chains, reading only the steps that it has not seen.
func readClaimIndex(ctx context.Context, repo *git.Repository, objects *git.Objects, texts *textCache) (*claimIndex, error) {
	refs, err := repo.Refs(ctx, snapshot.RefPrefix)
	if err != nil {
		return nil, err
	}
	known := readClaims(claimsPath(repo))
	index := &claimIndex{chains: make(map[string]*indexedChain, len(refs)), byPath: map[string][]*stepClaim{}, dirty: len(known) != len(refs), rebuilt: len(known) == 0 && len(refs) > 0}
	for _, ref := range refs {
		chain := cmp.Or(known[ref.Name], &indexedChain{})
		index.chains[ref.Name] = chain
		if chain.tip != ref.ID && err == nil {
			index.dirty = true
			err = index.extend(chain, ref.ID, objects, texts)
		}
		index.claims = append(index.claims, chain.claims...)
	}
	if err != nil {
		return index, err
	}
	slices.SortStableFunc(index.claims, func(a, b *stepClaim) int {
		if a.shell != b.shell {
			if a.shell {
				return 1
			}
			return -1
		}
		return b.time.Compare(a.time)
	})
	for _, claim := range index.claims {
		index.byPath[claim.path] = append(index.byPath[claim.path], claim)
	}
	return index, nil
}

func (index *claimIndex) extend(chain *indexedChain, tip git.ID, objects *git.Objects, texts *textCache) error {
	var steps []snapshot.Step
	continues := false
	for step, err := range snapshot.Walk(objects, tip) {
		if continues = step.ID == chain.tip; continues {
			break
		}
		if err != nil && !errors.Is(err, snapshot.ErrUnreadable) && !errors.Is(err, git.ErrMissing) {
			return err
		}
		index.examined = append(index.examined, step.Examined...)
		if step.By == snapshot.Agent {
			steps = append(steps, step)
		}
	}
	if !continues {
		*chain = indexedChain{}
	}
	for _, step := range slices.Backward(steps) {
		claims, err := claimsOf(step, texts)
		if err != nil {
			return err
		}
		chain.tip, chain.claims = step.ID, append(chain.claims, claims...)
	}
	chain.tip = tip
	return nil
}

func claimsOf(step snapshot.Step, texts *textCache) ([]*stepClaim, error) {
	var claims []*stepClaim
	for _, change := range step.Paths {
		// A command that authored nothing here, such as a formatter or git, does not even make the file the agent's.
		if deleted := change.After.Absent() && !step.MovedHead; step.Shell && len(change.Lines) == 0 && !deleted {
			continue
		}
		claim := &stepClaim{session: step.SessionID, path: change.Path, blob: change.After.Blob, base: step.Head,
			linked: step.Linked, shell: step.Shell, time: step.Time, lines: change.Lines}
		if step.MovedHead {
			claim.base = step.OldHead
		}
		if claim.blob != "" {
			before, err := texts.get(change.Before.Blob)
			if err != nil {
				return nil, err
			}
			after, err := texts.get(claim.blob)
			if err != nil {
				return nil, err
			}
			claim.written, claim.removed = after.Signature(claim.lines), authorship.Removed(before, after)
			claim.invented = claim.written.Without(before.Signature(before.All()))
		}
		claims = append(claims, claim)
	}
	return claims, nil
}

// borrowed returns the lines that the session cut out of somewhere around the time of a claim and
// had not written itself. Pasting those is a move, however many calls it took.
func (index *claimIndex) borrowed(claim *stepClaim) authorship.Signature {
	const reach = 6
	chain := index.chains[snapshot.Ref(claim.session)]
	if chain == nil {
		return nil
	}
	at := slices.Index(chain.claims, claim)
	var borrowed authorship.Signature
	for _, cut := range chain.claims[max(0, at-reach):min(len(chain.claims), at+reach+1)] {
		if !cut.removed.Overlaps(claim.written) {
			continue
		}
		lines := cut.removed
		for _, earlier := range index.byPath[cut.path] {
			if earlier.time.Before(cut.time) {
				lines = lines.Without(earlier.invented)
			}
		}
		borrowed = borrowed.With(lines)
	}
	return borrowed
}

func readClaims(path string) map[string]*indexedChain {
	chains := map[string]*indexedChain{}
	in, ok := scratch.Unpack(path, claimsFormat)
	ranges := func() authorship.Ranges {
		list := make(authorship.Ranges, in.Number())
		for i := range list {
			list[i] = authorship.Range{int(in.Number()), int(in.Number())}
		}
		return list
	}
	signature := func() authorship.Signature { return authorship.Signature(in.Words()) }
	for ok && in.More() {
		chain := &indexedChain{}
		chains[in.Text()], chain.tip = chain, git.ID(in.Text())
		for range in.Number() {
			chain.claims = append(chain.claims, &stepClaim{
				session: in.Text(), path: in.Text(), blob: git.ID(in.Text()), base: git.ID(in.Text()), linked: in.Text(),
				shell: in.Flag(), recorded: in.Flag(), time: time.Unix(0, int64(in.Number())),
				lines: ranges(), used: ranges(), written: signature(), invented: signature(), removed: signature(),
			})
		}
	}
	return chains
}

func (index *claimIndex) save(repo *git.Repository) error {
	if !index.dirty {
		return nil
	}
	out := scratch.NewPacker(claimsFormat, 256*len(index.claims))
	for ref, chain := range index.chains {
		out.Text(ref)
		out.Text(string(chain.tip))
		out.Number(uint64(len(chain.claims)))
		for _, c := range chain.claims {
			for _, text := range [...]string{c.session, c.path, string(c.blob), string(c.base), c.linked} {
				out.Text(text)
			}
			out.Flag(c.shell)
			out.Flag(c.recorded)
			out.Number(uint64(c.time.UnixNano()))
			for _, list := range [...]authorship.Ranges{c.lines, c.used} {
				out.Number(uint64(len(list)))
				for _, r := range list {
					out.Number(uint64(r[0]))
					out.Number(uint64(r[1]))
				}
			}
			for _, signature := range [...]authorship.Signature{c.written, c.invented, c.removed} {
				out.Words(signature)
			}
		}
	}
	return out.Save(claimsPath(repo))
}

// textCache reads blobs as texts. One that is gone, or too large, has no lines.
type textCache struct {
	objects *git.Objects
	texts   map[git.ID]*authorship.Text
	size    int
}

func newTextCache(objects *git.Objects) *textCache {
	return &textCache{objects: objects, texts: map[git.ID]*authorship.Text{}}
}

func (c *textCache) get(blob git.ID) (*authorship.Text, error) {
	if text, ok := c.texts[blob]; ok {
		return text, nil
	}
	content, err := c.objects.Read(blob)
	if err != nil && !errors.Is(err, git.ErrMissing) && !errors.Is(err, git.ErrTooLarge) {
		return nil, err
	}
	const maxSize = 2 << 20
	if c.size += len(content); c.size > maxSize {
		clear(c.texts)
		c.size = len(content)
	}
	c.texts[blob] = authorship.NewText(content)
	return c.texts[blob], nil
}

// forgetClaims makes the next load read every step again.
func forgetClaims(repo *git.Repository) { _ = os.Remove(claimsPath(repo)) }
