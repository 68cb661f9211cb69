package reconcile

import (
	"slices"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/cpu"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/internal/join"
	"github.com/validator/validator/reports"
)

// ownLines is a size at which a buffer shares no cache line with that of another core.
const ownLines = 512

// A side is the state of the source or the derived data.
type side struct {
	role     reports.Role
	program  *expr.Program
	store    join.Side
	writers  []join.Sink
	files    []string
	tables   []*data.Shape // of the files that have a header
	scanners []*scanner
	covered  *cover
	marks    *expr.DecimalMarks
	doubts   pointDoubts
}

func (r *Run) newWriter(s *side) join.Sink {
	plain := s.store.NewWriter(writerBudget(r.Memory))
	if r.grouped || r.contract.Keyless { // there, two records with the same bytes are not yet a pair
		return plain
	}
	return r.window.NewFeeder(numberOf(s.role), plain)
}

// numberOf returns the number by which the window knows a side.
func numberOf(role reports.Role) int {
	if role == reports.RoleSource {
		return 0
	}
	return 1
}

// End says that a side has no more files, whatever became of them. The other side may be waiting for it.
func (r *Run) End(role reports.Role) { r.window.End(numberOf(role)) }

// A File is one file of a side that is being read. The files of a side are read one after another.
type File struct {
	run      *Run
	side     *side
	number   int
	scanners []*scanner
}

// File starts a file of the source or derived side. columns is nil unless it is a table.
func (r *Run) File(role reports.Role, path string, columns *data.Shape) *File {
	s := r.side(role)
	s.files = append(s.files, path)
	if columns != nil {
		s.tables = append(s.tables, columns)
	}
	return &File{run: r, side: s, number: len(s.files) - 1}
}

// Sink returns what one more goroutine feeds the file's records to.
func (f *File) Sink() func(data.Batch) error {
	r, side := f.run, f.side
	if len(f.scanners) == len(side.writers) {
		side.writers = append(side.writers, r.newWriter(side))
	}
	s := &scanner{
		findings: findings{run: r},
		side:     side,
		file:     f.number,
		path:     side.files[f.number],
		source:   side.role == reports.RoleSource,
		env:      side.program.NewEnv(),
		writer:   side.writers[len(f.scanners)],
		totals:   make([]accumulator, len(r.totals), len(r.totals)+1),
		strays:   newStrays(side.covered),
		keyPart:  make(payload, 0, ownLines),
		part:     make(payload, 0, ownLines),
	}
	if r.newWatcher != nil {
		s.watcher = r.newWatcher(side.role, s.path)
	}
	s.filter = r.derivedWhere
	if s.source {
		s.filter = r.where
	}
	f.scanners = append(f.scanners, s)
	side.scanners = append(side.scanners, s)
	return s.batch
}

// End returns an error if the file mixes two ways to write a number or a date.
func (f *File) End() error {
	if err := expr.Mixed(f.side.files[f.number], string(f.side.role), envsOf(f.scanners), f.side.marks); err != nil {
		return &Ambiguity{reports.Violations("", err)[0]}
	}
	return nil
}

// An Ambiguity is a value with two readings. It ends a scan, and is a violation of Reading.
type Ambiguity struct{ reports.Violation }

func (a *Ambiguity) Error() string { return a.String() }

// Unwrap returns the place and the cause, without the value.
func (a *Ambiguity) Unwrap() error {
	return reports.Problemf(a.Position, "%s", a.Message).WithHint(a.Hint)
}

func envsOf(scanners []*scanner) []*expr.Env {
	envs := make([]*expr.Env, len(scanners))
	for i, s := range scanners {
		envs[i] = s.env
	}
	return envs
}

// A scanner encodes records and deals them into the store. Every shard evaluates
// every record, so that all find the same totals and ambiguities; it stores only its own.
type scanner struct {
	findings
	side   *side
	file   int
	path   string
	source bool
	env    *expr.Env
	filter *expr.Expr // nil selects every record
	writer join.Sink
	out    *join.Batch // where the writer takes records
	strays strays
	totals []accumulator

	rows   data.Batch // the records that are being encoded, which share a shape
	grid   slotGrid
	plain  plainRows
	row    int          // the current one
	loaded *data.Record // that record, once it has been asked for
	room   data.Record

	records, selected int // in all shards
	part, keyPart     payload
	_                 cpu.CacheLinePad

	watcher  func(*Sighting)
	sighting Sighting

	// pointKeys holds, for each field of the key that has had one, where its first number such as 1.234 stands.
	pointKeys map[int]reports.Position
	sparse    *sparseEncoder // nil but in a sparse run
}

func (s *scanner) batch(batch data.Batch) error {
	s.records += batch.Len()
	if s.run.isSparse() {
		return s.addSparseRows(batch)
	}
	most := max(slotsAtOnce/max(len(s.run.encoded), 1), 16)
	for batch.Len() > 0 {
		s.rows, batch = batch.Cut(most)
		if s.rows.Shape() == nil {
			s.refuseRows()
		} else if err := s.addRows(); err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) refuseRows() {
	for _, record := range s.rows.Records() {
		s.selected++
		s.unmatchable(&record, reports.Violation{Message: "this record is not an object"})
	}
}

func (s *scanner) addRows() error {
	count, shape := s.rows.Len(), s.rows.Shape()
	s.env.LoadColumns(s.rows)
	s.fillSlots(count)
	s.plain.isReady = false
	s.out = s.writer.Batch()
	for row := 0; row < count; row++ {
		if s.needsOnlySlots(shape) {
			row = s.addPlainRows(row)
			if err := s.passIfFull(); err != nil || row == count {
				return err
			}
		}
		s.row = row
		s.loaded = nil
		if s.env.AwaitsFields() || s.strays.awaits(shape) {
			s.strays.note(s.load(), s.path)
		}
		if err := s.add(); err != nil {
			return err
		}
	}
	return nil
}

// add stores the current record.
func (s *scanner) add() error {
	r := s.run
	if s.filter != nil || s.source && r.selector != nil {
		if keep, err := s.selects(s.load()); !keep {
			s.show(nil, nil)
			return err
		}
	}
	s.selected++
	if len(r.totals) > 0 {
		if err := s.addToTotals(s.load()); err != nil {
			return err
		}
	}
	start := len(s.out.Bytes)
	out, keySize, err := s.encode(s.out.Bytes)
	if out == nil {
		return err
	}
	if r.contract.Keyless {
		out, keySize = s.prependRowHash(out, start)
	}
	key := out[start : start+keySize]
	if s.watcher != nil {
		s.show(key, out[start+keySize:])
	}
	hash := hashKey(key)
	piece := hash
	if r.contract.Keyless {
		piece = unkeyed
	}
	if !r.Shard.Owns(piece) {
		s.out.Bytes = out[:start]
		return nil
	}
	s.countRecords(1)
	s.out.Bytes = out
	s.out.Add(hash, s.place(s.row), start, keySize)
	return s.passIfFull()
}

func (s *scanner) passIfFull() error {
	if !s.out.IsFull() {
		return nil
	}
	err := s.writer.Pass()
	s.out = s.writer.Batch()
	return err
}

// unkeyed is the one piece of the work that all records with no key belong to. Their nearest rows are then in
// one shard.
const unkeyed = 0

// prependRowHash gives the row at the end of out a hash of its values as its key.
func (s *scanner) prependRowHash(out payload, start int) (_ payload, keySize int) {
	s.part = appendLooseRow(s.part[:0], out[start:], s.run.encoded, s.source)
	hash := xxh3.Hash128(s.part).Bytes()
	return slices.Insert(out, start, hash[:]...), len(hash)
}

// place returns where a record of the batch starts.
func (s *scanner) place(row int) join.Place {
	line, column := s.rows.Start(row)
	return placeOf(s.file, line, column)
}

// placeOf leaves out a column that says no more than the line does.
func placeOf(file, line, column int) join.Place {
	if column == 1 {
		column = 0
	}
	return join.Place{File: file, Line: line, Column: column}
}

func (s *scanner) countRecords(count int) {
	if s.source {
		s.counts.SourceRecords += count
	} else {
		s.counts.DerivedRecords += count
	}
}

// selects reports whether a record is one that must be compared.
func (s *scanner) selects(record *data.Record) (bool, error) {
	r := s.run
	keep := !s.source || r.selector == nil || data.Equal(r.selector.Eval(s.env), r.selected)
	keep = keep && (s.filter == nil || s.filter.Holds(s.env))
	switch {
	case s.env.Ambiguous():
		return false, s.ambiguity(record, "where", r.hides(s.filter))
	case s.env.Failed():
		s.selected++
		s.unmatchable(record, faultViolation(s.env.TakeFault(), "where", r.hides(s.filter)))
		return false, nil
	case keep || !r.Shard.Owns(unkeyed):
		return keep, nil
	}
	s.countRecords(1)
	if s.source {
		s.counts.Filtered++
	} else {
		s.counts.FilteredDerived++
	}
	return false, nil
}

func (s *scanner) ambiguity(record *data.Record, field string, redacted bool) error {
	violation := faultViolation(s.env.TakeFault(), field, redacted)
	violation.Position = record.Position(s.path)
	var owner reports.Entry // it copies the texts, which lie in the reader's buffer
	owner.Add(s.run.screened(violation))
	return &Ambiguity{owner.Violations[0]}
}

// unmatchable counts a record that has no key, as missing or as an orphan.
func (s *scanner) unmatchable(record *data.Record, violation reports.Violation) {
	if !s.run.Shard.Owns(unkeyed) {
		return
	}
	s.countRecords(1)
	kind := Orphaned
	if s.source {
		kind = Missing
	}
	complaint := s.unpaired(kind, record.Position(s.path))
	complaint.cause = s.blameRecord(causeNoKey)
	s.describe(complaint, violation)
}
