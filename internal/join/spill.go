package join

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
)

// flush moves every run to the temporary file, and frees the slabs for reuse.
func (w *Writer) flush() error {
	if w.spill == nil {
		var err error
		w.spill, err = os.CreateTemp("", "validator-join-")
		if err != nil {
			return err
		}
		// Where an open file can be unlinked, not even a kill leaves it behind. Elsewhere Close removes it.
		_ = os.Remove(w.spill.Name())
	}
	out := bufio.NewWriterSize(w.spill, extentBytes)
	for partition := range Partitions {
		current := extent{offset: w.size}
		for _, r := range w.runs {
			block := r.partition(partition)
			if current.size >= extentBytes {
				w.extents[partition] = append(w.extents[partition], current)
				current = extent{offset: w.size}
			}
			_, _ = out.Write(block) // Flush reports it
			current.size += len(block)
			w.size += int64(len(block))
		}
		if current.size > 0 {
			w.extents[partition] = append(w.extents[partition], current)
		}
	}
	w.runs = w.runs[:0]
	w.used = 0
	w.held = 0
	w.free = nil
	return out.Flush()
}

// Close frees the side and its temporary files.
func (s *Side) Close() {
	for _, writer := range s.writers {
		if writer.spill != nil {
			_ = writer.spill.Close() // nothing in it is needed any more
			_ = os.Remove(writer.spill.Name())
		}
	}
	s.writers = nil
}

// blocksAhead is about how many blocks are visited in the time that memory takes to supply one.
const blocksAhead = 3

// blocks calls visit with each block of whole entries of a partition. A block that
// is read back from a file lies in *buffer, and is transient.
func (s *Side) blocks(partition int, buffer *[]byte, visit func(block []byte, transient bool)) error {
	for _, writer := range s.writers {
		for _, stored := range writer.extents[partition] {
			*buffer = slices.Grow((*buffer)[:0], stored.size)[:stored.size]
			if _, err := writer.spill.ReadAt(*buffer, stored.offset); err != nil {
				return fmt.Errorf("a temporary file cannot be read back: %w", cause(err))
			}
			visit(*buffer, true)
		}
		for i, r := range writer.runs {
			// Each block lies somewhere else in memory, so a later one is asked for while this one is visited.
			if later := i + blocksAhead; later < len(writer.runs) {
				prefetch(writer.runs[later].partition(partition))
			}
			visit(r.partition(partition), false)
		}
	}
	return nil
}

// cause leaves out the name of the temporary file, which would differ between two reports.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
