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

// A Plan is a contract's mappings and filters, compiled. Start it once.
type Plan struct {
	contract                        *contracts.Contract
	sourceCompiler, derivedCompiler expr.Compiler
	// written holds the compiled form of each of the contract's mappings. It is nil for one that is incomplete, and
	// for one whose names may yet be respelt as the data has them.
	written []*field

	fields  []*field
	keys    []*field
	totals  []*total
	grouped bool
	// The filters are nil where they select every record.
	where, derivedWhere, selector *expr.Expr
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

// Compile compiles what a contract says of its two sides. tables holds its lookups.
// An error means that the contract is unusable.
func Compile(contract *contracts.Contract, tables expr.Tables) (*Plan, error) {
	c := new(*contract)
	c.Mappings = mappingsOf(contract)
	c.Focus = nil
	c.Identifiers = identifiersOf(contract)
	p := &Plan{
		contract:        c,
		sourceCompiler:  expr.NewCompiler(c, reports.RoleSource, tables),
		derivedCompiler: expr.NewCompiler(c, reports.RoleDerived, tables),
		written:         make([]*field, len(c.Mappings)),
	}
	var problems []error
	for i := range c.Mappings {
		mapping := &c.Mappings[i]
		waitsForNames := mapping.Inferred && c.MapSameNames
		if complete(*mapping) && !waitsForNames {
			var err error
			p.written[i], err = p.compileField(mapping)
			problems = append(problems, placed(err, mapping.At))
		}
	}
	problems = append(problems, p.compileFilters())
	return p, errors.Join(problems...)
}

// identifiersOf adds to a contract's identifiers the derived fields at either end of its references.
func identifiersOf(c *contracts.Contract) []string {
	identifiers := slices.Clone(c.Identifiers)
	isDerived := func(location string) bool { return location == "" || slices.Contains(c.Derived.Paths, location) }
	for _, reference := range c.References {
		if isDerived(reference.From) {
			identifiers = append(identifiers, reference.Fields...)
		}
		if isDerived(cmp.Or(reference.To, reference.From)) {
			identifiers = append(identifiers, reference.Key...)
		}
	}
	return identifiers
}

// Columns returns the names by which the contract knows the fields of one side. They find a table's header.
func (p *Plan) Columns(role reports.Role) []string {
	compiler := p.derivedCompiler
	if role == reports.RoleSource {
		compiler = p.sourceCompiler
	}
	// What has not been compiled yet is only named here, in a program that is thrown away.
	later := expr.NewCompiler(p.contract, role, compiler.Tables())
	for i, m := range p.contract.Mappings {
		if p.written[i] == nil && complete(m) {
			later.Path(pathOf(m, role))
		}
	}
	for _, t := range p.contract.Totals {
		if role == reports.RoleDerived {
			_, _ = operand(later, t.Derived) // Start reports the error
		} else if t.Source != "" || indexOf(p.contract.Mappings, t.Derived) < 0 {
			_, _ = operand(later, cmp.Or(t.Source, t.Derived))
		}
	}
	return expr.Names(slices.Concat(compiler.Fields(), later.Fields()))
}

func pathOf(m contracts.Mapping, role reports.Role) string {
	if role == reports.RoleSource {
		return m.SourcePath
	}
	return m.DerivedPath
}

// finish compiles the mappings that had to wait for the names of the data, and all that depends on them.
func (p *Plan) finish() error {
	c := p.contract
	var problems []error
	var usable []contracts.Mapping
	for i := range c.Mappings {
		mapping := &c.Mappings[i]
		if !complete(*mapping) {
			p.reportIncomplete(*mapping)
			continue
		}
		var f *field
		if i < len(p.written) {
			f = p.written[i]
		}
		if f == nil {
			var err error
			f, err = p.compileField(mapping)
			problems = append(problems, placed(err, mapping.At))
		}
		p.fields = append(p.fields, f)
		usable = append(usable, *mapping)
		p.grouped = p.grouped || mapping.Aggregate != ""
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	for _, path := range keyOf(c, usable) {
		if at := indexOf(usable, path); at >= 0 && !p.fields[at].key {
			p.fields[at].key = true
			p.keys = append(p.keys, p.fields[at])
		}
	}
	for _, f := range p.fields {
		f.settleReading(c.Keyless)
	}
	p.spreadRedaction()
	return errors.Join(p.checkComparisons(), p.checkSettings(), p.compileTotals())
}

func (p *Plan) reportIncomplete(mapping contracts.Mapping) {
	if mapping.Optional {
		return
	}
	p.faults.Add(Mapping.Rule(), reports.Failed, reports.Violation{
		Position: mapping.At,
		Field:    mapping.DerivedPath,
		Message:  "the mapping is incomplete",
		Hint:     "give it a source_path, or a derived_path and a formula",
	})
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

func (p *Plan) compileFilters() error {
	c := p.contract
	p.compileSelector()
	whereAt := c.At("where")
	if !c.Has("where") {
		whereAt = c.At("source")
	}
	var badSource, badDerived error
	p.where, badSource = p.compileFilter(p.sourceCompiler, c.Where, whereAt)
	p.derivedWhere, badDerived = p.compileFilter(p.derivedCompiler, c.Derived.Where, c.At("derived"))
	return errors.Join(badSource, badDerived)
}

func (p *Plan) compileFilter(compiler expr.Compiler, text string, at reports.Position) (*expr.Expr, error) {
	if text == "" {
		return nil, nil
	}
	filter, err := compiler.Compile(text)
	if err != nil {
		return nil, placed(err, at)
	}
	p.computed = append(p.computed, computation{filter, reports.Role(compiler.Side), at})
	return filter, nil
}

func (p *Plan) compileSelector() {
	c := p.contract
	switch selector := c.Document.Field("record_selector"); {
	case selector.Kind() == data.Object:
		// Railyard writes the path from the top of the document.
		path := selector.Field("source_path").Text()
		before, after, found := strings.Cut(path, "].")
		if found && (strings.HasPrefix(before, "records[") || strings.HasPrefix(before, "[")) {
			path = after
		}
		p.selector = p.sourceCompiler.Path(path)
		p.computed = append(p.computed, computation{p.selector, reports.RoleSource, c.At("record_selector")})
	case !selector.IsEmpty():
		p.faults.Add(Compared.Rule(), reports.OutcomeInconclusive, reports.Violation{
			Position: c.At("record_selector"),
			Message:  "a record_selector in prose cannot be applied",
			Hint:     `write it as {source_path: "id", expected: "record-031"}, or as where`,
		})
	}
}

// checkComparisons refuses an entry of compare that no mapping has taken up.
func (p *Plan) checkComparisons() error {
	var problems []error
	for i := range p.contract.Comparisons {
		comparison := &p.contract.Comparisons[i]
		if !slices.ContainsFunc(p.fields, func(f *field) bool { return f.Comparison == comparison }) {
			problems = append(problems, p.unknownComparison(comparison))
		}
	}
	p.contract.Comparisons = nil // the mappings hold them now
	return errors.Join(problems...)
}

func (p *Plan) checkSettings() error {
	c := p.contract
	var problems []error
	for _, f := range p.fields {
		inexact := f.ownTolerance() != nil || f.Aggregate != ""
		switch {
		case inexact && f.key:
			problems = append(problems,
				reports.Problemf(f.At, "the key %s cannot have a tolerance or an aggregate", f.DerivedPath).
					WithHint("name the key in record_key"))
		case inexact && c.Keyless:
			problems = append(problems, needsKey(f.At))
		}
	}
	// Among several tables, one that has no key is compared exactly, and the report says so.
	if c.Keyless && c.Tolerance != nil && c.Table == "" {
		problems = append(problems, needsKey(c.At("tolerance")))
	}
	return errors.Join(problems...)
}

func needsKey(at reports.Position) error {
	return reports.Problemf(at, "rows with no key cannot be compared with a tolerance or an aggregate").
		WithHint("round the value in a formula, or name a record_key")
}
