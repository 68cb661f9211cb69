package checks

import (
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// A Document is a value and the file that it lies in.
type Document struct {
	Path  string
	Value data.Value
}

// At returns the position of a value of the document.
func (d Document) At(value data.Value) reports.Position {
	if at := value.Position(d.Path); at.Line > 0 {
		return at
	}
	return d.Value.Position(d.Path)
}

// A Pass applies one rule to the facts of a run.
type Pass struct {
	Rule *contracts.Rule
	// Scope holds what the rule's paths can start at.
	Scope *Scope
	// Sets holds the readable documents of a contract's sets, by name and then by path.
	Sets map[string][]Document
	// Unreadable lists the files of those sets that are there and could not be read.
	Unreadable []string
	// History is nil outside git, and for a rule on single files.
	History History
	// AllowEmpty is set where the contract lets an empty set pass.
	AllowEmpty bool
	// Report counts a violation. A value of the data goes in its Key, Expected or Observed, never in its Message.
	Report func(reports.Outcome, reports.Violation)
}

// Fail counts a violation of the rule.
func (p *Pass) Fail(violation reports.Violation) { p.Report(reports.Failed, violation) }

// A Screen keeps values out of violations. The zero Screen hides nothing.
type Screen struct {
	// Private values, those of a database, are kept for the user's own terminal only.
	Private bool
	// Redacted lists the top-level fields whose values appear nowhere.
	Redacted []string
}

// Redacts reports whether the value at a path within a record may hold something redacted.
func (s Screen) Redacts(field string) bool {
	if len(s.Redacted) == 0 {
		return false
	}
	path, err := data.ParsePath(field)
	hasName := slices.ContainsFunc(path, func(step data.Step) bool { return step.Index == data.Named })
	if err != nil || !hasName {
		return true // it may be the whole record
	}
	return s.redactsName(field) || slices.ContainsFunc(path, func(step data.Step) bool {
		return s.redactsName(step.Name)
	})
}

func (s Screen) redactsName(name string) bool {
	return slices.ContainsFunc(s.Redacted, func(redacted string) bool {
		return data.FoldName(redacted) == data.FoldName(name)
	})
}

// Apply hides the value that a violation observed. What it expected comes from the contract, and stays.
func (s Screen) Apply(violation reports.Violation) reports.Violation {
	if !s.Private && len(s.Redacted) == 0 {
		return violation
	}
	path, _ := data.ParsePath(violation.Field) // what is no path has no inner names
	hide := func(innerNames bool) {
		if violation.Observed != "" {
			violation.Observed = reports.Redacted
		}
		if innerNames && len(path) > 1 { // the names within a value are data too
			violation.Field = path[:1].String() + "." + reports.Redacted
		}
	}
	if s.Redacts(violation.Field) {
		hide(len(path) > 1 && s.Redacts(path[:1].String()))
	}
	if s.Private {
		violation.Private = new(violation)
		hide(true)
	}
	return violation
}
