package engine

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// A stored report, and the file that it was read from.
type stored struct {
	path string
	*reports.Report
}

// A merger combines stored reports. It believes them: only `verify` and the gate run anything again.
type merger struct {
	files *tree.Tree
	own   *reports.Part
}

// Merge combines the reports at paths. All the shards of one run give that run's own report.
// Any other set gives the worst of its verdicts, and must cover what validator.cue binds.
func Merge(paths []string, options Options) *reports.Report {
	m := &merger{files: tree.New(options.Files, options.Limits), own: reports.NewPart("", "")}
	var runs, incomplete []stored
	groups := m.group(m.read(paths))
	for _, group := range groups {
		if group[0].Request == nil || group[0].Request.Shard.Count == 0 {
			runs = append(runs, group[0])
		} else if whole := m.unshard(group); whole != nil {
			runs = append(runs, stored{group[0].path, whole})
		} else {
			incomplete = append(incomplete, group...)
		}
	}
	if len(groups) == 1 && len(groups[0][0].ShardParts) > 0 && !m.own.Tally.Has((*reports.Entry).IsFault) {
		return runs[0].Report
	}
	draft := reports.Draft{Kind: reports.KindMerged, Parts: []*reports.Part{m.own}, Bindings: m.files.Bindings()}
	for _, run := range runs {
		draft.Parts, draft.Bindings = append(draft.Parts, run.Parts()...), append(draft.Bindings, run.Bindings...)
		m.own.Tally.Checked(rules.GateAggregate.Rule(), run.path)
		if outcome := rules.OutcomeOf(run.Verdict); outcome != reports.Passed {
			m.own.Tally.Add(rules.GateAggregate.Rule(), outcome, reports.Violation{
				Position: reports.Position{Path: run.path},
				Field:    run.ContractID,
				Expected: "pass",
				Observed: string(run.Verdict),
			})
		}
	}
	m.checkBindings(runs)
	m.checkExpected(slices.Concat(runs, incomplete), options) // those have blocked the merge already
	return reports.Assemble(draft)
}

func (m *merger) block(path, hint, format string, args ...any) {
	m.own.Tally.Add(rules.GateCompleteness.Rule(), reports.Unjudged, reports.Violation{
		Position: reports.Position{Path: path},
		Message:  fmt.Sprintf(format, args...),
		Hint:     hint,
	})
}

func (m *merger) read(paths []string) (all []stored) {
	for _, path := range paths {
		path = m.files.Name(path)
		content, err := m.files.ReadFile(tree.Ref{Path: path, Role: reports.RoleReport, Typed: true})
		var report *reports.Report
		if err == nil {
			report, err = reports.Decode(content)
		}
		if err != nil {
			m.own.Unreadable(rules.GateCompleteness.Rule(), path, "report", err)
			continue
		}
		if report.Request != nil {
			if err := ValidateRequest(*report.Request); err != nil && report.Verdict != reports.Blocked {
				m.own.Unreadable(rules.GateCompleteness.Rule(), path, "report", err)
				continue
			}
		}
		if reports.Judge(report.Findings) != report.Verdict {
			m.block(
				path,
				"run it again, and keep the report as it is written",
				"the verdict is not what the report's findings add up to",
			)
		}
		m.own.Tally.Checked(rules.GateCompleteness.Rule(), path)
		all = append(all, stored{path, report})
	}
	return all
}

// group puts the shards of one request together, in the order of their numbers.
func (m *merger) group(all []stored) (groups [][]stored) {
	unsharded := func(s stored) reports.Request {
		request := *s.Request
		request.Shard.Index = 0
		return request
	}
	for _, s := range all {
		at := slices.IndexFunc(groups, func(group []stored) bool {
			return s.Request != nil && s.Request.Shard.Count > 0 && group[0].Request != nil &&
				reflect.DeepEqual(unsharded(s), unsharded(group[0]))
		})
		if at < 0 {
			groups = append(groups, []stored{s})
			continue
		}
		groups[at] = append(groups[at], s)
		slices.SortStableFunc(groups[at], func(a, b stored) int {
			return a.Request.Shard.Index - b.Request.Shard.Index
		})
	}
	return groups
}

func (m *merger) unshard(shards []stored) *reports.Report {
	const rerun = "run every shard on the same commit with the same build, and merge each report once"
	first, count := shards[0], shards[0].Request.Shard.Count
	var parts [][]reports.ShardPart
	for i, shard := range shards {
		switch index := shard.Request.Shard.Index; {
		case index <= i:
			m.block(shard.path, rerun, "shard %d of %d is repeated", index, count)
		case index > i+1:
			m.block(first.path, rerun, "shard %d of %d is missing", i+1, count)
		case len(shard.ShardParts) == 0:
			m.block(shard.path, rerun, "shard %d of %d holds no results to merge", index, count)
		case !slices.Equal(shard.Bindings, first.Bindings) || shard.ValidatorVersion != first.ValidatorVersion:
			m.block(shard.path, rerun, "this shard read other files than %s did, or another build wrote it", first.path)
		default:
			parts = append(parts, shard.ShardParts)
			continue
		}
		return nil
	}
	if len(shards) != count {
		m.block(first.path, rerun, "shard %d of %d is missing", len(shards)+1, count)
		return nil
	}
	merged, err := reports.MergeShards(parts)
	if err != nil {
		m.block(first.path, rerun, "%v", err)
		return nil
	}
	request := *first.Request
	request.Shard = reports.Shard{}
	return reports.Assemble(reports.Draft{Kind: first.Kind, Request: &request, Parts: merged, Bindings: first.Bindings})
}

// checkBindings holds the reports to one state of the project, and apart from each other.
func (m *merger) checkBindings(runs []stored) {
	digests := map[reports.Subject]string{}
	merged := m.files.Bindings()
	for _, run := range runs {
		m.own.Tally.Checked(rules.GateIndependence.Rule(), run.path)
		for _, binding := range run.Bindings {
			if earlier, seen := digests[binding.Subject()]; seen && earlier != binding.Fingerprint() {
				m.block(
					run.path,
					"write all the reports from one commit",
					"this report read another %s than an earlier one did",
					binding.Path,
				)
			}
			digests[binding.Subject()] = binding.Fingerprint()
			if slices.ContainsFunc(merged, func(b reports.Binding) bool { return b.SHA256 == binding.SHA256 }) {
				m.own.Tally.Add(
					rules.GateIndependence.Rule(),
					reports.Failed,
					reports.Violation{Position: reports.Position{Path: run.path},
						Message: "this report relies on " + binding.Path + ", which is one of the merged reports"},
				)
			}
		}
	}
}

// checkExpected asks for a report of each contract that validator.cue binds.
func (m *merger) checkExpected(runs []stored, options Options) {
	if !m.files.Has(contracts.ProjectFile) {
		m.own.Notef("There is no %s, so no set of reports was expected.", contracts.ProjectFile)
		return
	}
	plan := NewPlan(reports.Request{}, options)
	m.own.Tally.Absorb(&plan.refusals.Tally)
	today := digests(plan)
	for _, job := range plan.Jobs {
		covered := slices.ContainsFunc(runs, func(run stored) bool { return run.covers(job, today) })
		if job.Terms().bound && !covered {
			m.block(job.Terms().Contract.Path, "run it with --output, and merge that report too",
				"%s binds this contract, and no report covers it as it is today", contracts.ProjectFile)
		}
	}
}

// covers reports whether a report read a job's contract, with today's digests, and all of its artifacts.
func (s stored) covers(job Job, today map[string]string) bool {
	type reading struct {
		role reports.Role
		path string
	}
	read := map[reading]bool{}
	for _, binding := range s.Bindings {
		if digest := today[binding.Path]; digest != "" && digest != binding.SHA256 {
			return false
		}
		read[reading{binding.Role, binding.Path}] = true
	}
	contract := job.Terms().Contract.Path
	builtin := strings.HasPrefix(contract, contracts.BuiltinPrefix)
	if !builtin && !read[reading{reports.RoleContract, contract}] && !read[reading{reports.RoleInput, contract}] {
		return false
	}
	if migration, ok := job.(*MigrationJob); ok {
		return migration.isReadIn(s.Bindings)
	}
	for _, a := range job.Artifacts() {
		file := source.ParseLocation(a.Path).File
		if !read[reading{a.Role, a.Path}] && !read[reading{a.Role, file}] {
			return false
		}
	}
	return true
}
