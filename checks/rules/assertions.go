package rules

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// Assertion documents a contract's assertions, each of which reports under its own rule_id.
var Assertion = &checks.Check{
	ID:    "assertions",
	Title: "an expression is true of every record",
	Fix:   "fix the records, or the assertion if it asks too much",
	Doc: "`assertions: [{rule_id: \"paid\", assert: \"total >= 0\"}]` judges the derived records or, with `on: " +
		"\"source\"`, the source's; outside a reconciliation, each record or document. A comparison with null is " +
		"false. A field that no record has blocks the rule.",
}

// Assertions are the assertions on the records of one side.
type Assertions struct {
	compiler expr.Compiler
	each     []assertion

	mutex sync.Mutex
	envs  map[string][]*expr.Env        // by file
	marks map[string]*expr.DecimalMarks // by file
	names map[string]bool               // the columns of tables, for a hint
}

type assertion struct {
	*expr.Expr
	contracts.Assertion
	rule reports.Rule
}

// NewAssertions compiles a contract's assertions on one side. One that cannot be compiled is blocked in tally.
func NewAssertions(
	c *contracts.Contract,
	role reports.Role,
	tables expr.Tables,
	tally *reports.Tally,
) *Assertions {
	a := &Assertions{
		compiler: expr.NewCompiler(c, role, tables),
		envs:     map[string][]*expr.Env{},
		marks:    map[string]*expr.DecimalMarks{},
		names:    map[string]bool{},
	}
	for _, written := range c.Assertions {
		if cmp.Or(written.On, reports.RoleDerived) != role {
			continue
		}
		rule := reports.Rule{
			ID:       written.ID,
			Severity: cmp.Or(written.Severity, reports.Error),
			Title:    cmp.Or(written.Description, written.Assert),
			Fix:      Assertion.Fix,
		}
		compiled, err := a.compiler.Compile(written.Assert)
		if err == nil {
			a.each = append(a.each, assertion{Expr: compiled, Assertion: written, rule: rule})
			continue
		}
		for _, v := range reports.Violations("", err) {
			v.Position = written.At
			tally.Add(rule, reports.OutcomeBlocked, v)
		}
	}
	return a
}

// Columns returns the fields that the assertions read.
func (a *Assertions) Columns() []string { return expr.Names(a.compiler.Fields()) }

// SetMarks says where a number such as 1.200 is a question in the file at path.
func (a *Assertions) SetMarks(path string, marks *expr.DecimalMarks) {
	if len(a.each) == 0 {
		return
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.marks[path] = marks
}

// Sink returns what one goroutine feeds the records of a file to, or nil if there is nothing to assert.
func (a *Assertions) Sink(path string, screen checks.Screen, tally *reports.Tally) func(data.Batch) error {
	if len(a.each) == 0 {
		return nil
	}
	env := a.compiler.NewEnv()
	first := true
	failed := make([]*reports.Entry, len(a.each))
	for i, each := range a.each {
		tally.Checked(each.rule, path)
		failed[i] = tally.Entry(each.rule, path, reports.Failed)
	}
	return func(batch data.Batch) error {
		records := batch.Records()
		for r := range records {
			record := &records[r]
			if record.Shape == nil {
				record = &data.Record{Shape: &data.Shape{}, Line: record.Line, Column: record.Column}
			}
			env.Load(record)
			if first {
				first = false
				a.started(path, env, record.Shape)
			}
			for i := range a.each {
				each := &a.each[i]
				holds := each.Holds(env)
				switch {
				case env.Ambiguous():
					tally.Add(each.rule, reports.OutcomeBlocked, each.violation(env, record.Position(path), screen))
				case holds && !env.Failed():
				case failed[i].Wants(record.Position(path)):
					failed[i].Add(each.violation(env, record.Position(path), screen))
				default: // it is only counted
					failed[i].Count++
					env.TakeFault()
				}
			}
		}
		return nil
	}
}

func (a *Assertions) started(path string, env *expr.Env, shape *data.Shape) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.envs[path] = append(a.envs[path], env)
	for _, name := range shape.Names {
		if shape.Columns { // in a stream the names would depend on which record came first
			a.names[name] = true
		}
	}
}

// violation shows the fields that the assertion read.
func (a *assertion) violation(env *expr.Env, at reports.Position, screen checks.Screen) reports.Violation {
	fault := env.TakeFault()
	v := reports.Violation{Position: at, Expected: a.Assert, Message: fault.Message, Hint: fault.Hint, Related: a.At}
	for i, field := range a.Reads {
		shown := env.Get(field).String()
		if screen.Redacts(field.Text) {
			shown = reports.Redacted
		}
		if i > 0 {
			v.Observed += ", "
		}
		v.Observed += field.Text + " = " + shown
	}
	v.Observed = cmp.Or(v.Observed, "false")
	return checks.Screen{Private: screen.Private}.Apply(v)
}

// Len returns how many assertions there are.
func (a *Assertions) Len() int { return len(a.each) }

// End blocks each assertion that reads a field which no record has, in place of its
// results, and all of them if a file mixes two ways to write numbers or dates.
func (a *Assertions) End(tally *reports.Tally) {
	var all []*expr.Env
	for path, envs := range a.envs {
		all = append(all, envs...)
		if err := expr.Mixed(path, a.compiler.Side, envs, a.marks[path]); err != nil {
			tally.AddError(a.each[0].rule, reports.OutcomeBlocked, path, err)
		}
	}
	for _, each := range a.each {
		at := slices.IndexFunc(each.Reads, func(field *expr.Field) bool {
			return len(all) > 0 && !expr.Seen(field, all)
		})
		if at < 0 {
			continue
		}
		tally.Rewrite(func(e reports.Entry) ([]reports.Entry, bool) { return nil, e.Rule == each.rule })
		name := each.Reads[at].Text
		suggestion := suggest.Hint(name, slices.Collect(maps.Keys(a.names)))
		tally.Add(each.rule, reports.OutcomeBlocked, reports.Violation{
			Position: each.At,
			Field:    name,
			Message:  "no record has this field",
			Hint:     cmp.Or(suggestion, "correct the name in the assertion"),
		})
	}
}
