package reconcile

import (
	"cmp"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
)

// A Difference says how a record failed to reconcile.
type Difference string

// The differences.
const (
	Mismatched Difference = "mismatched"
	Missing    Difference = "missing"
	Orphaned   Difference = "orphaned"
	Duplicate  Difference = "duplicate"
)

// findings is what one goroutine has found.
type findings struct {
	run     *Run
	tally   reports.Tally
	counts  reports.Counts
	byField []int
}

// wanted returns the entry for a violation if the violation must be described. If not, it has counted it.
func (f *findings) wanted(check *checks.Check, outcome reports.Outcome, at reports.Position) *reports.Entry {
	entry := f.tally.Entry(check.Rule(), at.Path, outcome)
	if f.run.List == nil && !entry.Wants(at) {
		entry.Count++
		return nil
	}
	return entry
}

func (f *findings) add(entry *reports.Entry, kind Difference, violation reports.Violation) {
	violation = f.run.screened(violation)
	entry.Add(violation)
	if f.run.List != nil && kind != "" {
		f.run.List(kind, violation)
	}
}

func (f *findings) count(kind Difference) {
	switch kind {
	case Missing:
		f.counts.Missing++
	case Orphaned:
		f.counts.Orphaned++
	default:
		f.counts.Duplicates++
	}
}

// unpaired counts a record that has no partner.
func (f *findings) unpaired(kind Difference, violation reports.Violation) {
	f.count(kind)
	if entry := f.wanted(Identity, reports.Failed, violation.Position); entry != nil {
		f.add(entry, kind, violation)
	}
}

// screened keeps a database's values for the user's own terminal.
func (r *Run) screened(violation reports.Violation) reports.Violation {
	if r.Private {
		violation.Private = new(violation)
		for _, text := range []*string{&violation.Key, &violation.Expected, &violation.Observed} {
			if *text != "" {
				*text = reports.Redacted
			}
		}
	}
	return violation
}

func show(value data.Value, redacted bool) string {
	if redacted {
		return reports.Redacted
	}
	return value.String()
}

func (r *Run) showKey(key []byte) string {
	switch {
	case len(r.keys) == 0:
		return ""
	case slices.ContainsFunc(r.keys, func(f *field) bool { return f.redacted }):
		return reports.Redacted
	default:
		return keyText(key)
	}
}

// hides reports whether an expression reads a redacted field.
func (r *Run) hides(x *expr.Expr) bool {
	return x != nil && slices.ContainsFunc(expr.Names(x.Reads), r.Screen().Redacts)
}

// Screen returns what keeps this run's hidden values out of the violations of other checks.
func (r *Run) Screen() checks.Screen { return checks.Screen{Private: r.Private, Redacted: r.redacted} }

func (r *Run) faultViolation(fault expr.Fault, field string, redacted bool) reports.Violation {
	violation := reports.Violation{Field: field, Message: fault.Message, Hint: fault.Hint}
	if fault.Value.Kind() != data.Absent {
		violation.Expected, violation.Observed = "a value that can be read", show(fault.Value, redacted)
	}
	return violation
}

// keylessViolation says why a record has no key.
func (r *Run) keylessViolation(f *field, encoded payload) reports.Violation {
	if encoded[0] == tagFault {
		violation := r.faultViolation(encoded.asFault(), f.DerivedPath, f.redacted)
		violation.Message = "the key has no value: " + violation.Message
		return violation
	}
	what := map[data.Kind]string{data.Absent: "absent", data.Null: "null"}[encoded.decode().Kind()]
	return reports.Violation{
		Field:   f.DerivedPath,
		Message: "the key is " + cmp.Or(what, "empty") + ", so the record cannot be matched",
	}
}
