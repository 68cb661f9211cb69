// Package join brings together the records of two data sets that share a key,
// in any order and at any size. Records are dealt into partitions by the hash of
// their key, in memory up to a limit and in temporary files past it; partitions
// are then small enough to match within a core's cache.
package join

import (
	"cmp"
	"os"
	"slices"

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
	sorted   []uint32 // the numbers of its items, by partition

	runs  []*run
	slabs [][]byte
	used  int    // how many of slabs have been handed out
	held  int    // the bytes in those
	free  []byte // the rest of the last one

	spill   *os.File
	size    int64
	extents [Partitions][]extent
}

// A run is entries sorted by partition. It may start at the end of one slab and go on in the next, so that no room
// in a slab is wasted.
type run struct {
	parts [2][]byte
	split int // the first partition in the second part
	ends  [Partitions]uint32
}

func (r *run) partition(number int) []byte {
	part := r.parts[0]
	if number >= r.split {
		part = r.parts[1]
	}
	var start uint32
	if number != 0 && number != r.split {
		start = r.ends[number-1]
	}
	return part[start:r.ends[number]]
}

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

// sortRun turns the gathered records into a run. It sorts their numbers by counting, and then copies them in order.
func (w *Writer) sortRun() {
	items, records := w.gathered.items, w.gathered.Bytes
	var counts, next [Partitions]uint32
	var sizes [Partitions]int // at most
	for i := range items {
		it := &items[i]
		counts[it.partition()]++
		sizes[it.partition()] += headerRoom + int(it.end-it.start)
	}
	for i := 1; i < Partitions; i++ {
		next[i] = next[i-1] + counts[i-1]
	}
	w.sorted = slices.Grow(w.sorted[:0], len(items))[:len(items)]
	sorted := w.sorted
	for i := range items {
		place := &next[items[i].partition()]
		sorted[*place] = uint32(i)
		*place++
	}

	r := &run{split: Partitions}
	out := w.free[:0]
	left := len(records) + headerRoom*len(items)
	for partition, count := range counts {
		if sizes[partition] > cap(out)-len(out) {
			r.parts[0] = out
			r.split = partition
			out = w.newSlab(left)[:0]
		}
		for _, i := range sorted[:count] {
			out = appendEntry(out, &items[i], records)
		}
		r.ends[partition] = uint32(len(out))
		sorted = sorted[count:]
		left -= sizes[partition]
	}
	r.parts[1] = out
	if r.split == Partitions {
		r.parts[0] = out
	}
	w.free = out[len(out):cap(out)]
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
