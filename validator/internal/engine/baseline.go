package engine

import (
	"context"
	"fmt"
	"maps"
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

// A place is what an entry counts.
type place struct {
	rule, artifact string
	outcome        reports.Outcome
}

func placeOf(entry reports.Entry) place { return place{entry.Rule.ID, entry.Artifact, entry.Outcome} }

// A jobFile is a file and the job, or the member of one, that judges it on its own.
type jobFile struct {
	Artifact
	job *Job
}

func (j *Job) filesByPath() map[string]jobFile {
	files := map[string]jobFile{}
	for _, job := range append([]*Job{j}, j.Members...) {
		for _, file := range job.Files {
			files[file.Path] = jobFile{file, job}
		}
	}
	return files
}

// Excuse turns into passes, which still list them, the faults in a job's part that
// the same contract finds in the plan of an earlier state of the project.
func (p *Plan) Excuse(ctx context.Context, job *Job, part *reports.Part, base *Plan) error {
	old, oldFiles := map[place]reports.Entry{}, map[string]jobFile{}
	for _, earlier := range base.Jobs {
		if earlier.Contract.Path != job.Contract.Path || earlier.sided() {
			continue
		}
		found, err := earlier.Run(ctx, base.Feed())
		if err != nil {
			return err
		}
		for _, entry := range found.Tally.Entries() {
			old[placeOf(entry)] = entry
		}
		maps.Copy(oldFiles, earlier.filesByPath())
	}
	before, now, files := digests(base), digests(p), job.filesByPath()
	was := formerPaths(files, oldFiles, now, before)
	compared, parted := map[string]*recordChanges{}, map[place][]reports.Entry{}
	for _, entry := range part.Tally.Entries() {
		former := was[entry.Artifact]
		earlier, had := old[place{entry.Rule.ID, former, entry.Outcome}]
		if !had || !entry.IsFault() || former == "" {
			continue
		}
		sameFile := now[entry.Artifact] != "" && before[former] == now[entry.Artifact]
		if _, done := compared[former]; !done && !sameFile {
			compared[former] = compareRecords(ctx, files[entry.Artifact], oldFiles[former])
		}
		var doubt string
		if changes := compared[former]; changes.judgedBy(entry.Rule) {
			parted[placeOf(entry)], doubt = changes.split(entry)
		} else {
			parted[placeOf(entry)], doubt = splitOld(entry, earlier, sameFile)
		}
		if doubt != "" {
			part.Notef(
				"%s: the base had faults of %s here too, but none is excused: %s.",
				entry.Artifact,
				entry.Rule.ID,
				doubt,
			)
		}
	}
	part.Tally.Rewrite(func(entry reports.Entry) ([]reports.Entry, bool) {
		return parted[placeOf(entry)], parted[placeOf(entry)] != nil
	})
	return context.Cause(ctx)
}

// formerPaths maps each file to its path at the base: its own, or that of a file of its set which is gone and
// had the same content.
func formerPaths(files, oldFiles map[string]jobFile, now, before map[string]string) map[string]string {
	type content struct{ set, digest string }
	gone, was := map[content][]string{}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(oldFiles)) {
		if _, stays := files[name]; stays {
			was[name] = name
		} else if key := (content{oldFiles[name].set, before[name]}); key.digest != "" && now[name] == "" {
			gone[key] = append(gone[key], name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if key := (content{files[name].set, now[name]}); was[name] == "" && len(gone[key]) > 0 {
			was[name], gone[key] = gone[key][0], gone[key][1:]
		}
	}
	return was
}

func digests(p *Plan) map[string]string {
	byPath := map[string]string{}
	for _, binding := range p.Bindings() {
		byPath[binding.Path] = binding.SHA256
	}
	return byPath
}

// splitOld parts an entry into its new faults and its old ones. Lines do not count, since an edit moves them.
// Where it cannot tell them apart, it returns no entries, and says why.
func splitOld(entry, earlier reports.Entry, sameContent bool) (parts []reports.Entry, doubt string) {
	switch unseen := entry.Count > len(entry.Violations); {
	case !sameContent && entry.Outcome == reports.Unjudged:
		return nil, "the file was edited and cannot be judged, which could hide a new fault"
	case unseen && entry.Count > earlier.Count:
		return nil, fmt.Sprintf("there were %d, and now there are %d", earlier.Count, entry.Count)
	case unseen && !sameContent:
		return nil, fmt.Sprintf(
			"the file was edited, and with more than %d faults a new one cannot be told from the old",
			reports.Shown,
		)
	}
	fresh, standing := entry, entry
	fresh.Violations, standing.Violations = nil, nil
	standing.Outcome, standing.Rule.Title = reports.Passed, "no new fault; the base had these already, "+
		"and they do not block: "+entry.Rule.Title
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
	standing.Count -= fresh.Count
	if standing.Count == 0 {
		return []reports.Entry{fresh}, ""
	}
	return []reports.Entry{fresh, standing}, ""
}
