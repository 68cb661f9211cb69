package reconcile

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
)

// A total is a compiled control total. Each side's values are encoded as the source of a mapping is.
type total struct {
	contracts.Total
	source, derived *field
}

func (p *Plan) compileTotals() error {
	var problems []error
	for _, written := range p.contract.Totals {
		t, err := p.compileTotal(written)
		p.totals = append(p.totals, t)
		problems = append(problems, placed(err, written.At))
	}
	return errors.Join(problems...)
}

func (p *Plan) compileTotal(written contracts.Total) (*total, error) {
	t := &total{Total: written}
	if t.Aggregate != contracts.Count {
		t.Tolerance = cmp.Or(t.Tolerance, p.contract.Tolerance)
	}
	t.Name = cmp.Or(t.Name, string(t.Aggregate)+" of "+cmp.Or(t.Derived, "records"))
	if t.Derived == "" && (t.Aggregate != contracts.Count || t.Source != "") {
		return t, reports.Problemf(t.At, "the total names no derived field").
			WithHint(`write {aggregate: "sum", derived: "total"}`)
	}
	var mapping *field
	if at := slices.IndexFunc(p.fields, func(f *field) bool { return f.DerivedPath == t.Derived }); at >= 0 {
		mapping = p.fields[at]
	}
	var source, derived *expr.Expr
	var badSource, badDerived error
	if mapping != nil {
		source, derived = mapping.expected, cmp.Or(mapping.parsed, mapping.observed)
	} else {
		derived, badDerived = operand(p.derivedCompiler, t.Derived)
	}
	if isExtreme(t.Aggregate) && mapping != nil && mapping.hasSpelling && !mapping.numeric {
		source, derived = mapping.spelt()
	}
	if mapping == nil || t.Source != "" {
		source, badSource = operand(p.sourceCompiler, cmp.Or(t.Source, t.Derived))
	}
	if err := cmp.Or(badDerived, badSource); err != nil {
		return t, err
	}
	if t.Aggregate == contracts.Sum || source.Kind == expr.Numeric && t.Aggregate != contracts.Count {
		source, derived = p.sourceCompiler.AsNumber(source), p.derivedCompiler.AsNumber(derived)
	}
	if isExtreme(t.Aggregate) {
		source = p.sourceCompiler.ForOrdering(source)
		// A derived side that declares nothing may hold a copy of the source's text.
		if mapping == nil || !mapping.hasSpelling {
			derived = p.derivedCompiler.ForOrdering(derived)
		}
	}
	if t.Tolerance != nil {
		source, derived = source.Approximate(), derived.Approximate()
	}
	optional := contracts.Mapping{Optional: mapping != nil && (mapping.Optional || mapping.Inferred)}
	t.source, t.derived = &field{Mapping: optional, expected: source}, &field{Mapping: optional, expected: derived}
	if mapping != nil {
		t.source.raw, t.derived.raw = mapping.raw, mapping.stored
	}
	p.computed = append(
		p.computed,
		computation{source, reports.RoleSource, t.At},
		computation{derived, reports.RoleDerived, t.At},
	)
	return t, nil
}

func isExtreme(aggregate contracts.Aggregate) bool {
	return aggregate == contracts.Min || aggregate == contracts.Max
}

// operand compiles what a total sums up: an expression, a name with spaces in it, or each record.
func operand(c expr.Compiler, text string) (*expr.Expr, error) {
	x, err := c.Compile(cmp.Or(text, "1"))
	if err != nil && !strings.ContainsAny(text, `()[]*+/"`) {
		return c.Path(text), nil
	}
	return x, err
}

func (s *scanner) addToTotals(record *data.Record) error {
	for i, t := range s.run.totals {
		f := t.derived
		if s.source {
			f = t.source
		}
		s.part = f.expect(s.part[:0], s.env)
		if s.env.Failed() {
			return s.ambiguity(record, t.Name, s.run.hides(f.expected))
		}
		s.totals[i].add(t.Aggregate, s.part)
	}
	return nil
}

func (s *side) total(number int, t *total) payload {
	var whole accumulator
	for _, scanner := range s.scanners {
		whole.merge(t.Aggregate, &scanner.totals[number])
	}
	if t.Aggregate == contracts.Sum {
		whole.count++ // the sum of nothing is 0
	}
	return whole.result(nil, t.Aggregate, false)
}

func (r *Run) judgeTotals(tally *reports.Tally) []reports.Total {
	var judged []reports.Total
	for i, t := range r.totals {
		source, derived := r.source.total(i, t), r.derived.total(i, t)
		redacted := r.hides(t.source.expected) || r.hides(t.derived.expected)
		violation, differs := t.violation(source, derived, redacted)
		tally.Checked(Totals.Rule(), r.derived.files[0])
		if differs {
			violation.Position = reports.Position{Path: r.derived.files[0]}
			violation.Field = t.Name
			violation.Related = t.At
			tally.Add(Totals.Rule(), reports.Failed, r.screened(violation))
		}
		shown := reports.Total{
			Name:    t.Name,
			Source:  show(source.decode(), redacted || r.Private),
			Derived: show(derived.decode(), redacted || r.Private),
			Equal:   !differs,
		}
		x, isNumber := source.decode().Number()
		y, bothAre := derived.decode().Number()
		if t.Tolerance != nil && isNumber && bothAre {
			shown.Tolerance = t.Tolerance.String()
			if !differs && !redacted {
				shown.Difference = x.Sub(y).Abs().String()
			}
		}
		judged = append(judged, shown)
	}
	return judged
}

// violation says how the two sides of a total fail to agree, if they do.
func (t *total) violation(source, derived payload, redacted bool) (_ reports.Violation, differs bool) {
	want, got := source.decode(), derived.decode()
	switch {
	case source[0] == tagFault:
		return faultViolation(source.asFault(), "", redacted), true
	case derived[0] == tagFault:
		return faultViolation(derived.asFault(), "", redacted), true
	case !t.within(want, got):
		return reports.Violation{Expected: show(want, redacted), Observed: show(got, redacted)}, true
	case t.Expected.Kind() != data.Absent && (!t.within(t.Expected, want) || !t.within(t.Expected, got)):
		return reports.Violation{
			Expected: show(t.Expected, redacted),
			Observed: show(got, redacted),
			Message:  "the two sides agree, but not with the contract's figure",
		}, true
	default:
		return reports.Violation{}, false
	}
}

func (t *total) within(expected, observed data.Value) bool {
	x, isNumber := expected.Number()
	y, bothAre := observed.Number()
	return data.Equal(expected, observed) || isNumber && bothAre && t.Tolerance.Allows(x, y)
}
