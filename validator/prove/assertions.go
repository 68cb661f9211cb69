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

// breakAssertion searches with the evaluator alone, which is quick, and has the engine confirm what it finds.
func (p *prover) breakAssertion(t *trial, assertion contracts.Assertion, subjects []subject) bool {
	side, role := t.job.Terms().Contract.Derived, cmp.Or(assertion.On, reports.RoleDerived)
	if role == reports.RoleSource {
		side = t.job.Terms().Contract.Source
	}
	compiler := expr.NewCompiler(t.job.Terms().Contract, role, t.job.Terms().Tables)
	compiled, err := compiler.Compile(assertion.Assert)
	if err != nil {
		return false // it would have blocked the plain run
	}
	env, random, pools := compiler.NewEnv(), rand.New(
		rand.NewPCG(1, 1),
	), poolsFor(
		t,
		assertion.Assert,
		compiled.Reads,
		subjects,
	) //nolint:gosec // the search must repeat
	assertion.On = ""
	for attempt := range attempts {
		subject := subjects[attempt%len(subjects)]
		shape, mutant := t.pieces[subject.place].shapeOf(subject.value), subject.value
		for i, field := range compiled.Reads {
			if attempt >= len(subjects) && random.IntN(3) > 0 {
				mutant = set(mutant, field.PathIn(shape), pools[i][random.IntN(len(pools[i]))])
			}
		}
		record := data.RecordOf(mutant)
		record.Shape = t.pieces[subject.place].shapeOf(mutant)
		env.Load(&record)
		holds := compiled.Holds(env) && !env.Failed()
		env.TakeFault()
		if holds || p.ctx.Err() != nil {
			continue
		}
		values := []data.Value{mutant}
		for _, other := range subjects { // an assertion is blocked unless each of its fields occurs
			values = append(values, other.value)
		}
		if subject.part == documents {
			values = []data.Value{data.NewList(values...)}
		}
		if p.breaks(t.alone(subject.place, values...).withTerms(func(j *engine.JobTerms) {
			j.Contract.Assertions, j.Contract.Derived = []contracts.Assertion{assertion}, side
		}), assertion.ID) {
			return true
		}
	}
	return false
}

// poolsFor returns the values to try in each field. They keep its type, since nearly any
// expression has no result for a value of another, and so would seem able to fail.
func poolsFor(t *trial, text string, fields []*expr.Field, subjects []subject) [][]data.Value {
	seen := make([][]data.Value, len(fields))
	for i, field := range fields {
		for _, subject := range subjects {
			if value := field.PathIn(
				t.pieces[subject.place].shapeOf(subject.value),
			).Get(
				subject.value,
			); !value.IsEmpty() &&
				len(seen[i]) < itemsKept {
				seen[i] = append(seen[i], value)
			}
		}
	}
	written := literalsOf(text)
	pools := make([][]data.Value, len(fields))
	for i := range fields {
		pool := slices.Concat(written.values, oddValues(), extremes)
		for _, value := range slices.Concat(seen...) {
			pool = append(pool, value, changed(value))
		}
		pools[i] = slices.DeleteFunc(pool, func(v data.Value) bool {
			sameType := func(like data.Value) bool {
				return typeOf(like) == typeOf(v) || like.IsText() && v.IsText() && written.hasText
			}
			return len(seen[i]) > 0 && !slices.ContainsFunc(seen[i], sameType) &&
				(v.Kind() != data.Null || !written.hasNull)
		})
	}
	return pools
}

var extremes = []data.Value{
	number("1"),
	number("-1"),
	number("0.001"),
	number("1000000000000000"),
	number("-1000000000000000"),
	data.NewText(
		"0001-01-01",
	),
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
