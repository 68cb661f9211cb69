package reconcile

import (
	"encoding/binary"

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
	writers  []writer
	files    []string
	tables   []*data.Shape // of the files that have a header
	scanners []*scanner
	covered  *cover
}

type writer interface {
	Add(hash uint64, at join.Place, record []byte, keySize int) error
}

func (r *Run) newWriter(s *side) writer {
	plain := s.store.NewWriter(r.writerBudget())
	if r.grouped || r.contract.Keyless { // there, two records with the same bytes are not yet a pair
		return plain
	}
	return r.window.NewFeeder(r.numberOf(s.role), plain)
}

func (r *Run) numberOf(role reports.Role) int {
	if role == reports.RoleSource {
		return 0
	}
	return 1
}

// End says that a side has no more files, whatever became of them. The other side may be waiting for it.
func (r *Run) End(role reports.Role) { r.window.End(r.numberOf(role)) }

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
		findings: findings{
			run: r,
		},
		side:   side,
		file:   f.number,
		path:   side.files[f.number],
		source: side.role == reports.RoleSource,
		env:    side.program.NewEnv(),
		writer: side.writers[len(f.scanners)],
		totals: make([]accumulator, len(r.totals), len(r.totals)+1),
		strays: strays{cover: side.covered},
		record: make(payload, 0, ownLines),
		part:   make(payload, 0, ownLines),
	}
	if r.newWatcher != nil {
		s.watcher = r.newWatcher(side.role, s.path)
	}
	f.scanners, side.scanners = append(f.scanners, s), append(side.scanners, s)
	return s.batch
}

// End returns an error if the file mixes two ways to write a number or a date.
func (f *File) End() error {
	if err := expr.Mixed(f.side.files[f.number], string(f.side.role), envsOf(f.scanners)); err != nil {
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
	writer writer
	strays strays
	totals []accumulator
	shape  *data.Shape
	routes []route // for records of that shape

	records, selected int // in all shards
	record, part      payload
	_                 cpu.CacheLinePad

	watcher  func(*Sighting)
	sighting Sighting
}

func (s *scanner) batch(batch data.Batch) error {
	s.records += len(batch)
	for i := range batch {
		record := &batch[i]
		if record.Shape == nil {
			s.selected++
			s.unmatchable(record, reports.Violation{Message: "this record is not an object"})
			continue
		}
		s.env.Load(record)
		s.strays.note(record, s.path)
		if err := s.add(record); err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) add(record *data.Record) error {
	r := s.run
	if s.source && (r.where != nil || r.selector != nil) {
		if keep, err := s.filter(record); !keep {
			s.show(record, 0, nil)
			return err
		}
	}
	s.selected++
	if len(r.totals) > 0 {
		if err := s.addToTotals(record); err != nil {
			return err
		}
	}
	keySize, usable, err := s.encode(record)
	if !usable {
		return err
	}
	if r.contract.Keyless {
		s.part = appendLooseRow(s.part[:0], s.record, r.encoded)
		hash := xxh3.Hash128(s.part)
		s.part = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(s.part[:0], hash.Hi), hash.Lo)
		s.record, s.part, keySize = append(s.part, s.record...), s.record, len(s.part)
	}
	hash := xxh3.Hash(s.record[:keySize])
	s.show(record, hash, s.record[keySize:])
	if !r.Shard.Owns(hash) {
		return nil
	}
	s.countRecord()
	return s.writer.Add(hash, join.Place{File: s.file, Line: record.Line, Column: columnOf(record)}, s.record, keySize)
}

// columnOf leaves out a column that says no more than the line does.
func columnOf(record *data.Record) int {
	if record.Column == 1 {
		return 0
	}
	return record.Column
}

func (s *scanner) countRecord() {
	if s.source {
		s.counts.SourceRecords++
	} else {
		s.counts.DerivedRecords++
	}
}

// filter reports whether a source record must be carried over.
func (s *scanner) filter(record *data.Record) (bool, error) {
	r := s.run
	keep := r.selector == nil || data.Equal(r.selector.Eval(s.env), r.selected)
	keep = keep && (r.where == nil || r.where.Holds(s.env))
	switch {
	case s.env.Ambiguous():
		return false, s.ambiguity(record, "where", r.hides(r.where))
	case s.env.Failed():
		s.selected++
		s.unmatchable(record, r.faultViolation(s.env.TakeFault(), "where", r.hides(r.where)))
		return false, nil
	case !keep && r.leads():
		s.countRecord()
		s.counts.Filtered++
	}
	return keep, nil
}

func (s *scanner) ambiguity(record *data.Record, field string, redacted bool) error {
	violation := s.run.faultViolation(s.env.TakeFault(), field, redacted)
	violation.Position = record.Position(s.path)
	var owner reports.Entry // its copy outlives the reader's buffer
	owner.Add(s.run.screened(violation))
	return &Ambiguity{owner.Violations[0]}
}

// unmatchable counts a record that has no key, as missing or as an orphan.
func (s *scanner) unmatchable(record *data.Record, violation reports.Violation) {
	if !s.run.leads() {
		return
	}
	s.countRecord()
	kind := Orphaned
	if s.source {
		kind = Missing
	}
	violation.Position = record.Position(s.path)
	s.unpaired(kind, violation)
}
