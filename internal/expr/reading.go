package expr

import (
	"cmp"
	"maps"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// A Reading says how text is read as null, a number or a time.
type Reading struct {
	// Side is "source" or "derived", for hints.
	Side                      string
	Decimal, DateFormat, Zone string
	NullValues                []string
}

func (r Reading) with(m contracts.Mapping) Reading {
	return Reading{
		r.Side,
		cmp.Or(m.Decimal, r.Decimal),
		cmp.Or(m.DateFormat, r.DateFormat),
		cmp.Or(m.Zone, r.Zone),
		slices.Concat(r.NullValues, m.NullValues),
	}
}

// A Compiler adds expressions to a program.
type Compiler struct {
	*Program
	Reading
	// Value is what the name `value` stands for, in a transform.
	Value *Expr

	// declared holds, by folded path, the mapping that says how a field is spelt. A field has one reading
	// wherever it is read.
	declared map[string]contracts.Mapping
}

// NewCompiler returns a compiler for the records of one side of a contract.
func NewCompiler(c *contracts.Contract, role reports.Role, tables Tables) Compiler {
	side := c.Derived
	declared := map[string]contracts.Mapping{}
	if role == reports.RoleSource {
		side = c.Source
		for _, m := range slices.Backward(c.Mappings) {
			if m.Decimal+m.DateFormat+m.Zone != "" || m.NullValues != nil {
				declared[data.FoldName(m.SourcePath)] = m
			}
		}
	}
	program := NewProgram(tables)
	for name, lookup := range c.Lookups {
		if len(lookup.Summaries) > 0 {
			program.summaries[name] = slices.Sorted(maps.Keys(lookup.Summaries))
		}
	}
	return Compiler{
		Program:  program,
		Reading:  Reading{string(role), side.Decimal, side.DateFormat, side.Zone, side.NullValues},
		declared: declared,
	}
}

// For returns a compiler for one mapping, whose own settings come first.
func (c Compiler) For(m contracts.Mapping) Compiler {
	name := data.FoldName(m.SourcePath)
	if other, ok := c.declared[name]; ok && name != "" {
		other.NullValues = nil // a mapping may copy the text that another reads as null
		c.Reading = c.with(other)
		c.declared = maps.Clone(c.declared)
		delete(c.declared, name)
	}
	c.Reading = c.with(m)
	return c
}

// of returns a compiler that reads text as the first of these fields that has a declared spelling.
func (c Compiler) of(fields ...*Field) Compiler {
	for _, field := range fields {
		if m, ok := c.declared[data.FoldName(field.Text)]; ok {
			c.Reading = c.with(m)
			c.declared = nil
			break
		}
	}
	return c
}
