// Package join brings together the records of two data sets that share a key,
// in any order and at any size. Records are dealt into partitions by the hash of
// their key, in memory up to a limit and in temporary files past it; partitions
// are then small enough to match within a core's cache.
package join

import (
	"cmp"
	"os"

	"github.com/validator/validator/reports"
)

// Partitions is how many parts a Side is dealt into.
const Partitions = 1 << partitionBits

// partitionBits keeps a partition of a million records, and its table, within a core's cache.
const partitionBits = 9

const (
	// runBytes is how much is gathered, in a core's cache, before it is sorted by partition.
	// Writing each record straight to its partition would miss the cache every time.
	runBytes  = 384 << 10
	slabBytes = 4 << 20
	// extentBytes bounds what is read back from a temporary file at once.
	extentBytes = 1 << 20
)

// A Place is where a record starts: its file's number within the side, and its line and column.
type Place struct {
	File, Line, Column int
}

// Compare orders places as they are read.
func (p Place) Compare(q Place) int { return cmp.Or(p.File-q.File, p.Line-q.Line, p.Column-q.Column) }

// A Side holds the records of one data set.
type Side struct {
	writers []*Writer
}

// A Writer adds records to a Side. It belongs to one goroutine at a time.
type Writer struct {
	budget int

	gathered Batch

	runs  []*run
	slabs [][]byte
	used  int    // how many of slabs have been handed out
	held  int    // the bytes in those
	free  []byte // the rest of the last one

	spill   *os.File
	size    int64
	extents [Partitions][]extent
}

// A run is entries sorted by partition.
type run struct {
	entries []byte
	starts  [Partitions + 1]uint32
}

func (r *run) partition(number int) []byte { return r.entries[r.starts[number]:r.starts[number+1]] }

type extent struct {
	offset int64
	size   int
}

// NewWriter returns a Writer that holds about budget bytes before it spills. Calls must not overlap.
func (s *Side) NewWriter(budget int) *Writer { return s.newWriter(budget, runBytes) }

func (s *Side) newWriter(budget, runSize int) *Writer {
	writer := &Writer{budget: budget, gathered: Batch{limit: runSize}}
	s.writers = append(s.writers, writer)
	return writer
}

// Batch implements Sink.
func (w *Writer) Batch() *Batch { return &w.gathered }

// Pass implements Sink.
func (w *Writer) Pass() error {
	w.sortRun()
	if w.held-len(w.free) <= w.budget {
		return nil
	}
	if err := w.flush(); err != nil {
		return reports.Problemf(
			reports.Position{},
			"the data does not fit in memory, and a temporary file cannot be written: %v",
			cause(err),
		).
			WithHint(
				"free some room in TMPDIR or point it at another disk, or raise --memory-limit",
			)
	}
	return nil
}

// Seal ends the adding of records.
func (s *Side) Seal() {
	for _, w := range s.writers {
		if len(w.gathered.items) > 0 {
			w.sortRun()
		}
	}
}

// sortRun turns the gathered records into a run. It adds up the size of each partition, and then copies each record
// to the next free place in its own.
func (w *Writer) sortRun() {
	items, records := w.gathered.items, w.gathered.Bytes
	r := &run{}
	for i := range items {
		r.starts[items[i].partition()+1] += items[i].entrySize()
	}
	for partition := range Partitions {
		r.starts[partition+1] += r.starts[partition]
	}
	size := int(r.starts[Partitions])
	if len(w.free) < size+headerRoom {
		w.free = w.newSlab(size + headerRoom)
	}
	out, next := w.free, r.starts
	for i := range items {
		at := &next[items[i].partition()]
		*at += putEntry(out[*at:], &items[i], records)
	}
	r.entries, w.free = out[:size], out[size:]
	w.runs = append(w.runs, r)
	w.gathered.reset()
}

// newSlab returns room for at least some bytes. Slabs grow with what is held, so a small job takes little memory.
func (w *Writer) newSlab(least int) []byte {
	for w.used < len(w.slabs) && len(w.slabs[w.used]) < least {
		w.used++
	}
	if w.used == len(w.slabs) {
		w.slabs = append(w.slabs, make([]byte, max(least, min(w.held, slabBytes))))
	}
	slab := w.slabs[w.used]
	w.used++
	w.held += len(slab)
	return slab
}
