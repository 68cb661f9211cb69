package validator

import (
	"context"
	"slices"

	"github.com/validator/validator/reports"
)

// excuseOldFaults lets the faults of files stand that the base had too. A reconciliation is never excused.
func (p *Plan) excuseOldFaults(ctx context.Context, parts []*reports.Part) error {
	if p.options.Base == nil {
		return nil
	}
	var base *Plan
	for i, job := range p.Jobs {
		if job.sided() || !parts[i].Tally.Has((*reports.Entry).IsFault) {
			continue
		}
		if base == nil {
			options := p.options
			options.Files, options.Base = options.Base, nil
			if options.History != nil {
				options.History = options.History.AtBase()
			}
			base = NewPlan(p.request, options)
		}
		if err := p.Excuse(ctx, job, parts[i], base); err != nil {
			return err
		}
	}
	return nil
}

// Excuse turns into passes, which still list them, the faults in a job's part that
// the same contract finds in the plan of an earlier state of the project.
func (p *Plan) Excuse(ctx context.Context, job *Job, part *reports.Part, base *Plan) error {
	type place struct {
		rule, artifact string
		outcome        reports.Outcome
	}
	old := map[place]reports.Entry{}
	for _, earlier := range base.Jobs {
		if earlier.Contract.Path != job.Contract.Path || earlier.sided() {
			continue
		}
		found, err := earlier.Run(ctx, base.Feed())
		if err != nil {
			return err
		}
		for _, entry := range found.Tally.Entries() {
			old[place{entry.Rule.ID, entry.Artifact, entry.Outcome}] = entry
		}
	}
	before, now, files := digests(base), digests(p), map[string]bool{}
	for _, artifact := range job.Artifacts() {
		files[artifact.Path] = true
	}
	part.Tally.Rewrite(func(entry reports.Entry) ([]reports.Entry, bool) {
		earlier, had := old[place{entry.Rule.ID, entry.Artifact, entry.Outcome}]
		if !had || !entry.IsFault() || !files[entry.Artifact] {
			return nil, false
		}
		return splitOld(entry, earlier, now[entry.Artifact] != "" && before[entry.Artifact] == now[entry.Artifact]), true
	})
	return nil
}

func digests(p *Plan) map[string]string {
	byPath := map[string]string{}
	for _, binding := range p.Bindings() {
		byPath[binding.Path] = binding.SHA256
	}
	return byPath
}

// splitOld parts an entry into its new faults and its old ones. Lines do not count, since an edit moves them.
func splitOld(entry, earlier reports.Entry, sameFile bool) []reports.Entry {
	// An edit to a file that cannot be read, or has more faults than are kept, could hide a new one.
	if !sameFile && (entry.Outcome == reports.Unjudged || entry.Count > len(entry.Violations)) || entry.Count > earlier.Count && entry.Count > len(entry.Violations) {
		return []reports.Entry{entry}
	}
	fresh, standing := entry, entry
	fresh.Violations, standing.Violations = nil, nil
	standing.Outcome, standing.Rule.Title = reports.Passed, "no new fault; the base had these already, and they do not block: "+entry.Rule.Title
	unmatched := slices.Clone(earlier.Violations)
	for _, v := range entry.Violations {
		at := slices.IndexFunc(unmatched, func(old reports.Violation) bool { return old.Detail() == v.Detail() })
		if at < 0 {
			fresh.Violations = append(fresh.Violations, v)
		} else {
			standing.Violations, unmatched = append(standing.Violations, v), slices.Delete(unmatched, at, at+1)
		}
	}
	fresh.Count = len(fresh.Violations)
	if standing.Count -= fresh.Count; standing.Count == 0 {
		return []reports.Entry{fresh}
	}
	return []reports.Entry{fresh, standing}
}
