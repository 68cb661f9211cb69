package reconcile

import (
	"slices"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
)

// This file decides which values a report may show.

// spreadRedaction hides every field that is made from one which a redacted mapping reads.
func (p *Plan) spreadRedaction() {
	var source, derived checks.Screen
	for _, f := range p.fields {
		if f.Redact {
			source.Redacted = append(source.Redacted, expr.Names(f.expected.Reads)...)
		}
	}
	for _, f := range p.fields {
		f.redacted = f.Redact || slices.ContainsFunc(expr.Names(f.expected.Reads), source.Redacts)
		if f.redacted {
			derived.Redacted = append(derived.Redacted, expr.Names(f.stored.Reads)...)
		}
	}
	for _, f := range p.fields {
		readsOthers := len(f.observed.Reads) > 1
		f.redacted = f.redacted || readsOthers && slices.ContainsFunc(expr.Names(f.observed.Reads), derived.Redacts)
	}
}

// redactedNames lists the top-level fields of either side whose values appear nowhere.
func (p *Plan) redactedNames() []string {
	var names []string
	for _, f := range p.fields {
		if f.redacted {
			names = append(names, expr.Names(f.observed.Reads)...)
		}
		if f.Redact {
			names = append(names, expr.Names(f.expected.Reads)...)
		}
	}
	return names
}

// Redacts returns a test of whether a contract hides the values of a column, on either side. It needs no data.
// A contract that cannot be compiled may hide any.
func Redacts(c *contracts.Contract) func(column string) bool {
	tables := expr.Tables{}
	for name := range c.Lookups {
		tables[name] = expr.NewTable()
	}
	plan, err := Compile(c, tables)
	if err != nil || plan.finish() != nil {
		return func(string) bool { return true }
	}
	return newNameSet(true, plan.redactedNames()).has
}

// Screen returns what keeps this run's hidden values out of the violations of other checks.
func (r *Run) Screen() checks.Screen { return checks.Screen{Private: r.Private, Redacted: r.redacted} }

// hides reports whether an expression reads a redacted field.
func (r *Run) hides(x *expr.Expr) bool {
	return x != nil && slices.ContainsFunc(expr.Names(x.Reads), r.Screen().Redacts)
}

// screened names the violation's table, and keeps a database's values for the user's own terminal.
func (r *Run) screened(violation reports.Violation) reports.Violation {
	violation.Table = r.contract.Table
	return keptPrivate(violation, r.Private)
}

func keptPrivate(violation reports.Violation, private bool) reports.Violation {
	if !private {
		return violation
	}
	violation.Private = new(violation)
	for _, text := range []*string{&violation.Key, &violation.Expected, &violation.Observed} {
		*text = hiddenIf(*text != "", *text)
	}
	return violation
}

func hiddenIf(hidden bool, text string) string {
	if hidden {
		return reports.Redacted
	}
	return text
}

func show(value data.Value, redacted bool) string { return hiddenIf(redacted, value.String()) }

func (r *Run) keyIsRedacted() bool {
	return slices.ContainsFunc(r.keys, func(f *field) bool { return f.redacted })
}

func (r *Run) showKey(key []byte) string { return hiddenIf(r.keyIsRedacted(), r.keyText(key)) }

// showKeyOf hides the key of an orphan where any field is redacted: if the record's columns have shifted, the
// redacted value could be in the key.
func (r *Run) showKeyOf(key []byte, orphan bool) string {
	return hiddenIf(orphan && len(r.redacted) > 0 && len(r.keys) > 0, r.showKey(key))
}

// showRow hides a whole row that has a redacted field: a wrong row may hold that value in any of them.
func (r *Run) showRow(row record) string {
	if len(r.redacted) > 0 {
		return reports.Redacted
	}
	return r.rowText(row)
}

// showsNames reports whether the names of a side's fields may be shown. In a table that lacks its header they are
// a row of data. That may be so when a mapped field is not found, and it matters when a field is redacted.
func (r *Run) showsNames(s *side) bool {
	return len(r.redacted) == 0 ||
		!slices.ContainsFunc(s.program.Fields(), func(f *expr.Field) bool { return !s.has(f) })
}

// A leakGuard tells whether a wrong value of one pair could be, or hold, a redacted one that went to the wrong field.
type leakGuard struct {
	hidesAll bool
	secrets  []string // in lower case
}

func (r *Run) leakGuardFor(source record, found []contrast) leakGuard {
	if len(r.redacted) == 0 {
		return leakGuard{}
	}
	guard := leakGuard{hidesAll: slices.ContainsFunc(found, func(c contrast) bool { return c.redacted })}
	for f, value := range r.valuesOf(source) {
		if f.redacted && !value.IsEmpty() {
			guard.secrets = append(guard.secrets, strings.ToLower(value.Text()))
		}
	}
	return guard
}

func (g leakGuard) hides(observed data.Value) bool {
	if g.hidesAll || len(g.secrets) == 0 {
		return g.hidesAll
	}
	shown := strings.ToLower(observed.String())
	return slices.ContainsFunc(g.secrets, func(secret string) bool { return strings.Contains(shown, secret) })
}
