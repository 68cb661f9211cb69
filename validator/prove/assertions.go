package prove

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// attempts bounds the search for a record that an assertion is false of.
const attempts = 20000

func (p *prover) proveAssertions(s sample) {
	for _, assertion := range s.job.Terms().Contract.Assertions {
		var subjects []subject
		for _, each := range p.subjects(s.trial, assertion.ID) {
			if each.value.Kind() != data.List {
				subjects = append(subjects, each)
				continue
			}
			for _, item := range trimmed(each.value).Items() {
				subjects = append(subjects, subject{each.place, item})
			}
		}
		switch {
		case len(subjects) == 0:
			p.reportNoSubject(assertion.At, assertion.ID)
		case p.breakAssertion(s.trial, assertion, subjects):
			p.part.Tally.Checked(ruleCanFail.Rule(), assertion.At.Path)
		default:
			p.report(ruleCanFail, reports.Failed, reports.Violation{
				Position: assertion.At,
				Field:    assertion.ID,
				Message:  "the assertion is true of every value tried: " + assertion.Assert,
				Hint:     "write it so that a wrong record makes it false, or remove it",
			})
		}
	}
}

// breakAssertion reports whether some record makes an assertion false. It searches with the evaluator alone,
// which is quick, and has the engine confirm what it finds.
func (p *prover) breakAssertion(t *trial, assertion contracts.Assertion, subjects []subject) bool {
	terms := t.job.Terms()
	compiler := expr.NewCompiler(terms.Contract, cmp.Or(assertion.On, reports.RoleDerived), terms.Tables)
	compiled, err := compiler.Compile(assertion.Assert)
	if err != nil {
		return false // it would have blocked the plain run
	}
	env := compiler.NewEnv()
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // the search must repeat
	pools := poolsFor(t, assertion.Assert, compiled.Reads, subjects)
	for attempt := range attempts {
		subject := subjects[attempt%len(subjects)]
		kept := t.pieces[subject.place]
		shape := kept.shapeOf(subject.value)
		mutant := subject.value
		// Each subject is first tried as it is. After that, two fields in three get another value.
		for i, field := range compiled.Reads {
			if attempt >= len(subjects) && random.IntN(3) > 0 {
				mutant = set(mutant, field.PathIn(shape), pools[i][random.IntN(len(pools[i]))])
			}
		}
		record := data.RecordOf(mutant)
		record.Shape = kept.shapeOf(mutant)
		env.Load(&record)
		holds := compiled.Holds(env) && !env.Failed()
		env.TakeFault()
		if !holds && p.ctx.Err() == nil && p.engineRefuses(t, assertion, subject.place, mutant, subjects) {
			return true
		}
	}
	return false
}

// engineRefuses reports whether an assertion fails in a run on a mutant.
func (p *prover) engineRefuses(
	t *trial, assertion contracts.Assertion, at place, mutant data.Value, subjects []subject,
) bool {
	// The subjects come along, because an assertion is blocked unless each of its fields occurs.
	values := []data.Value{mutant}
	for _, other := range subjects {
		values = append(values, other.value)
	}
	if at.part == documents {
		values = []data.Value{data.NewList(values...)}
	}
	// The values are judged as a file of their own, which is read with the settings of the derived side.
	side := t.job.Terms().Contract.Derived
	if assertion.On == reports.RoleSource {
		side = t.job.Terms().Contract.Source
	}
	assertion.On = ""
	alone := t.alone(at, values...).withTerms(func(j *engine.JobTerms) {
		j.Contract.Assertions = []contracts.Assertion{assertion}
		j.Contract.Derived = side
	})
	return p.breaks(alone, assertion.ID)
}

// poolsFor returns the values to try in each field. They keep its type, since nearly any
// expression has no result for a value of another, and so would seem able to fail.
func poolsFor(t *trial, expression string, fields []*expr.Field, subjects []subject) [][]data.Value {
	seen := make([][]data.Value, len(fields))
	for i, field := range fields {
		for _, subject := range subjects {
			shape := t.pieces[subject.place].shapeOf(subject.value)
			value := field.PathIn(shape).Get(subject.value)
			if !value.IsEmpty() && len(seen[i]) < itemsKept {
				seen[i] = append(seen[i], value)
			}
		}
	}
	written := literalsOf(expression)
	candidates := slices.Concat(written.values, oddValues(), extremes)
	for _, value := range slices.Concat(seen...) {
		candidates = append(candidates, value, changed(value))
	}
	pools := make([][]data.Value, len(fields))
	for i := range fields {
		for _, candidate := range candidates {
			if written.fits(candidate, seen[i]) {
				pools[i] = append(pools[i], candidate)
			}
		}
	}
	return pools
}

// fits reports whether a value is worth trying in a field that has been seen to hold some others.
func (l *literals) fits(candidate data.Value, seen []data.Value) bool {
	if len(seen) == 0 || candidate.Kind() == data.Null && l.hasNull {
		return true
	}
	return slices.ContainsFunc(seen, func(like data.Value) bool {
		return typeOf(like) == typeOf(candidate) || like.IsText() && candidate.IsText() && l.hasText
	})
}

var extremes = []data.Value{
	number("1"),
	number("-1"),
	number("0.001"),
	number("1000000000000000"),
	number("-1000000000000000"),
	data.NewText("0001-01-01"),
	data.NewText("9999-12-31"),
	data.NewText("0001-01-01T00:00:00Z"),
	data.NewText("9999-12-31T00:00:00Z"),
}

// typeOf gives a cell the type that it is spelt as.
func typeOf(v data.Value) data.Kind {
	_, isNumber := v.Number()
	_, isBool := v.Bool()
	switch {
	case v.Kind() == data.Cell && isNumber:
		return data.Number
	case isBool:
		return data.Bool
	case v.IsText():
		return data.Text
	default:
		return v.Kind()
	}
}
