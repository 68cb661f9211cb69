package evidence

import (
	"bytes"
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// A replay holds a stored report to today's files, and says in part where the two disagree.
type replay struct {
	*stored
	options engine.Options
	part    *reports.Part
}

// run runs the report's own request again, and reads a database in the way that the report did.
func (r replay) run(ctx context.Context) (*reports.Report, error) {
	options := r.options
	options.Stream = !r.own.TriedServerJoin()
	return engine.Run(ctx, *r.own.Request, options)
}

// agrees reports whether today's run of the report's request bears the report out.
func (r replay) agrees(today *reports.Report) bool {
	r.part.Tally.Checked(replaysCheck.Rule(), r.report.Path)
	if !r.isFresh(today.Bindings) {
		return false
	}
	outcome := reports.Failed
	if today.Verdict == reports.Blocked {
		outcome = reports.OutcomeBlocked
	}
	if v, differs := r.difference(today); differs {
		v.Path = r.report.Path
		r.part.Tally.Add(replaysCheck.Rule(), outcome, v)
		return false
	}
	if today.ValidatorVersion != r.own.ValidatorVersion {
		r.part.Notef("%s was written by validator %s, so its results, counts and bindings were replayed, "+
			"and its wording was not compared.", r.report.Path, r.own.ValidatorVersion)
	}
	return true
}

// difference returns the first way in which today's report differs from the stored one.
func (r replay) difference(today *reports.Report) (reports.Violation, bool) {
	switch {
	case today.Verdict == reports.Blocked:
		return reports.Violation{
			Message: "the report cannot be run again here: " + cmp.Or(today.WhatToFix...),
			Hint:    today.RecommendedNextAction,
		}, true
	case today.Verdict != reports.Pass:
		return reports.Violation{
			Field:    "overall_verdict",
			Expected: string(today.Verdict),
			Observed: string(reports.Pass),
			Message:  "running it again gives another verdict",
		}, true
	}
	if binding, found := unshared(today.Bindings, r.own.Bindings); found {
		message := "the report and its replay do not both read " + binding.Path + " as " + string(binding.Role)
		return reports.Violation{Field: "bindings", Message: message}, true
	}
	if today.ValidatorVersion != r.own.ValidatorVersion {
		return compareFacts(r.own, today)
	}
	content, err := reports.Encode(today)
	return reports.Violation{
		Position: reports.Position{Line: firstDifferentLine(content, r.content)},
		Message:  "running it again with the same build gives other bytes, so the report was edited",
	}, err != nil || !bytes.Equal(content, r.content)
}

// unshared returns a binding that only one of two lists has.
func unshared(a, b []reports.Binding) (reports.Binding, bool) {
	for _, lists := range [][2][]reports.Binding{{a, b}, {b, a}} {
		other := map[reports.Binding]bool{}
		for _, binding := range lists[1] {
			other[binding] = true
		}
		for _, binding := range lists[0] {
			if !other[binding] {
				return binding, true
			}
		}
	}
	return reports.Binding{}, false
}

func firstDifferentLine(a, b []byte) int {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return 1 + bytes.Count(a[:same], []byte("\n"))
}

// isFresh reports whether each file that the report read is still the same.
// known spares it hashing the files that a run has just read.
func (r replay) isFresh(known []reports.Binding) bool {
	digests := map[reports.Subject]string{}
	for _, binding := range known {
		digests[binding.Subject()] = binding.Fingerprint()
	}
	fresh := true
	for _, binding := range r.own.Bindings {
		r.part.Tally.Checked(freshCheck.Rule(), binding.Path)
		if problem := r.staleness(binding, digests[binding.Subject()]); problem != nil {
			fresh = false
			r.part.Tally.Add(freshCheck.Rule(), reports.Failed, reports.Violation{
				Position: at(binding.Path), Related: at(r.report.Path), Message: problem.Message, Hint: problem.Hint,
			})
		}
	}
	return fresh
}

// staleness says how a binding differs from today's digest, or returns nil. It finds that digest if it is "".
func (r replay) staleness(binding reports.Binding, today string) *reports.Violation {
	location := source.ParseLocation(binding.Path)
	if location.IsDatabase() || location.File == "" {
		if today == "" || today == binding.Fingerprint() { // what cannot be reached blocks the replay
			return nil
		}
		return &reports.Violation{Message: "these rows have changed since the report was written"}
	}
	what := "this " + string(binding.Role) + " file"
	files := tree.New(r.options.Files, r.options.Limits)
	if today == "" {
		var err error
		if today, err = files.Digest(binding.Path); err != nil {
			return &reports.Violation{
				Message: "the report read " + what + ", and now " + reports.Violations("", err)[0].Message,
			}
		}
	}
	if today == binding.SHA256 {
		return nil
	}
	v := &reports.Violation{Message: what + " has changed since the report was written"}
	content, _ := files.ReadFile(tree.Ref{Path: binding.Path}) // one that is too large gets no note
	if note := lineEndingsNote(content, binding.SHA256); note != "" {
		v.Message += note
		v.Hint = "keep git from converting it (`* -text` in .gitattributes), then check it out again"
	}
	return v
}

// lineEndingsNote says so if content has a digest once its line endings are converted.
func lineEndingsNote(content []byte, digest string) string {
	unix := bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	windows := bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))
	if content != nil && (reports.Digest(unix) == digest || reports.Digest(windows) == digest) {
		return ": only its line endings differ"
	}
	return ""
}

// isOutOfDate reports whether an old report is of the same work as today's, and of other bytes.
func isOutOfDate(old, today *reports.Report) bool {
	type reading struct {
		path string
		role reports.Role
	}
	digests := map[reading]string{}
	for _, b := range old.Bindings {
		digests[reading{b.Path, b.Role}] = b.Fingerprint()
	}
	shared, changed := 0, 0
	for _, b := range today.Bindings {
		digest, known := digests[reading{b.Path, b.Role}]
		if known {
			shared++
		}
		if known && digest != b.Fingerprint() {
			changed++
		}
	}
	if shared == len(today.Bindings) && changed > 0 {
		return true
	}
	// A pattern may take in other files by now.
	return shared > 0 && reflect.DeepEqual(old.Request, today.Request) && !slices.Equal(old.Bindings, today.Bindings)
}
