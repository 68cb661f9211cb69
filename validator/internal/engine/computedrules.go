package engine

import (
	"cmp"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/checks/workflow"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// computedRules gives the contract's CUE what was read, and returns its rules with the arguments that it computes.
// A rule whose arguments cannot be computed is blocked, and left out. Files that break their schema are added to
// facts.Unreadable.
func (r *jobRun) computedRules(facts *rules.Facts) []*rules.Rule {
	git, gitErr := gitFacts(facts.History, r.Contract.GitFacts)
	sets, leftOut := r.givenSets(*facts)
	facts.Unreadable = leftOut
	given := data.NewObject([]string{"sets", "left_out", "git"}, []data.Value{sets, textList(leftOut), git})
	computed, err := r.Contract.Compute(given, r.env.guard)

	// Where a fact of git's is missing, that is the cause to report, and CUE's error is only its effect.
	causedByGit := err != nil && computed != nil && gitErr != nil
	if err != nil && !causedByGit {
		r.part.Tally.AddError(ContractValid.Rule(), reports.OutcomeBlocked, r.Contract.Path, err)
	}
	if computed == nil {
		return nil
	}
	r.part.Notes = append(r.part.Notes, computed.Notes...)
	var filled []contracts.Rule
	explained := false
	for _, rule := range r.rules {
		written := *rule.Rule
		written.Args = computed.Args[rule.ID]
		fault := computed.Faults[rule.ID]
		items := written.Args.Field("items")
		switch {
		case fault != nil:
			why := firstViolation(cmp.Or(gitErr, fault), rule.At)
			reported := rule.Reported()
			reported.Fix = cmp.Or(why.Hint, reported.Fix)
			r.part.Tally.Add(reported, reports.OutcomeBlocked, why)
			explained = true
		case items.Kind() == data.List && items.Len() == 0:
			r.part.Tally.Entry(rule.Reported(), facts.Artifact, reports.NotApplicable)
		default:
			filled = append(filled, written)
		}
	}
	if causedByGit && !explained {
		r.part.Tally.Add(
			ContractValid.Rule(),
			reports.OutcomeBlocked,
			firstViolation(gitErr, r.Contract.At("git_facts")),
		)
	}
	if watcher, ok := r.feed.(Watcher); ok {
		watcher.Computed(filled)
	}
	return rules.Bind(filled, r.env.checks, &r.part.Tally)
}

// firstViolation describes the first error in err. It lies at a position unless it has one of its own.
func firstViolation(err error, at reports.Position) reports.Violation {
	violation := reports.Violations("", err)[0]
	if violation.Path == "" {
		violation.Position = at
	}
	return violation
}

// givenSets returns the files of each set as the contract's CUE sees them. It leaves out each file that breaks its
// schema, so that the CUE can rely on the shape of the rest.
func (r *jobRun) givenSets(facts rules.Facts) (sets data.Value, leftOut []string) {
	malformed := map[string]bool{}
	for _, entry := range r.part.Tally.Entries() {
		if entry.Rule.ID == schema.Check.ID && entry.IsFault() && !malformed[entry.Artifact] {
			malformed[entry.Artifact] = true
			leftOut = append(leftOut, entry.Artifact)
			// Without this, a base that excuses the schema fault would let any edit of the file through.
			rule := allApplied.Rule()
			rule.Fix = "make each file listed meet its schema first"
			r.part.Tally.Add(rule, reports.OutcomeBlocked, reports.Violation{
				Position: reports.Position{Path: entry.Artifact},
				Message:  "the rules over all files were not applied to this one",
			})
		}
	}
	sets = data.NewObject(nil, nil)
	written := r.Contract.Document.Field("sets")
	for i, name := range written.Names() {
		var entries []data.Value
		for at, document := range workflow.Addressed(facts.Sets[name]) {
			if !malformed[document.Path] {
				content := withDefaults(document.Value, written.Items()[i].Field("defaults"))
				entry := []data.Value{data.NewText(document.Path), data.NewText(at), content}
				entries = append(entries, data.NewObject([]string{"path", "at", "data"}, entry))
			}
		}
		sets = sets.With(name, data.NewList(entries...))
	}
	return sets, slices.Concat(facts.Unreadable, leftOut)
}

// withDefaults drops the null fields of a value, at any depth, and adds the fields of defaults that it then lacks.
func withDefaults(value, defaults data.Value) data.Value {
	switch value.Kind() {
	case data.List:
		parts := &data.Parts{}
		for _, item := range value.Items() {
			parts.Items = append(parts.Items, withDefaults(item, data.Value{}))
		}
		return data.Composite(data.List, parts)
	case data.Object:
		return objectWithDefaults(value, defaults)
	default:
		return value
	}
}

func objectWithDefaults(object, defaults data.Value) data.Value {
	parts := &data.Parts{}
	for i, name := range object.Names() {
		if item := object.Items()[i]; item.Kind() != data.Null {
			parts.Names = append(parts.Names, name)
			parts.Items = append(parts.Items, withDefaults(item, defaults.Field(name)))
		}
	}
	for i, name := range defaults.Names() {
		if kind := object.Field(name).Kind(); kind == data.Absent || kind == data.Null {
			parts.Names = append(parts.Names, name)
			parts.Items = append(parts.Items, defaults.Items()[i])
		}
	}
	return data.Composite(data.Object, parts)
}

// gitFacts returns those of the wanted facts that git can give, and why the first of the others is missing.
func gitFacts(history checks.History, wanted []string) (facts data.Value, firstErr error) {
	facts = data.NewObject(nil, nil)
	for _, name := range wanted {
		fact, err := gitFact(history, name)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		facts = facts.With(name, fact)
	}
	return facts, firstErr
}

func gitFact(history checks.History, name string) (data.Value, error) {
	switch {
	case history == nil:
		return data.Value{}, checks.ErrNoHistory()
	case name == "changed":
		paths, err := history.Changed()
		return textList(paths), err
	case name == "branch":
		branch, err := history.Branch()
		return data.NewText(branch), err
	default:
		head, err := history.Head()
		return data.NewText(head), err
	}
}

func textList(texts []string) data.Value {
	items := make([]data.Value, len(texts))
	for i, text := range texts {
		items[i] = data.NewText(text)
	}
	return data.NewList(items...)
}
