package gate

import (
	"slices"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/evidence"
)

// checkBase says what the change is compared with. It reports false if the base's terms cannot be known.
func checkBase(s *subject, out *ledger) bool {
	if !s.change.InGit() {
		out.own.Notef("This is no git repository, so the working tree set its own terms and no diff was checked.")
		return true
	}
	base := s.change.Base
	out.trail.Base = base.Tip
	out.trail.BaseName = base.Name
	out.trail.MergeBase = base.Fork
	if err := nameHead(s, out); err != nil {
		out.own.Tally.AddError(baseKnown.Rule(), reports.OutcomeBlocked, "", err)
	}
	if behind := len(s.change.Behind); behind > 0 {
		out.own.Notef("The base has moved on. Contracts saw the files that only it changed (%d) as it has them; "+
			"commands saw the working tree.", behind)
	}
	// Without the base's policy nobody knows who may approve, or what is protected.
	err := s.base.PolicyError()
	for _, v := range violationsOf(err) {
		v.Message = "the policy of " + s.baseName() + " does not load: " + v.Detail()
		v.Field, v.Expected, v.Observed = "", "", ""
		v.Hint = "use a release of validator that reads it, or have someone who " +
			"may bypass the gate correct it on " + base.Name
		out.own.Tally.Add(baseKnown.Rule(), reports.OutcomeBlocked, v)
	}
	return err == nil
}

func violationsOf(err error) []reports.Violation {
	if err == nil {
		return nil
	}
	return reports.Violations(contracts.ProjectFile, err)
}

// nameHead names the commit that is checked out only if the working tree is that commit.
// Otherwise a pass would seem to be of files that were not judged.
func nameHead(s *subject, out *ledger) error {
	names, err := s.change.Uncommitted()
	if err != nil {
		return err
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		isReplaced := s.request.Run && evidence.IsFile(name) && evidence.IsOwnFile(name)
		isOutput := slices.Contains(s.options.Outputs, name) || glob.MatchAny(outputsOf(s.policy), name)
		return isReplaced || isOutput && !s.change.Has(name)
	})
	if len(names) == 0 {
		out.trail.Head = s.change.Base.Head
		return nil
	}
	out.trail.Uncommitted = names[:min(len(names), reports.Shown)]
	out.notChecked(reports.Position{}, "any commit: the working tree was judged, with uncommitted changes to %s",
		reports.Some(names))
	return nil
}
