package expr

import (
	"maps"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports/suggest"
)

// into returns what steps lead to within the results of whole.
func into(whole *Expr, steps data.Path) *Expr {
	if len(steps) == 0 {
		return whole
	}
	return valued(Unknown, func(env *Env) data.Value { return follow(whole.Eval(env), steps) }).reading(whole)
}

func follow(value data.Value, steps data.Path) data.Value {
	if value.IsEmpty() {
		return value
	}
	if value.Kind() == data.Object && value.Field(steps[0].Name).Kind() == data.Absent {
		// The rows of a second source answer to any letter case, as columns do.
		if at := (&data.Shape{Names: value.Names(), Columns: true}).Index(steps[0].Name); at >= 0 {
			return steps[1:].Get(value.Items()[at])
		}
	}
	return steps.Get(value)
}

// lookup compiles name[key], followed by steps. It gives null for a null key. For a key that the table lacks it
// gives an absent value or, from aggregates, null, as a left join would.
func (c Compiler) lookup(name string, key *Expr, steps data.Path) (*Expr, error) {
	c.indexed[name] = true
	table := c.tables[name]
	aggregates, isSummary := c.summaries[name]
	reading := c.of(key.Reads...).Reading
	entry := valued(Unknown, func(env *Env) data.Value {
		value := key.Eval(env)
		start := len(env.scratch)
		env.scratch = AppendKey(env.scratch, value)
		found, count := table.find(value, env.written(start))
		switch {
		case count == 1:
			result := table.follow(found, steps)
			if reading.Decimal == "" && table.doubtsPoint(result, steps) {
				return env.fail(Fault{
					Message: "the point may be a decimal mark or part thousands, since the lookup " + name +
						" has a decimal comma",
					Hint:      DecimalHint(reading.Side),
					Value:     result,
					Ambiguous: true,
				})
			}
			return result
		case count > 1:
			return env.fail(Fault{
				Message: "the lookup " + name + " has this time under several spellings",
				Hint:    "spell each time in one way in the lookup",
				Value:   value,
			})
		case value.IsEmpty():
			return value
		case isSummary:
			return data.NewNull()
		default:
			return data.Value{}
		}
	}).reading(key)
	if isSummary && len(steps) > 0 && !slices.Contains(aggregates, steps[0].Name) {
		return nil, problemf("the lookup %s has no aggregate %s", name, steps).
			WithHint(suggest.Hint(steps[0].Name, aggregates))
	}
	if isSummary {
		return entry, nil
	}
	return entry, checkColumn(name, table, steps)
}

// doubtsPoint reports whether a value that steps lead to is a number such as 1.200, which the table makes a
// question of.
func (t *Table) doubtsPoint(value data.Value, steps data.Path) bool {
	text := value.Text()
	if !value.IsText() || len(steps) == 0 || !strings.Contains(text, ".") || markIn(text) != pointOrThousands {
		return false
	}
	comma, err := t.Marks.CommaAgainst(steps[0].Name)
	return comma != nil || err != nil // a table that cannot be read again has not answered the question
}

// checkColumn refuses a path that leads nowhere in any entry of a table that has been filled.
func checkColumn(name string, table *Table, steps data.Path) error {
	if table.Len() == 0 || len(steps) == 0 {
		return nil
	}
	names := map[string]bool{}
	for _, stored := range table.entries {
		_, _, value := stored.open()
		entry, _ := table.unpack(value)
		if !entry.IsEmpty() && follow(entry, steps).Kind() != data.Absent {
			return nil
		}
		for _, field := range entry.Names() {
			names[field] = true
		}
	}
	hint := suggest.Hint(steps[0].Name, slices.Sorted(maps.Keys(names)))
	return problemf("no entry of the lookup %s has %s", name, steps).WithHint(hint)
}
