package reconcile

import (
	"errors"
	"slices"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
)

// A plan is a contract's mappings, compiled once.
type plan struct {
	contract        *contracts.Contract
	source, derived expr.Compiler
	fields          []*field
	keys            []*field
	totals          []*total
	where           *expr.Expr // nil selects every record
	selector        *expr.Expr
	grouped         bool
	// computed lists the expressions in which a field that no record has is the contract's fault.
	computed []computation
	// faults holds what is wrong with the mappings themselves.
	faults reports.Tally
}

type computation struct {
	*expr.Expr
	role reports.Role
	at   reports.Position
}

// A field is one compiled mapping.
type field struct {
	contracts.Mapping
	raw      *expr.Expr // the source value before any transform; nil for a formula
	expected *expr.Expr
	observed *expr.Expr // the derived value as it is
	parsed   *expr.Expr // the derived value as a number or time, where it must be read as one
	key      bool
	redacted bool
	numeric  bool // the derived value is compared as a number
	isoOnly  bool // the derived side declares no spelling of dates

	unchecked bool // a transform is unknown
	lost      bool // one side has no such field at all
}

func compile(c *contracts.Contract, tables map[string]expr.Table) (*plan, error) {
	p := &plan{
		contract: c,
		source:   expr.NewCompiler(c, reports.RoleSource, tables),
		derived:  expr.NewCompiler(c, reports.RoleDerived, tables),
	}
	var problems []error
	var usable []contracts.Mapping
	for _, mapping := range mappingsOf(c) {
		if complete(mapping) {
			f, err := p.compileField(mapping)
			p.fields, usable, problems = append(
				p.fields,
				f,
			), append(
				usable,
				mapping,
			), append(
				problems,
				placed(err, mapping.At),
			)
			p.grouped = p.grouped || mapping.Aggregate != ""
		} else if !mapping.Optional {
			p.faults.Add(Mapping.Rule(), reports.Failed, reports.Violation{
				Position: mapping.At,
				Field:    mapping.DerivedPath,
				Message:  "the mapping is incomplete",
				Hint:     "give it a source_path, or a derived_path and a formula",
			})
		}
	}
	for _, path := range keyOf(c, usable) {
		if at := indexOf(usable, path); at >= 0 && !p.fields[at].key {
			p.fields[at].key, p.keys = true, append(p.keys, p.fields[at])
		}
	}
	if err := errors.Join(append(problems, p.compileFilters())...); err != nil {
		return nil, err
	}
	p.spreadRedaction()
	return p, errors.Join(p.checkSettings(), p.compileTotals())
}

// placed puts the errors of an expression at the line of the contract that holds it.
func placed(err error, at reports.Position) error {
	if err == nil {
		return nil
	}
	var problems []error
	for _, v := range reports.Violations("", err) {
		problems = append(problems, reports.Problemf(at, "%s", v.Message).WithHint(v.Hint))
	}
	return errors.Join(problems...)
}

func (p *plan) compileField(m contracts.Mapping) (f *field, err error) {
	f = &field{Mapping: m, redacted: m.Redact, observed: p.derived.Path(m.DerivedPath)}
	source := p.source.For(m)
	switch {
	case strings.Contains(m.SourcePath+m.DerivedPath, "[*]"):
		return f, reports.Problemf(
			m.At,
			"a mapping's path cannot have [*]",
		).WithHint(
			"map the whole list, or one item such as [0]",
		)
	case m.SourcePath != "":
		f.raw = source.Path(m.SourcePath)
		f.expected, source.Value = f.raw, f.raw
	case m.Formula == "":
		f.expected, err = source.Compile("1") // a count of records
	}
	if m.Formula != "" {
		f.expected, err = source.Compile(m.Formula)
	}
	for _, transform := range m.Transforms {
		if err != nil {
			break
		}
		if transform == "multiply" && m.Factor != nil {
			transform = "number(value) * (" + m.Factor.String() + ")"
		}
		var next *expr.Expr
		next, err = source.Transform(f.expected, transform, p.contract.Transforms)
		if unknown, ok := errors.AsType[*expr.UnknownTransform](err); ok {
			p.unknownTransform(f, unknown)
			return f, nil
		}
		f.expected = next
	}
	if err != nil {
		return f, err
	}
	p.computed = append(p.computed, computation{f.expected, reports.RoleSource, m.At})
	return f, p.settleTypes(f, source)
}

func (p *plan) unknownTransform(f *field, unknown *expr.UnknownTransform) {
	f.unchecked = true
	if unknown.Name == "multiply" {
		unknown.Hint = "say by what: add factor: 100 to the mapping"
	}
	p.faults.Add(DeclaredTransform.Rule(), reports.Unsettled, reports.Violation{Position: f.At, Field: f.DerivedPath,
		Message: "the transform \"" + unknown.Name + "\" is unknown, so the field was not checked", Hint: unknown.Hint})
}

// settleTypes decides how both sides of a field are read.
func (p *plan) settleTypes(f *field, source expr.Compiler) (err error) {
	if f.Factor != nil && !slices.Contains(f.Transforms, "multiply") {
		return reports.Problemf(
			f.At,
			"factor has no effect without the transform multiply",
		).WithHint(
			`add transform: "multiply"`,
		)
	}
	if f.Tolerance != nil {
		f.expected = source.AsNumber(f.expected).Approximate()
	} else if f.Aggregate == contracts.Sum || f.Aggregate == contracts.Average {
		f.expected = source.AsNumber(f.expected)
	}
	f.numeric, f.isoOnly = f.expected.Kind == expr.Numeric, p.derived.DateFormat == ""
	switch kind := f.expected.Kind; {
	case f.Aggregate == contracts.Count || f.Aggregate == contracts.CountDistinct:
		f.numeric = true
	case kind == expr.Numeric && p.derived.Decimal != "":
		f.parsed = p.derived.AsNumber(f.observed)
	case kind == expr.Date || kind == expr.Instant:
		f.parsed, err = p.derived.AsTime(f.observed, kind)
	}
	return err
}

func (p *plan) compileFilters() (err error) {
	c := p.contract
	switch selector := c.Document.Field("record_selector"); {
	case selector.Kind() == data.Object:
		// Railyard writes the path from the top of the document.
		path := selector.Field("source_path").Text()
		before, after, found := strings.Cut(path, "].")
		if found && (strings.HasPrefix(before, "records[") || strings.HasPrefix(before, "[")) {
			path = after
		}
		p.selector = p.source.Path(path)
		p.computed = append(p.computed, computation{p.selector, reports.RoleSource, c.At("record_selector")})
	case !selector.IsEmpty():
		p.faults.Add(Compared.Rule(), reports.Unsettled, reports.Violation{
			Position: c.At("record_selector"),
			Message:  "a record_selector in prose cannot be applied",
			Hint:     `write it as {source_path: "id", expected: "record-031"}, or as where`,
		})
	}
	if c.Where != "" {
		p.where, err = p.source.Compile(c.Where)
		if err == nil {
			p.computed = append(p.computed, computation{p.where, reports.RoleSource, c.At("where")})
		}
	}
	return placed(err, c.At("where"))
}

// spreadRedaction hides every field that is made from a source field which a redacted mapping reads.
func (p *plan) spreadRedaction() {
	secret := checks.Screen{}
	for _, f := range p.fields {
		if f.Redact {
			secret.Redacted = append(secret.Redacted, expr.Names(f.expected.Reads)...)
		}
	}
	for _, f := range p.fields {
		f.redacted = f.Redact || slices.ContainsFunc(expr.Names(f.expected.Reads), secret.Redacts)
	}
}

func (p *plan) checkSettings() error {
	var problems []error
	for _, f := range p.fields {
		switch {
		case f.key && (f.Tolerance != nil || f.Aggregate != ""):
			problems = append(
				problems,
				reports.Problemf(
					f.At,
					"the key %s cannot have a tolerance or an aggregate",
					f.DerivedPath,
				).WithHint(
					"name the key in record_key",
				),
			)
		case p.contract.Keyless && (f.Tolerance != nil || f.Aggregate != ""):
			problems = append(
				problems,
				reports.Problemf(
					f.At,
					"rows with no key cannot be compared with a tolerance or an aggregate",
				).WithHint(
					"round the value in a formula, or name a record_key",
				),
			)
		}
	}
	return errors.Join(problems...)
}

// emptyTables stands in for a contract's lookups where only their names matter.
func emptyTables(c *contracts.Contract) map[string]expr.Table {
	tables := map[string]expr.Table{}
	for name := range c.Lookups {
		tables[name] = expr.Table{}
	}
	return tables
}

// Columns returns the names by which a contract knows the fields of one side. They find a table's header.
func Columns(c *contracts.Contract, role reports.Role) []string {
	p, err := compile(c, emptyTables(c))
	if err != nil {
		return nil // New reports it
	}
	if role == reports.RoleSource {
		return expr.Names(p.source.Fields())
	}
	return expr.Names(p.derived.Fields())
}
