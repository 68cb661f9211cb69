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

// A storedReport is a report, and the file that it was read from.
type storedReport struct {
	path string
	*reports.Report
}

// isShard reports whether the report is that of one shard of a run.
func (s storedReport) isShard() bool { return s.Request != nil && s.Request.Shard.Count > 0 }

// A merger combines stored reports. It believes them: only `verify` and the gate run anything again.
type merger struct {
	files *tree.Tree
	// own holds what the merge itself finds.
	own *reports.Part
}

// Merge combines the reports at paths. All the shards of one run give that run's own report.
// Any other set gives the worst of its verdicts, and must cover what validator.cue binds.
func Merge(paths []string, options Options) *reports.Report {
	m := &merger{files: tree.New(options.Files, options.Limits), own: reports.NewPart("", "")}
	var runs, incomplete []storedReport
	groups := groupByRun(m.read(paths))
	for _, group := range groups {
		if !group[0].isShard() {
			runs = append(runs, group[0])
			continue
		}
		if whole := m.joinShards(group); whole != nil {
			runs = append(runs, storedReport{path: group[0].path, Report: whole})
		} else {
			incomplete = append(incomplete, group...)
		}
	}
	shardsOfOneRun := len(groups) == 1 && len(groups[0][0].ShardParts) > 0
	if shardsOfOneRun && !m.own.Tally.Has((*reports.Entry).IsFault) {
		return runs[0].Report
	}

	draft := reports.Draft{Kind: reports.KindMerged, Parts: []*reports.Part{m.own}, Bindings: m.files.Bindings()}
	for _, run := range runs {
		draft.Parts = append(draft.Parts, run.Parts()...)
		draft.Bindings = append(draft.Bindings, run.Bindings...)
		m.checkVerdict(run)
	}
	m.checkBindings(runs)
	// An incomplete set of shards has blocked the merge already, so its contract is not reported as missing too.
	m.checkExpected(slices.Concat(runs, incomplete), options)
	return reports.Assemble(draft)
}

// checkVerdict carries a report's verdict over into the merge.
func (m *merger) checkVerdict(run storedReport) {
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

func (m *merger) block(path, hint, format string, args ...any) {
	m.own.Tally.Add(rules.GateCompleteness.Rule(), reports.OutcomeBlocked, reports.Violation{
		Position: reports.Position{Path: path},
		Message:  fmt.Sprintf(format, args...),
		Hint:     hint,
	})
}

// read returns the reports that can be read. Each of the others blocks the merge.
func (m *merger) read(paths []string) (all []storedReport) {
	for _, path := range paths {
		path = m.files.Name(path)
		report, err := m.readOne(path)
		if err != nil {
			m.own.Unreadable(rules.GateCompleteness.Rule(), path, "report", err)
			continue
		}
		if reports.Judge(report.Findings) != report.Verdict {
			const hint = "run it again, and keep the report as it is written"
			m.block(path, hint, "the verdict is not what the report's findings add up to")
		}
		m.own.Tally.Checked(rules.GateCompleteness.Rule(), path)
		all = append(all, storedReport{path: path, Report: report})
	}
	return all
}

func (m *merger) readOne(path string) (*reports.Report, error) {
	content, err := m.files.ReadFile(tree.Ref{Path: path, Role: reports.RoleReport, Typed: true})
	if err != nil {
		return nil, err
	}
	report, err := reports.Decode(content)
	if err != nil {
		return nil, err
	}
	// The engine blocks on a request that makes no sense, so it wrote no other report for one.
	if report.Request != nil && report.Verdict != reports.Blocked {
		if err := ValidateRequest(*report.Request); err != nil {
			return nil, err
		}
	}
	return report, nil
}

// groupByRun puts the shards of one request together, in the order of their numbers. Any other report stands alone.
func groupByRun(all []storedReport) (groups [][]storedReport) {
	for _, s := range all {
		at := slices.IndexFunc(groups, func(group []storedReport) bool { return areShardsOfOneRun(s, group[0]) })
		if at < 0 {
			groups = append(groups, []storedReport{s})
			continue
		}
		groups[at] = append(groups[at], s)
		slices.SortStableFunc(groups[at], func(a, b storedReport) int {
			return a.Request.Shard.Index - b.Request.Shard.Index
		})
	}
	return groups
}

// areShardsOfOneRun reports whether two shards' requests differ in nothing but the shard's number.
func areShardsOfOneRun(a, b storedReport) bool {
	if !a.isShard() || !b.isShard() {
		return false
	}
	request := *a.Request
	request.Shard.Index = b.Request.Shard.Index
	return reflect.DeepEqual(request, *b.Request)
}

// joinShards returns the report of a whole run from its shards, which are in order. If they are not exactly the
// shards of one run, it blocks the merge and returns nil.
func (m *merger) joinShards(shards []storedReport) *reports.Report {
	const rerun = "run every shard on the same commit with the same build, and merge each report once"
	first := shards[0]
	count := first.Request.Shard.Count
	var parts [][]reports.ShardPart
	for i, shard := range shards {
		switch index := shard.Request.Shard.Index; {
		case index < i+1:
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

// checkBindings requires that the reports agree on all that they read, and that none of them read another.
func (m *merger) checkBindings(runs []storedReport) {
	digests := map[reports.Subject]string{}
	merged := m.files.Bindings()
	for _, run := range runs {
		m.own.Tally.Checked(rules.GateIndependence.Rule(), run.path)
		for _, binding := range run.Bindings {
			if earlier, seen := digests[binding.Subject()]; seen && earlier != binding.Fingerprint() {
				const hint = "write all the reports from one commit"
				m.block(run.path, hint, "this report read another %s than an earlier one did", binding.Path)
			}
			digests[binding.Subject()] = binding.Fingerprint()
			if slices.ContainsFunc(merged, func(b reports.Binding) bool { return b.SHA256 == binding.SHA256 }) {
				m.own.Tally.Add(rules.GateIndependence.Rule(), reports.Failed, reports.Violation{
					Position: reports.Position{Path: run.path},
					Message:  "this report relies on " + binding.Path + ", which is one of the merged reports",
				})
			}
		}
	}
}

// checkExpected asks for a report of each contract that validator.cue binds.
func (m *merger) checkExpected(runs []storedReport, options Options) {
	if !m.files.Has(contracts.ProjectFile) {
		m.own.Notef("There is no %s, so no set of reports was expected.", contracts.ProjectFile)
		return
	}
	plan := NewPlan(reports.Request{}, options)
	m.own.Tally.Absorb(&plan.refusals.Tally)
	today := digests(plan)
	for _, job := range plan.Jobs {
		covered := slices.ContainsFunc(runs, func(run storedReport) bool { return run.covers(job, today) })
		if job.Terms().bound && !covered {
			m.block(job.Terms().Contract.Path, "run it with --output, and merge that report too",
				"%s binds this contract, and no report covers it as it is today", contracts.ProjectFile)
		}
	}
}

// covers reports whether a report read a job's contract, with today's digests, and all of its artifacts.
func (s storedReport) covers(job Job, today map[string]string) bool {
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
