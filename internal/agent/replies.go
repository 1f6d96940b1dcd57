package agent

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// How many replies a bookmark remembers. Subagents get fewer, since a session can have hundreds.
const recentReplies, recentSubagentReplies = 16, 2

// counted is how much of a reply has been reported.
type counted struct {
	ID    string   `json:"id"`
	Time  int64    `json:"ms,omitempty"`
	Usage [4]int64 `json:"usage,omitzero"`
	Parts []uint32 `json:"parts,omitempty"` // hashes of its texts and tool uses
}

// reader turns the new rows of one file into replies that report everything once.
type reader struct {
	*Transcript
	format    *transcriptFormat
	mark      *bookmark
	notBefore time.Time

	again    bool           // the file was replaced and is read from its start
	first    int            // index of this file's first reply
	known    int            // how many of mark.Recent come from earlier reads
	counts   map[string]int // index in mark.Recent
	reported map[string]int // index in Replies
}

// toolRow is a tool use, with the key that tells it from others in its reply.
type toolRow struct {
	ToolUse
	key string
}

func (r *reader) begin() {
	r.first, r.known = len(r.Replies), len(r.mark.Recent)
	r.again = r.mark.Offset == 0 && r.known > 0
	r.counts, r.reported = map[string]int{}, map[string]int{}
	for i, c := range r.mark.Recent {
		r.counts[c.ID] = i
	}
}

// add takes one row of a reply. Rows with one ID may repeat each other; usage is the total so far.
func (r *reader) add(row Reply, tools ...toolRow) {
	if row.ID == "" {
		row.ID = "row-" + strconv.FormatInt(r.mark.Offset, 10)
	}
	i, seen := r.counts[row.ID]
	switch {
	case !seen && r.countedBefore(row.Time):
		return
	case !seen:
		i = len(r.mark.Recent)
		r.counts[row.ID] = i
		r.mark.Recent = append(r.mark.Recent, counted{ID: row.ID, Time: max(row.Time.UnixMilli(), 0)})
	case r.again && i < r.known:
		r.forgetNew()
	}
	c := &r.mark.Recent[i]
	if row.Text = strings.TrimSpace(row.Text); row.Text != "" && !c.isNew(row.Text) {
		row.Text = ""
	}
	for n, tool := range tools {
		if tool.Name != "" && c.isNew(cmp.Or(tool.key, tool.ID+strconv.Itoa(n))) {
			row.Tools = append(row.Tools, tool.ToolUse)
		}
	}
	for n, tokens := range row.Usage.fields() {
		*tokens = max(*tokens-c.Usage[n], 0)
		c.Usage[n] += *tokens
	}
	if !seen || row.Text != "" || row.Tools != nil || row.Usage != (Usage{}) {
		r.report(row)
	}
}

func (r *reader) countedBefore(t time.Time) bool {
	if t.IsZero() {
		return false
	}
	if !t.After(r.notBefore) {
		return true
	}
	// Times tell nothing when the newest reply is no later than the forgotten ones.
	floor := r.mark.Floor.UnixMilli()
	return (r.again || r.format.rewrites) && r.known > 0 && t.UnixMilli() <= floor && floor < r.mark.Recent[r.known-1].Time
}

// forgetNew drops the replies that seemed new in a replaced file, but stand before a known one.
func (r *reader) forgetNew() {
	r.Replies = slices.Concat(r.Replies[:r.first], slices.DeleteFunc(r.Replies[r.first:], func(reply Reply) bool {
		return r.counts[reply.ID] >= r.known
	}))
	for _, c := range r.mark.Recent[r.known:] {
		delete(r.counts, c.ID)
	}
	r.mark.Recent = r.mark.Recent[:r.known]
	clear(r.reported)
}

func (r *reader) report(row Reply) {
	row.Subagent = cmp.Or(row.Subagent, r.mark.Subagent)
	i, ok := r.reported[row.ID]
	// Words that follow a tool use stay after it, so that they are never taken for its plan.
	if !ok || row.Text != "" && r.Replies[i].Tools != nil {
		r.reported[row.ID] = len(r.Replies)
		r.Replies = append(r.Replies, row)
		return
	}
	reply := &r.Replies[i]
	reply.Model = cmp.Or(row.Model, reply.Model)
	reply.Text = strings.TrimSpace(reply.Text + "\n" + row.Text)
	reply.Tools = append(reply.Tools, row.Tools...)
	for n, tokens := range reply.Usage.fields() {
		*tokens += *row.Usage.fields()[n]
	}
}

// end shortens the bookmark's memory. complete says whether the read reached the end of the file.
func (r *reader) end(complete bool) {
	mark := r.mark
	if r.again && !complete {
		// A known reply may still be ahead, so nothing is certain to be new yet.
		r.forgetNew()
		mark.Offset = 0
	}
	keep := recentReplies
	if mark.Subagent != "" {
		keep = recentSubagentReplies
	}
	old := max(len(mark.Recent)-keep, 0)
	for _, c := range mark.Recent[:old] {
		if t := time.UnixMilli(c.Time).UTC(); c.Time > 0 && t.After(mark.Floor) {
			mark.Floor = t
		}
	}
	mark.Recent = slices.Clone(mark.Recent[old:])
}

func (c *counted) isNew(part string) bool {
	hash := shortHash(part[:min(len(part), longString/8)])
	if slices.Contains(c.Parts, hash) {
		return false
	}
	c.Parts = append(c.Parts, hash)
	return true
}

func (u *Usage) fields() [4]*int64 {
	return [...]*int64{&u.Input, &u.Output, &u.CacheRead, &u.CacheWrite}
}
