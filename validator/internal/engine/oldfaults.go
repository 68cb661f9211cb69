package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/validator/validator/reports"
)

// atBase plans the same request on the earlier state of the project.
func (p *Plan) atBase() *Plan {
	options := p.env.Options
	options.Files = options.Base
	options.Base = nil
	options.cache = nil
	if options.History != nil {
		options.History = options.History.AtBase()
	}
	return NewPlan(p.request, options)
}

// ExcuseOldFaults turns into passes, which still list them, the faults of files that the same contract finds at the
// base too. parts holds a part for each job. A reconciliation is never excused, and the base is planned only if needed.
func (p *Plan) ExcuseOldFaults(ctx context.Context, parts []*reports.Part, planBase func() *Plan) error {
	base := sync.OnceValue(planBase)
	for i, job := range p.Jobs {
		_, isData := job.(*DataJob)
		if isData || job.Terms().Contract.Reconciles() || !parts[i].Tally.Has((*reports.Entry).IsFault) {
			continue
		}
		old, err := base().stateUnder(ctx, job.Terms().Contract.Path)
		if err != nil {
			return err
		}
		excuse(ctx, parts[i], projectState{files: filesByPath(job), digests: digests(p)}, old)
	}
	return context.Cause(ctx)
}

// An entryKey is what an entry counts.
type entryKey struct {
	rule, artifact string
	outcome        reports.Outcome
}

func keyOf(entry reports.Entry) entryKey {
	return entryKey{rule: entry.Rule.ID, artifact: entry.Artifact, outcome: entry.Outcome}
}

// A jobFile is a file and the job that judges it on its own.
type jobFile struct {
	Artifact
	job *FileJob
}

func filesByPath(job Job) map[string]jobFile {
	jobs := MembersOf(job)
	if fileJob, ok := job.(*FileJob); ok {
		jobs = []*FileJob{fileJob}
	}
	files := map[string]jobFile{}
	for _, each := range jobs {
		for _, file := range each.Files {
			files[file.Path] = jobFile{file, each}
		}
	}
	return files
}

// A projectState is the files that one contract judges, before or after a change.
type projectState struct {
	files    map[string]jobFile
	digests  map[string]string
	findings map[entryKey]reports.Entry // only of the base
}

// stateUnder runs the plan's jobs that hold files to one contract.
func (p *Plan) stateUnder(ctx context.Context, contract string) (projectState, error) {
	state := projectState{files: map[string]jobFile{}, findings: map[entryKey]reports.Entry{}}
	for _, job := range p.Jobs {
		if _, isData := job.(*DataJob); isData || job.Terms().Contract.Path != contract {
			continue
		}
		part, err := job.Run(ctx, p.Feed())
		if err != nil {
			return state, err
		}
		for _, entry := range part.Tally.Entries() {
			state.findings[keyOf(entry)] = entry
		}
		maps.Copy(state.files, filesByPath(job))
	}
	state.digests = digests(p)
	return state, nil
}

// excuse splits each fault of a part into what is new and what the base had.
func excuse(ctx context.Context, part *reports.Part, now, old projectState) {
	former := formerPaths(now, old)
	changes := map[string]*recordChanges{}
	replacements := map[entryKey][]reports.Entry{}
	for _, entry := range part.Tally.Entries() {
		oldPath := former[entry.Artifact]
		earlier, had := old.findings[entryKey{rule: entry.Rule.ID, artifact: oldPath, outcome: entry.Outcome}]
		if !had || !entry.IsFault() || oldPath == "" {
			continue
		}
		digest := now.digests[entry.Artifact]
		unchanged := digest != "" && digest == old.digests[oldPath]
		if _, compared := changes[oldPath]; !compared && !unchanged {
			changes[oldPath] = compareRecords(ctx, now.files[entry.Artifact], old.files[oldPath])
		}
		var whyNot string
		if changes[oldPath].judgedBy(entry.Rule) {
			replacements[keyOf(entry)], whyNot = changes[oldPath].split(entry)
		} else {
			replacements[keyOf(entry)], whyNot = splitOld(entry, earlier, unchanged)
		}
		if whyNot != "" {
			part.Notef("%s: the base had faults of %s here too, but none is excused: %s.",
				entry.Artifact, entry.Rule.ID, whyNot)
		}
	}
	part.Tally.Rewrite(func(entry reports.Entry) ([]reports.Entry, bool) {
		entries := replacements[keyOf(entry)]
		return entries, entries != nil
	})
}

// formerPaths maps each file to its path at the base: its own or, if it was
// moved, that of a file of its set which is gone and had the same content.
func formerPaths(now, old projectState) map[string]string {
	type content struct{ set, digest string }
	former := map[string]string{}
	gone := map[content][]string{}
	for _, name := range slices.Sorted(maps.Keys(old.files)) {
		key := content{old.files[name].group, old.digests[name]}
		if _, stays := now.files[name]; stays {
			former[name] = name
		} else if key.digest != "" && now.digests[name] == "" {
			gone[key] = append(gone[key], name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(now.files)) {
		key := content{now.files[name].group, now.digests[name]}
		if former[name] == "" && len(gone[key]) > 0 {
			former[name] = gone[key][0]
			gone[key] = gone[key][1:]
		}
	}
	return former
}

// digests returns the digest of each file that a plan has read, by its path.
func digests(p *Plan) map[string]string {
	byPath := map[string]string{}
	for _, binding := range p.Bindings() {
		byPath[binding.Path] = binding.SHA256
	}
	return byPath
}

// splitOld splits an entry into its new faults and its old ones. Lines do not count, since an edit moves them.
// Where it cannot tell them apart, it returns no entries, and says why.
func splitOld(entry, earlier reports.Entry, unchanged bool) (entries []reports.Entry, whyNot string) {
	someUnlisted := entry.Count > len(entry.Violations)
	switch {
	case !unchanged && entry.Outcome == reports.OutcomeBlocked:
		return nil, "the file was edited and cannot be judged, which could hide a new fault"
	case someUnlisted && entry.Count > earlier.Count:
		return nil, fmt.Sprintf("there were %d, and now there are %d", earlier.Count, entry.Count)
	case someUnlisted && !unchanged:
		return nil, fmt.Sprintf(
			"the file was edited, and with more than %d faults a new one cannot be told from the old",
			reports.Shown,
		)
	}
	fresh := entry
	fresh.Violations = nil
	old := fresh
	old.Outcome = reports.Passed
	old.Rule.Title = "no new fault; the base had these already, and they do not block: " + entry.Rule.Title
	unmatched := slices.Clone(earlier.Violations)
	for _, v := range entry.Violations {
		at := slices.IndexFunc(unmatched, func(other reports.Violation) bool { return other.Detail() == v.Detail() })
		if at < 0 {
			fresh.Violations = append(fresh.Violations, v)
			continue
		}
		old.Violations = append(old.Violations, v)
		unmatched = slices.Delete(unmatched, at, at+1)
	}
	fresh.Count = len(fresh.Violations)
	old.Count -= fresh.Count
	if old.Count == 0 {
		return []reports.Entry{fresh}, ""
	}
	return []reports.Entry{fresh, old}, ""
}
