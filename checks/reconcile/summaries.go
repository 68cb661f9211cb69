package reconcile

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// A Summary fills a lookup that has aggregates. Feed it the lookup's records, and then call Fill.
type Summary struct {
	// Name is the lookup's.
	Name string

	lookup     contracts.Lookup
	table      *expr.Table
	program    *expr.Program
	key, where *expr.Expr
	names      []string
	aggregates []*field // in the order of names
	shares     []*summaryShare
}

// A summaryShare is what one goroutine has summed up.
type summaryShare struct {
	// hasTypedTime is set once a key has been one.
	hasTypedTime bool

	env    *expr.Env
	groups map[string][]accumulator
	// problem is the first record that could not be summed up.
	problem *reports.Problem
}

// CompileSummaries compiles the lookups that have aggregates, and returns each after those that it uses.
// The contract's other lookups should be filled already.
func CompileSummaries(c *contracts.Contract, tables expr.Tables) ([]*Summary, error) {
	var waiting []*Summary
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(c.Lookups)) {
		if lookup := c.Lookups[name]; len(lookup.Summaries) > 0 {
			summary, err := compileSummary(c, name, tables)
			waiting = append(waiting, summary)
			problems = append(problems, placed(err, lookup.At))
		}
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	isReady := func(s *Summary) bool {
		used := s.program.Lookups()
		return !slices.ContainsFunc(waiting, func(other *Summary) bool { return slices.Contains(used, other.Name) })
	}
	var ordered []*Summary
	for len(waiting) > 0 {
		next := slices.IndexFunc(waiting, isReady)
		if next < 0 {
			return nil, reports.Problemf(
				waiting[0].lookup.At,
				"the lookup %s waits for lookups that use each other",
				waiting[0].Name,
			).
				WithHint(
					"an aggregate may use other lookups, but not its own, directly or through them",
				)
		}
		ordered = append(ordered, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	return ordered, nil
}

func compileSummary(c *contracts.Contract, name string, tables expr.Tables) (*Summary, error) {
	// A lookup is a second source: it is spelt as the first is, but the mappings say nothing of its fields.
	compiler := expr.NewCompiler(&contracts.Contract{Source: c.Source, Lookups: c.Lookups}, reports.RoleSource, tables)
	lookup := c.Lookups[name]
	s := &Summary{
		Name:    name,
		lookup:  lookup,
		table:   tables[name],
		program: compiler.Program,
		key:     compiler.Path(lookup.Key),
		names:   slices.Sorted(maps.Keys(lookup.Summaries)),
	}
	if lookup.Where != "" {
		var err error
		s.where, err = compiler.Compile(lookup.Where)
		if err != nil {
			return s, err
		}
	}
	for _, name := range s.names {
		written := lookup.Summaries[name]
		if written.Formula == "" && written.Aggregate != contracts.Count {
			return s, reports.Problemf(lookup.At, "the aggregate %s has no formula", name).
				WithHint(`write {aggregate: "sum", formula: "amount"}`)
		}
		value, err := operand(compiler, written.Formula)
		if err != nil {
			return s, err
		}
		if written.Aggregate == contracts.Sum || written.Aggregate == contracts.Average {
			value = compiler.AsNumber(value)
		}
		if isExtreme(written.Aggregate) {
			value = compiler.ForOrdering(value)
		}
		spelling, err := compiler.SpellingOf(value)
		if err != nil {
			return s, err
		}
		if spelling.IsDeclared() && value.Kind == expr.Unknown {
			value = spelling.Apply(value)
		}
		s.aggregates = append(s.aggregates, &field{
			Mapping:  contracts.Mapping{Aggregate: written.Aggregate},
			expected: value,
		})
	}
	return s, nil
}

// Columns returns the names by which the lookup knows its fields. They find a table's header.
func (s *Summary) Columns() []string { return expr.Names(s.program.Fields()) }

// Sink returns what one more goroutine feeds the records of the file at path to.
func (s *Summary) Sink(path string) func(data.Batch) error {
	share := &summaryShare{env: s.program.NewEnv(), groups: map[string][]accumulator{}}
	s.shares = append(s.shares, share)
	var key []byte
	var encoded payload
	add := func(record *data.Record) (fault expr.Fault) {
		if record.Shape == nil {
			return expr.Fault{Message: "this record is not an object"}
		}
		env := share.env
		env.Load(record)
		if s.where != nil && !s.where.Holds(env) || env.Failed() {
			return env.TakeFault()
		}
		keyValue := s.key.Eval(env)
		share.hasTypedTime = share.hasTypedTime || keyValue.Kind() == data.Time
		key = expr.AppendKey(key[:0], keyValue)
		if len(key) == 0 {
			return expr.Fault{
				Message: "this record of the lookup has no " + s.lookup.Key,
				Hint:    "give it one, or leave it out with the lookup's where",
			}
		}
		group := share.groups[string(key)]
		if group == nil {
			group = make([]accumulator, len(s.aggregates))
			share.groups[string(key)] = group
		}
		for i, f := range s.aggregates {
			encoded = f.expect(encoded[:0], env)
			fault = env.TakeFault()
			if encoded[0] == tagFault {
				fault = encoded.asFault()
			}
			if fault.Message != "" {
				fault.Message = s.names[i] + ": " + fault.Message
				return fault
			}
			group[i].add(f.Aggregate, encoded)
		}
		return expr.Fault{}
	}
	return func(batch data.Batch) error {
		records := batch.Records()
		for i := range records {
			if fault := add(&records[i]); fault.Message != "" {
				problem := reports.Problemf(records[i].Position(path), "%s", fault.Message).
					WithHint(string([]byte(fault.Hint)))
				share.problem = firstProblem(share.problem, problem)
			}
		}
		return nil
	}
}

// firstProblem chooses one of two problems, whichever order they were met in. Either may be nil.
func firstProblem(a, b *reports.Problem) *reports.Problem {
	if a == nil || b != nil && cmp.Or(b.Compare(a.Position), cmp.Compare(b.Message, a.Message)) < 0 {
		return b
	}
	return a
}

// Fill puts the aggregates of each key in the lookup's table. fields lists the names that the file has.
func (s *Summary) Fill(path string, fields []string, marks *expr.DecimalMarks) error {
	var envs []*expr.Env
	var problem *reports.Problem
	keyKind := data.Text
	for _, share := range s.shares {
		if share.hasTypedTime {
			keyKind = data.Time
		}
		envs = append(envs, share.env)
		problem = firstProblem(problem, share.problem)
	}
	for _, field := range s.program.Fields() {
		if !expr.Seen(field, envs) {
			return reports.Problemf(reports.Position{Path: path}, "no record of the lookup has %s", field.Text).
				WithHint(suggest.Hint(field.Text, fields))
		}
	}
	if problem != nil {
		return problem
	}
	if err := expr.Mixed(path, string(reports.RoleSource), envs, marks); err != nil {
		return err
	}
	for key, group := range s.mergedGroups() {
		values := make([]data.Value, len(group))
		for i := range group {
			result := group[i].result(nil, s.aggregates[i].Aggregate, true)
			if result[0] == tagFault {
				at := reports.Position{Path: path}
				problem = firstProblem(problem, reports.Problemf(at, "%s: %s", s.names[i], result.asFault().Message))
			}
			values[i] = result.decode()
		}
		s.table.Add(data.Scalar(keyKind, key), data.NewObject(s.names, values))
	}
	if problem != nil {
		return problem
	}
	return nil
}

func (s *Summary) mergedGroups() map[string][]accumulator {
	groups := s.shares[0].groups
	for _, share := range s.shares[1:] {
		for key, group := range share.groups {
			into := groups[key]
			if into == nil {
				groups[key] = group
			}
			for i := range into {
				into[i].merge(s.aggregates[i].Aggregate, &group[i])
			}
		}
	}
	return groups
}
