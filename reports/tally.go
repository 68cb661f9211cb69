package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Shown is how many violations a finding keeps. Its count is exact all the same.
const Shown = 20

// ShownBytes bounds each text of a violation, so that one huge cell cannot swell a report.
const ShownBytes = 400

const ellipsis = "…"

// A Rule is what findings are about.
type Rule struct {
	ID       string   `json:"rule_id"`
	Severity Severity `json:"severity"`
	Title    string   `json:"title"`         // what holds when the rule passes
	Fix      string   `json:"fix,omitempty"` // the next step when it does not
}

// An Outcome is a Status, or Review.
type Outcome string

// The outcomes that a rule can be tallied with.
const (
	Passed              = Outcome(StatusPass)
	Failed              = Outcome(StatusFail)
	NotApplicable       = Outcome(StatusNotApplicable)
	OutcomeBlocked      = Outcome(StatusBlocked)
	OutcomeInconclusive = Outcome(StatusInconclusive)
	// Review is an inconclusive result that only a person can settle.
	Review Outcome = "review"
)

// An Entry counts one outcome of one rule on one artifact.
type Entry struct {
	Rule       Rule        `json:"rule"`
	Artifact   string      `json:"artifact"`
	Outcome    Outcome     `json:"outcome"`
	Count      int         `json:"count"`
	Violations []Violation `json:"violations,omitempty"`
	// Share marks what one shard found in its own share of the work. Every shard finds all the other entries.
	Share bool `json:"-"`
}

// Wants reports whether a violation at a position could be among the first few.
// When it could not, a hot loop adds to Count and skips describing it.
func (e *Entry) Wants(at Position) bool {
	return len(e.Violations) < Shown || at.Compare(e.Violations[Shown-1].Position) <= 0
}

// Add counts a violation, and keeps a copy if it is among the first few.
func (e *Entry) Add(v Violation) {
	e.Count++
	e.keep(v)
}

// keep adds a violation to the first few, if it is among them. It does not count it.
func (e *Entry) keep(v Violation) {
	if !e.Wants(v.Position) {
		return
	}
	v = clipped(v) // before it is ordered, because a merge of shards sees only the clipped texts
	if at, _ := slices.BinarySearchFunc(e.Violations, v, compareViolations); at < Shown {
		kept := e.Violations[:min(len(e.Violations), Shown-1)]
		e.Violations = slices.Insert(kept, at, v)
	}
}

// clipped returns v with its texts cut to size. They are copies, since a reader may reuse the buffer that held them.
func clipped(v Violation) Violation {
	v.Expected, v.Observed = fromDifference(v.Expected, v.Observed)
	for _, text := range []*string{&v.Key, &v.Field, &v.Expected, &v.Observed, &v.Message} {
		*text = Clip(*text, ShownBytes)
	}
	v.Hint = strings.Clone(v.Hint)
	if v.Private != nil {
		private := clipped(*v.Private)
		v.Private = &private
	}
	return v
}

// fromDifference drops the common start of two long texts, where clipping would cut off their difference.
func fromDifference(a, b string) (string, string) {
	const context = 40
	if max(len(a), len(b)) <= ShownBytes {
		return a, b
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same < ShownBytes-context {
		return a, b
	}
	start := same - context
	for start < same && !utf8.RuneStart(a[start]) {
		start++
	}
	return ellipsis + a[start:], ellipsis + b[start:]
}

// Clip returns a copy of text of at most limit bytes, ending in an ellipsis if it was cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(text)
	}
	end := max(limit-len(ellipsis), 0)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + ellipsis
}

type entryKey struct {
	rule, artifact string
	severity       Severity
	outcome        Outcome
	share          bool
}

// A Tally gathers outcomes. Tallies merge in any order to the same result, which
// makes cores, spill files and shards one mechanism. The zero value is empty;
// a Tally belongs to one goroutine.
type Tally struct {
	entries map[entryKey]*Entry
}

// Entry returns the counter for an outcome of a rule on an artifact. An entry
// whose outcome is neither a pass nor "not applicable" counts only once it has a violation.
func (t *Tally) Entry(rule Rule, artifact string, outcome Outcome) *Entry {
	return t.entry(rule, artifact, outcome, false)
}

func (t *Tally) entry(rule Rule, artifact string, outcome Outcome, share bool) *Entry {
	key := entryKey{rule: rule.ID, artifact: artifact, severity: rule.Severity, outcome: outcome, share: share}
	if entry := t.entries[key]; entry != nil {
		// Two contracts may word one rule differently. The wording that sorts first wins, whichever came first.
		if cmp.Or(strings.Compare(rule.Title, entry.Rule.Title), strings.Compare(rule.Fix, entry.Rule.Fix)) < 0 {
			entry.Rule = rule
		}
		return entry
	}
	if t.entries == nil {
		t.entries = map[entryKey]*Entry{}
	}
	entry := &Entry{Rule: rule, Artifact: artifact, Outcome: outcome, Share: share}
	t.entries[key] = entry
	return entry
}

// Checked records that a rule was applied to an artifact: it passes unless a violation is added.
func (t *Tally) Checked(rule Rule, artifact string) {
	t.Entry(rule, artifact, Passed)
}

// Add counts a violation against the artifact that it lies in.
func (t *Tally) Add(rule Rule, outcome Outcome, v Violation) {
	t.Entry(rule, v.Path, outcome).Add(v)
}

// AddError counts each error in err; those that name no file lie in path.
func (t *Tally) AddError(rule Rule, outcome Outcome, path string, err error) {
	for _, v := range Violations(path, err) {
		t.Add(rule, outcome, v)
	}
}

// Merge adds entries from another tally.
func (t *Tally) Merge(entries ...Entry) {
	for _, other := range entries {
		entry := t.entry(other.Rule, other.Artifact, other.Outcome, other.Share)
		entry.Count += other.Count
		for _, v := range other.Violations {
			entry.keep(v)
		}
	}
}

// Absorb moves all that another tally holds into t.
func (t *Tally) Absorb(other *Tally) {
	if len(t.entries) < len(other.entries) { // moving the smaller into the larger is less work
		t.entries, other.entries = other.entries, t.entries
	}
	for key, entry := range other.entries {
		if t.entries[key] == nil {
			t.entries[key] = entry
		} else {
			t.Merge(*entry)
		}
	}
	other.entries = nil
}

// AbsorbShare is Absorb, for what a shard found in its own share of the work.
func (t *Tally) AbsorbShare(other *Tally, shard Shard) {
	if shard.IsWhole() {
		t.Absorb(other)
		return
	}
	for _, entry := range other.Entries() {
		entry.Share = true
		t.Merge(entry)
	}
	other.entries = nil
}

// Rewrite replaces each entry for which change reports true with those that it returns.
func (t *Tally) Rewrite(change func(Entry) (replacements []Entry, changed bool)) {
	var added []Entry
	for key, entry := range t.entries {
		if entry.isEmptyFault() {
			continue
		}
		if replacements, changed := change(*entry); changed {
			delete(t.entries, key)
			added = append(added, replacements...)
		}
	}
	t.Merge(added...)
}

// Has reports whether any entry matches.
func (t *Tally) Has(matches func(*Entry) bool) bool {
	for _, entry := range t.entries {
		if !entry.isEmptyFault() && matches(entry) {
			return true
		}
	}
	return false
}

// isEmptyFault reports whether the entry was made ready for violations, and got none.
func (e *Entry) isEmptyFault() bool { return e.Count <= 0 && e.IsFault() }

// IsFault reports whether the outcome is neither a pass nor "not applicable".
func (e *Entry) IsFault() bool { return e.Outcome != Passed && e.Outcome != NotApplicable }

// Entries lists what was tallied, by artifact and rule.
func (t *Tally) Entries() []Entry {
	entries := make([]Entry, 0, len(t.entries))
	for _, entry := range t.entries {
		if !entry.isEmptyFault() {
			entries = append(entries, *entry)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		if order := strings.Compare(a.Artifact, b.Artifact); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Rule.ID, b.Rule.ID), cmp.Compare(a.Outcome, b.Outcome),
			cmp.Compare(a.Rule.Severity, b.Rule.Severity), compareBools(a.Share, b.Share))
	})
	return entries
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	default:
		return 1
	}
}

// Some lists the first few of some names, and says how many more there are.
func Some(names []string) string {
	const listed = 5
	if len(names) <= listed {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:listed], ", "), len(names)-listed)
}
