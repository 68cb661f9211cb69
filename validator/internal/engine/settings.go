package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// A setting is a field of a request that settles what a file leaves ambiguous.
type setting struct {
	flag string
	// value returns what a request gives it, or "".
	value func(reports.Request) string
	// fields returns the fields of a contract that it fills in. With none, it has no effect under that contract.
	fields func(*contracts.Contract) []*string
}

var settings = []setting{
	{
		flag:  "--encoding",
		value: func(r reports.Request) string { return r.Encoding },
		fields: func(c *contracts.Contract) []*string {
			if c.Reconciles() {
				return []*string{&c.Source.Encoding}
			}
			return []*string{&c.Encoding, &c.Source.Encoding}
		},
	},
	{
		flag:   "--derived-encoding",
		value:  func(r reports.Request) string { return r.DerivedEncoding },
		fields: func(c *contracts.Contract) []*string { return []*string{&c.Derived.Encoding} },
	},
	{
		flag:  "--decimal",
		value: func(r reports.Request) string { return r.Decimal },
		fields: func(c *contracts.Contract) []*string {
			return valueFields(c, &c.Source.Decimal, &c.Derived.Decimal)
		},
	},
	{
		flag:  "--date-format",
		value: func(r reports.Request) string { return r.DateFormat },
		fields: func(c *contracts.Contract) []*string {
			return valueFields(c, &c.Source.DateFormat, &c.Derived.DateFormat)
		},
	},
	{
		flag:  "--zone",
		value: func(r reports.Request) string { return r.Zone },
		fields: func(c *contracts.Contract) []*string {
			if c.Reconciles() {
				return []*string{&c.Source.Zone, &c.Derived.Zone}
			}
			return valueFields(c, &c.Source.Zone, &c.Derived.Zone)
		},
	},
}

// valueFields returns where a setting for the spelling of values goes. In a reconciliation it is the source's.
// Elsewhere only assertions read text as numbers or dates.
func valueFields(c *contracts.Contract, ofSource, ofDerived *string) []*string {
	switch {
	case c.Reconciles():
		return []*string{ofSource}
	case len(c.Assertions) > 0:
		return []*string{ofSource, ofDerived}
	default:
		return nil
	}
}

// applySettings fills in what a contract leaves open from the request, and notes each setting that is then in force.
func (p *Plan) applySettings(c *contracts.Contract, r reports.Request) {
	p.applyStorage(c, r)
	p.applyTolerance(c, r)
	p.applyDecimalPoint(c, r)
	for _, s := range settings {
		value := s.value(r)
		if value == "" {
			continue
		}
		for _, field := range s.fields(c) {
			*field = cmp.Or(*field, value)
			if strings.EqualFold(*field, value) {
				p.inForce = append(p.inForce, s.flag+value)
			}
		}
	}
}

const toleranceFlag = "--tolerance"

// applyTolerance gives a reconciliation that has no tolerance of its own that of the request.
func (p *Plan) applyTolerance(c *contracts.Contract, r reports.Request) {
	if size, ok := data.ParseNumber(r.Tolerance); ok && c.Reconciles() && c.Tolerance == nil {
		c.Tolerance = &contracts.Tolerance{Absolute: contracts.Number{Decimal: size}}
		p.inForce = append(p.inForce, toleranceFlag+r.Tolerance)
	}
}

// applyDecimalPoint lets a request tell a schema that 1.200 is 1.2. A schema can read no other decimal mark.
func (p *Plan) applyDecimalPoint(c *contracts.Contract, r reports.Request) {
	if r.Decimal == "." && c.HasSchema() && !c.Reconciles() && c.Derived.Decimal == "" {
		c.Derived.Decimal = r.Decimal
		p.inForce = append(p.inForce, "--decimal"+r.Decimal)
	}
}

// refuseUnusedSettings blocks the run on a setting that no job follows. Its user would believe that it was applied.
func (p *Plan) refuseUnusedSettings() {
	if !p.Complete() {
		return
	}
	for _, r := range slices.Concat([]reports.Request{p.request}, p.request.Also) {
		unused := p.unusedStorageFlags(r)
		if r.Tolerance != "" && !slices.Contains(p.inForce, toleranceFlag+r.Tolerance) {
			unused = append(unused, toleranceFlag)
		}
		for _, s := range settings {
			if value := s.value(r); value != "" && !slices.Contains(p.inForce, s.flag+value) {
				unused = append(unused, s.flag)
			}
		}
		for _, flag := range unused {
			p.refuse(InputValid, "", "", requestProblem(
				flag+" would have no effect: the contract says otherwise, or has nothing that it applies to",
				"leave it out, or state it in the contract"))
		}
	}
}

// withSettingsOf returns a request with the settings of another.
func withSettingsOf(from, r reports.Request) reports.Request {
	from.Input, from.Contract, from.Workflow = r.Input, r.Contract, r.Workflow
	from.Paths, from.Source, from.Derived = r.Paths, r.Source, r.Derived
	return from
}
