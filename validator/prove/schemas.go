package prove

import (
	"maps"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// A subject is a document or record that schemas and assertions judge.
type subject struct {
	place
	value data.Value
}

// subjects lists the sampled values of the files in which the plain run applied a rule.
func (p *prover) subjects(t *trial, ruleID string) []subject {
	judged := map[string]bool{}
	for _, entry := range p.run.Tally.Entries() {
		judged[entry.Artifact] = judged[entry.Artifact] || entry.Rule.ID == ruleID
	}
	var all []subject
	for _, at := range t.places() {
		for _, value := range t.pieces[at].values {
			if (at.part == documents || at.part == records) && judged[at.path] {
				all = append(all, subject{at, value})
			}
		}
	}
	return all
}

func (p *prover) reportNoSubject(at reports.Position, rule string) {
	p.report(dataCompared, reports.OutcomeInconclusive, reports.Violation{
		Position: at,
		Field:    rule,
		Message:  "there is no record to corrupt",
		Hint:     "prove the contract on data that has records",
	})
}

func (p *prover) proveSchemas(s sample) {
	for _, each := range s.job.Terms().Schemas {
		p.proveSchema(s.trial, each)
	}
}

// A constraint is one demand of a schema on one field.
type constraint struct {
	words, field string
	at           reports.Position
}

func (p *prover) proveSchema(t *trial, s *schema.Schema) {
	c := t.job.Terms().Contract
	broken, applies := p.tryConstraints(t, s)
	if len(broken) == 0 {
		p.reportNoSubject(c.At(""), schema.Check.ID)
		return
	}
	p.part.Tally.Checked(ruleCanFail.Rule(), c.Path)
	if !applies {
		p.report(dataCompared, reports.Failed, reports.Violation{
			Position: c.At(""),
			Field:    strings.Join(s.Fields(), ", "),
			Message:  "the data has none of the fields that the schema names",
			Hint:     "check their spelling, and mark those that must be there with !",
		})
	}
	asksSomething := slices.Contains(slices.Collect(maps.Values(broken)), true)
	p.failed[schema.Check.ID] = asksSomething
	var open []string
	for key, wasBroken := range broken {
		switch {
		case wasBroken, asksSomething && key.words == requiredField:
		case asksSomething && anyType().MatchString(key.words):
			open = append(open, key.field)
		default:
			p.report(ruleCanFail, reports.Failed, reports.Violation{
				Position: key.at,
				Field:    key.field,
				Message:  "no value breaks the constraint: " + key.words,
				Hint:     "tighten the constraint, or remove it",
			})
		}
	}
	if len(open) > 0 {
		slices.Sort(open)
		fields := strings.Join(slices.Compact(open), ", ")
		p.part.Notef("Unprotected, because the schema of %s leaves them open: %s.", c.ID, fields)
	}
}

// tryConstraints says of each constraint of a schema whether a mutant broke it. applies is false if the data has
// none of the fields that the schema names.
func (p *prover) tryConstraints(t *trial, s *schema.Schema) (broken map[constraint]bool, applies bool) {
	broken = map[constraint]bool{}
	applies = len(s.Fields()) == 0
	for _, subject := range p.subjects(t, schema.Check.ID) {
		refuses := func(v data.Value) bool {
			alone := t.alone(subject.place, v).withTerms(func(j *engine.JobTerms) { j.Schemas = []*schema.Schema{s} })
			return p.breaks(alone, schema.Check.ID)
		}
		whole := named(subject.value, t.pieces[subject.place].columns, s.Fields())
		hasField := func(name string) bool { return whole.Field(name).Kind() != data.Absent }
		applies = applies || whole.Kind() != data.Object || slices.ContainsFunc(s.Fields(), hasField)

		// Short lists are quicker to judge, unless the schema asks for long ones.
		valid := trimmed(whole)
		if refuses(valid) {
			valid = whole
			if refuses(valid) { // the schema is only a warning, or the base had the fault too
				broken[constraint{}] = true
				continue
			}
		}
		for _, mutant := range s.Mutants(valid) {
			path, _ := data.ParsePath(mutant.Field) // the whole value has no path
			key := constraint{words: mutant.Constraint, field: general(path), at: mutant.At}
			broken[key] = broken[key] || mutant.Value.Kind() != data.Absent && refuses(mutant.Value)
		}
	}
	return broken, applies
}

// requiredField is a constraint that always asks for something. Where it cannot be broken, the field's absence
// selects another shape.
const requiredField = "a required field"

// anyType matches the constraint of a field that a schema only declares, with no type or with a choice of all.
var anyType = lazyregexp.New(`^((any value|text|a number|true|false|null|a list|an object)( or |$))+$`)

// named gives the columns of a table's record the names that a schema has for them.
func named(v data.Value, columns *data.Shape, fields []string) data.Value {
	if columns == nil {
		return v
	}
	shape := &data.Shape{Names: slices.Clone(v.Names()), Columns: true}
	at := v.Position("")
	for _, field := range fields {
		if i := shape.Index(field); i >= 0 && !slices.Contains(fields, shape.Names[i]) {
			shape.Names[i] = field
		}
	}
	return data.NewObject(shape.Names, v.Items()).At(at.Line, at.Column)
}
