// Package expr evaluates CUE expressions over records, in exact decimals. It is
// the one evaluator behind formulas, filters, transforms, totals and assertions.
package expr

import (
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A Program is the expressions over one kind of record. Compile them all, then make an Env for each goroutine.
type Program struct {
	tables map[string]Table
	fields []*Field
	sites  []string // the field that each place which reads numbers or dates from text reads
}

// A Table is a lookup table, by its keys as AppendKey spells them.
type Table = map[string]data.Value

// NewProgram returns a program whose expressions may index tables. The tables may be filled later.
func NewProgram(tables map[string]Table) *Program { return &Program{tables: tables} }

// A Field is a path into the record that some expression reads.
type Field struct {
	// Text is the path as it was written. A table may have a column of that very name.
	Text string
	Path data.Path
	slot int
}

// Index returns the place of the field among the values of a shape, or -1, and the rest of its path.
func (f *Field) Index(shape *data.Shape) (int, data.Path) {
	if shape.Columns {
		if at := shape.Index(f.Text); at >= 0 {
			return at, nil
		}
	}
	return shape.Index(f.Path[0].Name), f.Path[1:]
}

// PathIn returns the path to the field in records of a shape, as the shape spells it.
func (f *Field) PathIn(shape *data.Shape) data.Path {
	if at, rest := f.Index(shape); at >= 0 {
		return append(data.FieldPath(shape.Names[at]), rest...)
	}
	return f.Path
}

// Names returns the top-level names that fields may stand for.
func Names(fields []*Field) []string {
	var names []string
	for _, f := range fields {
		names = append(names, f.Path[0].Name)
		if len(f.Path) > 1 {
			names = append(names, f.Text)
		}
	}
	return names
}

// Fields lists every field that the program reads.
func (p *Program) Fields() []*Field { return p.fields }

func (p *Program) field(text string, path data.Path) *Field {
	at := slices.IndexFunc(p.fields, func(f *Field) bool { return f.Text == text && slices.Equal(f.Path, path) })
	if at < 0 {
		at, p.fields = len(p.fields), append(p.fields, &Field{Text: text, Path: path, slot: len(p.fields)})
	}
	return p.fields[at]
}

// An Env evaluates a program's expressions on one record after another. Text in
// a result is valid until the next Load.
type Env struct {
	program *Program
	shape   *data.Shape
	places  []place
	values  []data.Value
	line    int
	loads   int
	unseen  []*Field
	habits  []habit
	scratch []byte

	blank data.Value // what made the last number null
	fault Fault
	_     cpu.CacheLinePad // the Envs of two cores are made one after the other
}

type place struct {
	index int
	rest  data.Path

	number   data.Decimal // the field's value as a plain number,
	parsedIn int          // in the record that was loaded at this count
	pointed  bool
}

// A Fault says why an expression has no result. Only its Value holds data.
type Fault struct {
	Message, Hint string
	Value         data.Value
	// Ambiguous means that the data has two readings, so nothing can be said of it.
	Ambiguous bool
}

// NewEnv returns an Env with no record.
func (p *Program) NewEnv() *Env {
	return &Env{
		program: p,
		places:  make([]place, len(p.fields), len(p.fields)+1),
		unseen:  slices.Clone(p.fields),
		habits:  make([]habit, len(p.sites)),
		scratch: make([]byte, 0, 512), // a smaller one could share a cache line with another core's
	}
}

// Load makes a record, which must be an object, the current one.
func (e *Env) Load(record *data.Record) {
	if record.Shape != e.shape {
		e.shape = record.Shape
		for i, field := range e.program.fields {
			e.places[i].index, e.places[i].rest = field.Index(e.shape)
		}
	}
	e.values, e.line, e.loads, e.scratch = record.Values, record.Line, e.loads+1, e.scratch[:0]
	if len(e.unseen) > 0 {
		e.unseen = slices.DeleteFunc(e.unseen, func(f *Field) bool { return e.get(f.slot).Kind() != data.Absent })
	}
}

// Get returns a field of the current record.
func (e *Env) Get(field *Field) data.Value { return e.get(field.slot) }

func (e *Env) get(slot int) data.Value {
	at := &e.places[slot]
	switch {
	case at.index < 0:
		return data.Value{}
	case len(at.rest) == 0:
		return e.values[at.index]
	default:
		return at.rest.Get(e.values[at.index])
	}
}

// Failed reports whether an evaluation since the last TakeFault had no result.
func (e *Env) Failed() bool { return e.fault.Message != "" }

// Ambiguous reports whether it failed because the data has two readings.
func (e *Env) Ambiguous() bool { return e.fault.Ambiguous }

// TakeFault returns the first fault since it was last called.
func (e *Env) TakeFault() Fault {
	fault := e.fault
	e.fault = Fault{}
	return fault
}

func (e *Env) fail(fault Fault) data.Value {
	if !e.Failed() {
		e.fault = fault
	}
	return data.Value{}
}

// Seen reports whether any record that one of envs loaded had the field.
func Seen(field *Field, envs []*Env) bool {
	return slices.ContainsFunc(envs, func(e *Env) bool { return !slices.Contains(e.unseen, field) })
}

// A convention is a way to write numbers or dates that rules out another.
type convention uint8

const (
	noConvention convention = iota
	decimalPoint
	decimalComma
	dayFirst
	monthFirst
	conventions
)

// A habit holds one more than the first line on which each convention was met, or 0.
type habit [conventions]int

// note relies on an Env being fed the pieces of a file in rising order.
func (e *Env) note(site int, met convention) {
	if e.habits[site][met] == 0 {
		e.habits[site][met] = e.line + 1
	}
}

func (p *Program) site(label string) int {
	p.sites = append(p.sites, label)
	return len(p.sites) - 1
}

// Mixed returns an error if a field of the file at path, which envs have read, uses two conventions that rule
// each other out.
func Mixed(path, side string, envs []*Env) error {
	if len(envs) == 0 {
		return nil
	}
	for site, label := range envs[0].program.sites {
		var first habit
		for _, env := range envs {
			for met, line := range env.habits[site] {
				if line > 0 && (first[met] == 0 || line < first[met]) {
					first[met] = line
				}
			}
		}
		for _, clash := range []struct {
			a, b       convention
			what, hint string
		}{
			{decimalPoint, decimalComma, "a decimal point and a decimal comma", decimalHint(side)},
			{dayFirst, monthFirst, "the day first and the month first", dateHint(side)},
		} {
			if a, b := first[clash.a], first[clash.b]; a > 0 && b > 0 {
				return reports.Problemf(
					reports.Position{Path: path, Line: max(a, b) - 1},
					"%s is written both with %s (here and at %s)",
					label,
					clash.what,
					reports.Position{Path: path, Line: min(a, b) - 1},
				).WithHint(
					clash.hint,
				)
			}
		}
	}
	return nil
}
