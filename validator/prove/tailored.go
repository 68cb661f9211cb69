package prove

import (
	"cmp"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/planner"
	"github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// tailored returns mutants for the built-in checks that honest files may give nothing to
// corrupt: a project can have no result, a ticket no parent, and a release no follow-up.
func tailored(t *trial, rule contracts.Rule, check *checks.Check) []*trial {
	id := data.NewText(invented)
	other := data.NewText("another")
	ticket := func(t *trial, name string, parent data.Value) *trial {
		front := object("ticket_id", id).With("parent_ticket_id", parent)
		return t.withFile(railyard.TicketSet, name, object("front_matter", front))
	}
	switch check {
	case railyard.IDsUnique:
		if rule.Path() == "" {
			return []*trial{ticket(ticket(t, "first.md", other), "second.md", other)}
		}
		return t.inFirstFile(rule, func(v data.Value, path data.Path) data.Value {
			list := path[:max(slices.Index(path, each), 0)]
			return put(set(v, path, id), list, repeated)
		})
	case railyard.IDMatchesFileName, railyard.TitleNamesID:
		return t.inFirstFile(rule, func(v data.Value, path data.Path) data.Value { return set(v, path, id) })
	case railyard.ReferencesResolve:
		return []*trial{ticket(t, "orphan.md", other)}
	case railyard.ReferencesHaveNoCycle:
		return []*trial{ticket(t, "own-parent.md", id)}
	case railyard.ResultHasTicket:
		return []*trial{t.withFile(railyard.ResultSet, "stray.result.json", object("ticket_id", id))}
	case railyard.DoneHasNoFailure:
		return t.inFirstFile(rule, func(v data.Value, _ data.Path) data.Value {
			failed := data.NewList(object("status", data.NewText("fail")))
			return v.With("runner_status", data.NewText("done")).With("validation", failed)
		})
	case railyard.VerdictAgrees:
		return t.inFirstFile(rule, func(v data.Value, _ data.Path) data.Value {
			return v.With("overall_verdict", data.NewText("fail")).With("findings", data.NewList())
		})
	case planner.FollowupsTracked:
		untracked := object("tracked", data.NewBool(false))
		return slices.Collect(mutantsAt(t, cmp.Or(rule.Path(), "followups"), to(data.NewList(untracked))))
	case planner.ReleaseCoverage:
		uncovered := object("path", id).With("user_visible", data.NewBool(true))
		return slices.Collect(mutantsAt(t, cmp.Or(rule.Path(), "changed_files_summary"), to(data.NewList(uncovered))))
	case planner.CommandsPassed:
		return slices.Collect(mutantsAt(t, cmp.Or(rule.Path(), "validation_command_outputs"), to(data.NewList())))
	default:
		return nil
	}
}

func object(name string, value data.Value) data.Value {
	return data.NewObject([]string{name}, []data.Value{value})
}

// withFile returns the trial with one more document in a set.
func (t *trial) withFile(set, name string, document data.Value) *trial {
	t = t.with(place{part: documents, role: reports.RoleArtifact, path: name}, document)
	return withJob(t, func(j *engine.SetJob) { j.AddFile(set, name) })
}

// inFirstFile returns the mutant whose only file is the first, edited at the rule's path, under a name with the
// rule's suffix.
func (t *trial) inFirstFile(rule contracts.Rule, edit func(data.Value, data.Path) data.Value) []*trial {
	job, ok := t.job.(*engine.FileJob)
	if !ok || len(job.Files) == 0 {
		return nil
	}
	path, _ := data.ParsePath(rule.Path()) // a rule may have no path
	file := job.Files[0]
	t, file = t.copied(file, file.Path+rule.Args.Field("suffix").Text())
	t = t.edited(placeOf(file, documents), data.Path{each}, func(v data.Value) data.Value { return edit(v, path) })
	return []*trial{withJob(t, func(j *engine.FileJob) { j.Files = []engine.Artifact{file} })}
}
