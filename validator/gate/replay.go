package gate

import (
	"bytes"
	"context"
	"slices"

	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// A replayer holds a stored report to today's files.
type replayer struct {
	*evidence
	options engine.Options
	part    *reports.Part
}

// replay runs the report's own request again.
func (r replayer) replay(ctx context.Context) (*reports.Report, error) {
	return engine.Run(ctx, *r.own.Request, r.options)
}

// matches reports whether today's run of the report's request bears the report out. If not, part says why.
func (r replayer) matches(today *reports.Report) bool {
	name := r.report.Path
	r.part.Tally.Checked(evidenceReplays.Rule(), name)
	if !r.fresh(today.Bindings) {
		return false
	}
	refuse := func(outcome reports.Outcome, v reports.Violation) bool {
		v.Path = name
		r.part.Tally.Add(evidenceReplays.Rule(), outcome, v)
		return false
	}
	switch today.Verdict {
	case reports.Pass:
	case reports.Blocked:
		return refuse(reports.Unjudged, reports.Violation{
			Message: "the report cannot be run again here: " + firstOf(today.WhatToFix),
			Hint:    today.RecommendedNextAction,
		})
	default:
		return refuse(reports.Failed, reports.Violation{
			Field:    "overall_verdict",
			Expected: string(today.Verdict),
			Observed: string(reports.Pass),
			Message:  "running it again gives another verdict",
		})
	}
	for _, binding := range slices.Concat(today.Bindings, r.own.Bindings) {
		if !slices.Contains(today.Bindings, binding) || !slices.Contains(r.own.Bindings, binding) {
			return refuse(reports.Failed, reports.Violation{
				Field: "bindings",
				Message: "the report and its replay do not both read " + binding.Path + " as " + string(
					binding.Role,
				),
			})
		}
	}
	if today.ValidatorVersion != r.own.ValidatorVersion {
		r.part.Notef(
			"%s was written by validator %s, so its verdict and bindings were "+
				"replayed, and its wording was not compared.",
			name,
			r.own.ValidatorVersion,
		)
		return true
	}
	if content, err := reports.Encode(today); err != nil || !bytes.Equal(content, r.content) {
		return refuse(reports.Failed, reports.Violation{
			Position: reports.Position{Line: firstDifferentLine(content, r.content)},
			Message:  "running it again with the same build gives other bytes, so the report was edited",
		})
	}
	return true
}

func firstOf(texts []string) string { return append(texts, "")[0] }

func firstDifferentLine(a, b []byte) int {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return 1 + bytes.Count(a[:same], []byte("\n"))
}

// fresh reports whether each file that the report read is still the same. known spares it hashing those that a
// replay has.
func (r replayer) fresh(known []reports.Binding) bool {
	digests, fresh := map[string]string{}, true
	for _, binding := range known {
		digests[binding.Path] = binding.SHA256
	}
	for _, binding := range r.own.Bindings {
		r.part.Tally.Checked(evidenceFresh.Rule(), binding.Path)
		if v := r.staleness(binding, digests[binding.Path]); v.Message != "" {
			v.Position, v.Related, fresh = at(binding.Path), at(r.report.Path), false
			r.part.Tally.Add(evidenceFresh.Rule(), reports.Failed, v)
		}
	}
	return fresh
}

// staleness says how a binding differs from today's digest, which it finds if that is "". It says nothing if
// they agree.
func (r replayer) staleness(binding reports.Binding, today string) reports.Violation {
	what := "this " + string(binding.Role) + " file"
	if source.ParseLocation(binding.Path).IsDatabase() {
		if today == "" || today == binding.SHA256 { // a database that cannot be reached blocks the replay
			return reports.Violation{}
		}
		return reports.Violation{Message: "these rows have changed since the report was written"}
	}
	files := tree.New(r.options.Files, r.options.Limits)
	if today == "" {
		file, err := files.Open(tree.Ref{Path: binding.Path})
		if err == nil {
			err = file.Close()
		}
		if err != nil {
			return reports.Violation{
				Message: "the report read " + what + ", and now " + reports.Violations("", err)[0].Message,
			}
		}
		today = files.Bindings()[0].SHA256
	}
	if today == binding.SHA256 {
		return reports.Violation{}
	}
	content, _ := files.ReadFile(tree.Ref{Path: binding.Path}) // one that is too large gets no note
	v := reports.Violation{Message: what + " has changed since the report was written"}
	if note := lineEndingsNote(content, binding.SHA256); note != "" {
		v.Message, v.Hint = v.Message+note, "keep git from converting it (`* -text` in "+
			".gitattributes), then check it out again"
	}
	return v
}

// lineEndingsNote says so if content has a digest once its line endings are converted.
func lineEndingsNote(content []byte, digest string) string {
	unix := bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	if content != nil &&
		(reports.Digest(unix) == digest || reports.Digest(bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))) == digest) {
		return ": only its line endings differ"
	}
	return ""
}
