// Package join brings together the records of two data sets that share a key,
// in any order and at any size. Records are dealt into partitions by the hash of
// their key, in memory up to a limit and in temporary files past it; partitions
// are then small enough to match within a core's cache.
package join

import (
	"encoding/binary"
	"fmt"
	"os"
)

// Partitions is how many parts a Side is dealt into.
const Partitions = 256

const (
	firstBlockBytes = 256
	blockBytes      = 16 << 10
	firstSlabBytes  = 64 << 10
	slabBytes       = 4 << 20
	// extentBytes bounds what is read back from a temporary file at once.
	extentBytes = 1 << 20
)

// A Place is where a record starts: its file's number within the side, and its line and column.
type Place struct {
	File, Line, Column int
}

// Before orders places as they are read.
func (p Place) Before(q Place) bool {
	return p.File < q.File || p.File == q.File && (p.Line < q.Line || p.Line == q.Line && p.Column < q.Column)
}

// A Side holds the records of one data set.
type Side struct {
	writers []*Writer
}

// A Writer adds records to a Side. It belongs to one goroutine at a time.
type Writer struct {
	budget  int
	open    [Partitions][]byte
	full    [Partitions][][]byte
	slabs   [][]byte
	used    int    // how many of slabs have been handed out
	held    int    // the bytes in those
	free    []byte // the rest of the last one
	spill   *os.File
	size    int64
	extents [Partitions][]extent
}

type extent struct {
	offset int64
	size   int
}

// NewWriter returns a Writer that holds about budget bytes before it spills. Calls must not overlap.
func (s *Side) NewWriter(budget int) *Writer {
	writer := &Writer{budget: budget}
	s.writers = append(s.writers, writer)
	return writer
}

// Add stores a record: its key, which is record[:keySize], and what is to be compared.
func (w *Writer) Add(hash uint64, at Place, record []byte, keySize int) error {
	partition := hash >> 56
	block := w.open[partition]
	if need := len(record) + maxHeaderBytes; cap(block)-len(block) < need {
		var err error
		if block, err = w.newBlock(partition, need); err != nil {
			return err
		}
	}
	block = binary.LittleEndian.AppendUint32(block, uint32(hash>>24))
	block = binary.AppendUvarint(block, uint64(keySize))
	block = binary.AppendUvarint(block, uint64(len(record)-keySize))
	if at.File == 0 && at.Column == 0 {
		block = binary.AppendUvarint(block, uint64(at.Line)<<1)
	} else {
		block = binary.AppendUvarint(block, uint64(at.Line)<<1|1)
		block = binary.AppendUvarint(binary.AppendUvarint(block, uint64(at.File)), uint64(at.Column))
	}
	w.open[partition] = append(block, record...)
	return nil
}

// newBlock retires a partition's open block. Blocks and slabs start small and double, so that a small job stays small.
func (w *Writer) newBlock(partition uint64, need int) ([]byte, error) {
	size := max(need, min(2*cap(w.open[partition]), blockBytes), firstBlockBytes)
	if need > blockBytes/8 {
		size = max(size, min(4*need, max(need, slabBytes/64))) // long records would leave much of a block empty
	}
	if len(w.open[partition]) > 0 {
		w.full[partition], w.open[partition] = append(w.full[partition], w.open[partition]), nil
	}
	if len(w.free) < size {
		if w.held+size > w.budget && w.held > 0 {
			if err := w.flush(); err != nil {
				return nil, fmt.Errorf("the data does not fit in memory, and a temporary file cannot be written: %w", cause(err))
			}
		}
		w.newSlab(size)
	}
	block := w.free[:0:size]
	w.free = w.free[size:]
	return block, nil
}

func (w *Writer) newSlab(least int) {
	if w.used == len(w.slabs) {
		w.slabs = append(w.slabs, nil)
	}
	if len(w.slabs[w.used]) < least {
		w.slabs[w.used] = make([]byte, max(least, min(max(w.held, firstSlabBytes), slabBytes)))
		preferHugePages(w.slabs[w.used])
	}
	w.free = w.slabs[w.used]
	w.used, w.held = w.used+1, w.held+len(w.free)
}
