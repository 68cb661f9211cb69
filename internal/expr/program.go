// Package expr evaluates CUE expressions over records, in exact decimals. It is
// the one evaluator behind formulas, filters, transforms, totals and assertions.
package expr

import (
	"maps"
	"slices"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/validator/validator/checks/data"
)

// A Program is the expressions over one kind of record. Compile them all, then make an Env for each goroutine.
type Program struct {
	tables Tables
	// summaries holds the names of the aggregates of each lookup that has them.
	summaries map[string][]string
	indexed   map[string]bool // the lookups that an expression uses
	fields    []*Field
	byName    map[string][]*Field // by the first name of their path
	sites     []string            // for each place that reads numbers or dates from text, the field that it reads
	zones     map[string]*time.Location
	atSites   []*Expr // what each of the sites reads
}

// NewProgram returns a program whose expressions may index tables. The tables may be filled later.
func NewProgram(tables Tables) *Program {
	return &Program{
		tables:    tables,
		summaries: map[string][]string{},
		indexed:   map[string]bool{},
		byName:    map[string][]*Field{},
		zones:     map[string]*time.Location{},
	}
}

// Tables returns the lookups that the program's expressions may use.
func (p *Program) Tables() Tables { return p.tables }

// Lookups lists the lookups that the program uses, by name.
func (p *Program) Lookups() []string { return slices.Sorted(maps.Keys(p.indexed)) }

// A Field is a path into the record that some expression reads.
type Field struct {
	// Text is the path as it was written. A table may have a column of that very name.
	Text string
	Path data.Path
	slot int
}

// Index returns the place of the field among the values of a shape, or -1, and the rest of its path.
func (f *Field) Index(shape *data.Shape) (int, data.Path) { return f.find(shape.Columns, shape.Index) }

func (f *Field) find(inTable bool, placeOf func(name string) int) (int, data.Path) {
	if inTable {
		if at := placeOf(f.Text); at >= 0 {
			return at, nil
		}
	}
	return placeOf(f.Path[0].Name), f.Path[1:]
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

// Columns returns the places in a table of the columns that the program reads.
func (p *Program) Columns(shape *data.Shape) []int {
	var columns []int
	placeOf := shape.Indexer()
	for _, field := range p.fields {
		if index, _ := field.find(true, placeOf); index >= 0 {
			columns = append(columns, index)
		}
	}
	return columns
}

// MayParseText reports false if all that the program reads as numbers or dates are columns that hold no text.
func (p *Program) MayParseText(shape *data.Shape, holdsText []bool) bool {
	placeOf := shape.Indexer()
	return slices.ContainsFunc(p.atSites, func(x *Expr) bool {
		if x.slot == 0 {
			return true
		}
		index, _ := p.fields[x.slot-1].find(true, placeOf)
		return index >= 0 && holdsText[index]
	})
}

func (p *Program) field(text string, path data.Path) *Field {
	name := path[0].Name
	for _, known := range p.byName[name] {
		if known.Text == text && slices.Equal(known.Path, path) {
			return known
		}
	}
	field := &Field{Text: text, Path: path, slot: len(p.fields)}
	p.fields = append(p.fields, field)
	p.byName[name] = append(p.byName[name], field)
	return field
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
	unseen  []int // the slots of the fields that no record has had yet, in rising order
	// placed lists the slots that the current shape of a stream has. It is nil before one, and for a table.
	placed  []int
	scratch []byte
	// conventions holds what was met at each of the program's sites.
	conventions []firstLines
	hasReadRow  bool

	columns columns

	blank data.Value // what made the last number null
	fault Fault
	_     cpu.CacheLinePad // the Envs of two cores are made one after the other
}

// A place says where a field lies in records of the current shape.
type place struct {
	index int
	rest  data.Path

	// The field is parsed as a plain number at most once a record. parsedIn is the count of loads at that time.
	number   data.Decimal
	met      convention
	parsedIn int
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
	unseen := make([]int, len(p.fields))
	for slot := range unseen {
		unseen[slot] = slot
	}
	// The spare room keeps what this core writes off the cache lines of another core.
	return &Env{
		program:     p,
		places:      make([]place, len(p.fields), len(p.fields)+1),
		unseen:      unseen,
		conventions: make([]firstLines, len(p.sites)),
		scratch:     make([]byte, 0, 512),
	}
}

// Load makes a record, which must be an object, the current one.
func (e *Env) Load(record *data.Record) {
	if record.Shape != e.shape {
		e.findFields(record.Shape)
	}
	e.values = record.Values
	e.line = record.Line
	e.loads++
	e.scratch = e.scratch[:0]
	if len(e.unseen) > 0 {
		e.noteSeen()
	}
}

// noteSeen goes over the unseen fields or, if those are fewer, the ones that the record can have.
func (e *Env) noteSeen() {
	isSeen := func(slot int) bool { return e.get(slot).Kind() != data.Absent }
	if e.placed == nil || len(e.unseen) <= len(e.placed) {
		e.unseen = slices.DeleteFunc(e.unseen, isSeen)
		return
	}
	for _, slot := range e.placed {
		if !isSeen(slot) {
			continue
		}
		if at, isUnseen := slices.BinarySearch(e.unseen, slot); isUnseen {
			e.unseen = slices.Delete(e.unseen, at, at+1)
		}
	}
}

// findFields takes time in proportion to the names and, for a table, the fields, and never to their product.
func (e *Env) findFields(shape *data.Shape) {
	e.shape = shape
	if shape.Columns {
		placeOf := shape.Indexer()
		for slot, field := range e.program.fields {
			e.places[slot].index, e.places[slot].rest = field.find(true, placeOf)
		}
		e.placed = nil
		return
	}
	if e.placed == nil {
		e.placed = []int{}
		for slot := range e.places {
			e.places[slot].index = -1
		}
	}
	for _, slot := range e.placed {
		e.places[slot].index = -1
	}
	e.placed = e.placed[:0]
	for index, name := range shape.Names {
		for _, field := range e.program.byName[name] {
			e.places[field.slot].index = index
			e.places[field.slot].rest = field.Path[1:]
			e.placed = append(e.placed, field.slot)
		}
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
	return slices.ContainsFunc(envs, func(e *Env) bool {
		_, unseen := slices.BinarySearch(e.unseen, field.slot)
		return !unseen
	})
}
