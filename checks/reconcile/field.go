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
	"github.com/validator/validator/reports/suggest"
)

// A field is one compiled mapping.
type field struct {
	contracts.Mapping
	raw      *expr.Expr // the source value before any transform; nil for a formula
	expected *expr.Expr
	// unparsed is what expected is made from, where a tolerance makes that a number.
	unparsed *expr.Expr
	stored   *expr.Expr // the derived value as it is
	observed *expr.Expr // the derived value after its own transforms
	parsed   *expr.Expr // observed as a number or time, where it must be read as one

	// tolerance is the one in force: the field's own, or else the contract's.
	tolerance *contracts.Tolerance
	// The spellings read two values that are not the same bytes. hasSpelling is set if either can change one.
	sourceSpelling, derivedSpelling expr.Spelling
	hasSpelling                     bool

	key      bool
	redacted bool
	numeric  bool // the derived value is compared as a number
	isoOnly  bool // the derived side declares no spelling of dates
	repeated bool // an earlier field has the same derived path

	unchecked bool // a transform is unknown
	lost      bool // one side has no such field at all
}

func (p *Plan) compileField(m *contracts.Mapping) (*field, error) {
	if m.Comparison == nil {
		m.Comparison = comparisonOf(p.contract, m.DerivedPath)
	}
	f := &field{Mapping: *m, redacted: m.Redact, stored: p.derivedCompiler.Path(m.DerivedPath)}
	f.observed = f.stored
	f.tolerance = f.ownTolerance()
	if f.tolerance == nil && !isIdentifier(p.contract, m.DerivedPath) {
		f.tolerance = p.contract.Tolerance
	}
	source := p.sourceCompiler.For(*m)

	err := p.compileExpected(f, source)
	if err == nil {
		err = p.compileObserved(f)
	}
	if unknown, ok := errors.AsType[*expr.UnknownTransform](err); ok {
		p.reportUnknownTransform(f, unknown)
		return f, nil
	}
	if err != nil {
		return f, err
	}
	if err := p.findSpellings(f, source); err != nil {
		return f, err
	}
	f.readAsNumberIfNeeded(source)
	if err := p.applyComparison(f, source); err != nil {
		return f, err
	}
	p.computed = append(p.computed,
		computation{f.expected, reports.RoleSource, m.At},
		computation{f.observed, reports.RoleDerived, m.At},
	)
	return f, p.chooseDerivedType(f)
}

// isIdentifier reports whether a derived field names a record. A number that is close to it names another.
func isIdentifier(c *contracts.Contract, derivedPath string) bool {
	plain := func(path string) string { return data.FoldName(pathOrName(path).String()) }
	return slices.ContainsFunc(c.Identifiers, func(path string) bool { return plain(path) == plain(derivedPath) })
}

func (p *Plan) compileExpected(f *field, source expr.Compiler) error {
	switch {
	case strings.Contains(f.SourcePath+f.DerivedPath, "[*]"):
		return reports.Problemf(f.At, "a mapping's path cannot have [*]").
			WithHint("map the whole list, or one item such as [0]")
	case f.Factor != nil && !slices.Contains(f.Transforms, "multiply"):
		return reports.Problemf(f.At, "factor has no effect without the transform multiply").
			WithHint(`add transform: "multiply"`)
	}
	if f.SourcePath != "" {
		f.raw = source.Path(f.SourcePath)
		f.expected = f.raw
		source.Value = f.raw
	}
	if f.Formula != "" || f.SourcePath == "" {
		formula, err := source.Compile(cmp.Or(f.Formula, "1")) // with neither, the mapping counts records
		if err != nil {
			return err
		}
		f.expected = formula
	}
	for _, transform := range f.Transforms {
		if transform == "multiply" && f.Factor != nil {
			transform = "number(value) * (" + f.Factor.String() + ")"
		}
		transformed, err := source.Transform(f.expected, transform, p.contract.Transforms)
		if err != nil {
			return err
		}
		f.expected = transformed
	}
	return nil
}

func (p *Plan) compileObserved(f *field) error {
	for _, transform := range f.DerivedTransforms {
		transformed, err := p.derivedCompiler.Transform(f.observed, transform, p.contract.Transforms)
		if err != nil {
			return err
		}
		f.observed = transformed
	}
	if !slices.Contains(f.observed.Reads, f.stored.Reads[0]) {
		return reports.Problemf(f.At, "derived_transform does not use the derived value, so nothing would check it").
			WithHint("write it as an expression over value")
	}
	return nil
}

func (p *Plan) reportUnknownTransform(f *field, unknown *expr.UnknownTransform) {
	f.unchecked = true
	if unknown.Name == "multiply" {
		unknown.Hint = "say by what: add factor: 100 to the mapping"
	}
	p.faults.Add(DeclaredTransform.Rule(), reports.OutcomeInconclusive, reports.Violation{
		Position: f.At,
		Field:    f.DerivedPath,
		Message:  `the transform "` + unknown.Name + `" is unknown, so the field was not checked`,
		Hint:     unknown.Hint,
	})
}

// findSpellings lets a declared decimal mark, date format or zone apply to a value that no expression reads as a
// number or a time: one that is only copied, or one whose own mapping declares them.
func (p *Plan) findSpellings(f *field, source expr.Compiler) error {
	declaresOwn := f.Decimal+f.DateFormat+f.Zone != ""
	isTyped := f.expected.Kind != expr.Unknown && f.expected.Kind != expr.Textual
	if isTyped || !declaresOwn && !f.keepsSpelling() {
		return nil
	}
	var badSource, badDerived error
	f.sourceSpelling, badSource = source.SpellingOf(f.expected)
	f.derivedSpelling, badDerived = p.derivedCompiler.SpellingOf(f.observed)
	return cmp.Or(badSource, badDerived)
}

// keepsSpelling reports whether the expected value is spelt as the source has it. It is if it is copied, trimmed, or
// only chosen, as by max or coalesce.
func (f *field) keepsSpelling() bool {
	rewrites := func(transform string) bool { return transform != "trim" && transform != "empty_to_null" }
	return f.expected.Kind == expr.Unknown || f.Formula == "" && !slices.ContainsFunc(f.Transforms, rewrites)
}

func (f *field) readAsNumberIfNeeded(source expr.Compiler) {
	if f.Tolerance != nil && f.Aggregate == "" {
		f.unparsed = f.expected
	}
	if f.Tolerance != nil || f.Aggregate == contracts.Sum || f.Aggregate == contracts.Average {
		f.expected = source.AsNumber(f.expected)
	}
	if isExtreme(f.Aggregate) {
		f.expected = source.ForOrdering(f.expected)
	}
	if f.tolerance != nil {
		f.expected = f.expected.Approximate()
		f.observed = f.observed.Approximate()
	}
}

// comparisonOf returns the entry of compare for a derived path, in its own letter case or else in any.
func comparisonOf(c *contracts.Contract, derivedPath string) *contracts.Comparison {
	var found *contracts.Comparison
	for i, comparison := range c.Comparisons {
		if comparison.Field == derivedPath {
			return &c.Comparisons[i]
		}
		if found == nil && strings.EqualFold(comparison.Field, derivedPath) {
			found = &c.Comparisons[i]
		}
	}
	return found
}

// applyComparison puts both sides through the transforms under compare. They only loosen: a value that one of
// them cannot read is compared as it is.
func (p *Plan) applyComparison(f *field, source expr.Compiler) error {
	if f.Comparison == nil {
		return nil
	}
	if f.Aggregate != "" && len(f.Comparison.Transforms) > 0 {
		return reports.Problemf(f.Comparison.At, "compare can give an aggregate only a tolerance").
			WithHint("use transform for each source value, and derived_transform for the derived one")
	}
	for _, name := range f.Comparison.Transforms {
		expected, badSource := source.Transform(f.expected, name, p.contract.Transforms)
		observed, badDerived := p.derivedCompiler.Transform(f.observed, name, p.contract.Transforms)
		err := cmp.Or(badSource, badDerived)
		if unknown, ok := errors.AsType[*expr.UnknownTransform](err); ok {
			return reports.Problemf(f.Comparison.At, "%q under compare is neither tolerance nor a transform", name).
				WithHint(unknown.Hint)
		}
		if err != nil {
			return err
		}
		if !slices.Contains(observed.Reads, f.stored.Reads[0]) {
			return reports.Problemf(f.Comparison.At, "the transform %q does not use the value", name).
				WithHint("to leave a field unchecked, list it under ignore")
		}
		f.expected = expr.WherePossible(expected, f.expected)
		f.observed = expr.WherePossible(observed, f.observed)
	}
	return nil
}

func (p *Plan) unknownComparison(comparison *contracts.Comparison) error {
	var names []string
	for _, f := range p.fields {
		names = append(names, f.DerivedPath)
	}
	return reports.Problemf(
		comparison.At,
		"compare names %s, which is no derived field that is compared",
		comparison.Field,
	).
		WithHint(
			suggest.Hint(comparison.Field, names),
		)
}

// chooseDerivedType decides whether the derived value is read as a number or a time, as the expected one is.
func (p *Plan) chooseDerivedType(f *field) (err error) {
	derived := p.derivedCompiler
	f.numeric = f.expected.Kind == expr.Numeric
	f.isoOnly = derived.DateFormat == ""
	switch kind := f.expected.Kind; {
	case f.Aggregate == contracts.Count || f.Aggregate == contracts.CountDistinct:
		f.numeric = true
	case kind == expr.Numeric && derived.Decimal != "":
		f.parsed = derived.AsNumber(f.observed)
	case kind == expr.Date || kind == expr.Instant:
		f.parsed, err = derived.AsTime(f.observed, kind)
	}
	return err
}

// settleReading decides when the declared spellings are applied, once the keys are known. Mostly that can wait
// until two values differ, since the same bytes are a faithful copy.
func (f *field) settleReading(keyless bool) {
	if f.key || keyless {
		f.tolerance = nil
	}
	f.hasSpelling = f.sourceSpelling.IsDeclared() || f.derivedSpelling.IsDeclared()
	if !f.hasSpelling || f.unchecked || f.numeric {
		return
	}
	// Keys must meet in one spelling, and an aggregate puts values in order before any are compared.
	// Where the sides contradict each other, the same bytes say two things.
	switch {
	case f.key || f.sourceSpelling.Contradicts(&f.derivedSpelling):
		f.expected, f.observed = f.spelt()
	case f.Aggregate != "":
		f.expected = f.sourceSpelling.Apply(f.expected)
	}
}

// spelt returns the two sides as the declared spellings read them. A side that declares nothing is read as the
// other, since it may hold a copy of its text.
func (f *field) spelt() (expected, observed *expr.Expr) {
	source, derived := f.sourceSpelling.Or(&f.derivedSpelling), f.derivedSpelling.Or(&f.sourceSpelling)
	return source.Apply(f.expected), derived.Apply(f.observed)
}

// ownTolerance returns the tolerance that is written for this field, or nil. If there are two, either is enough.
func (f *field) ownTolerance() *contracts.Tolerance {
	if f.Comparison == nil || f.Comparison.Tolerance == nil {
		return f.Tolerance
	}
	widest := *f.Comparison.Tolerance
	if f.Tolerance != nil {
		widest.Absolute.Decimal = larger(widest.Absolute.Decimal, f.Tolerance.Absolute.Decimal)
		widest.Relative.Decimal = larger(widest.Relative.Decimal, f.Tolerance.Relative.Decimal)
	}
	return &widest
}

func larger(a, b data.Decimal) data.Decimal {
	if a.Cmp(b) < 0 {
		return b
	}
	return a
}

// derivedTransforms lists all that is done to the derived value before it is compared.
func (f *field) derivedTransforms() []string {
	if f.Comparison == nil {
		return f.DerivedTransforms
	}
	return slices.Concat([]string(f.DerivedTransforms), f.Comparison.Transforms)
}

func (f *field) sourceName() string { return cmp.Or(f.Formula, f.SourcePath) }
