package difflist

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
)

// defaultRunBytes is how much is sorted in memory. A longer list goes to a temporary file as several sorted runs,
// which are merged at the end.
const defaultRunBytes = 64 << 20

// An origin is the table and the file that a difference lies in.
type origin struct{ table, path string }

// A group is the rows of one origin that are still in memory.
type group struct {
	origin
	number int // its place in sorter.groups
	held   []heldRow
}

// A heldRow has no pointers, so that the collector need not look at millions of them.
type heldRow struct {
	place      uint64
	start, end int // in sorter.texts
}

type row struct {
	group *group
	place uint64 // the line and the column
	text  []byte
}

func compareGroups(a, b *group) int {
	if a == b {
		return 0
	}
	return cmp.Or(strings.Compare(a.table, b.table), strings.Compare(a.path, b.path))
}

func compareRows(a, b row) int {
	if order := cmp.Or(compareGroups(a.group, b.group), cmp.Compare(a.place, b.place)); order != 0 {
		return order
	}
	return bytes.Compare(a.text, b.text)
}

// A sorter sorts any number of rows in bounded memory.
type sorter struct {
	runBytes int
	groups   []*group
	byOrigin map[origin]*group
	texts    []byte

	file *os.File
	ends []int64 // where each run ends in the file
	err  error
}

func (s *sorter) add(from origin, place uint64, text []byte) {
	g := s.byOrigin[from]
	if g == nil {
		if s.byOrigin == nil {
			s.byOrigin = map[origin]*group{}
		}
		g = &group{origin: from, number: len(s.groups)}
		s.groups = append(s.groups, g)
		s.byOrigin[from] = g
	}
	if cap(s.texts)-len(s.texts) < len(text) {
		s.texts = slices.Grow(s.texts, max(len(text), min(len(s.texts), s.runBytes-len(s.texts))))
	}
	g.held = append(g.held, heldRow{place: place, start: len(s.texts), end: len(s.texts) + len(text)})
	s.texts = append(s.texts, text...)
	if len(s.texts) >= s.runBytes {
		s.spill()
	}
}

// drain visits the rows that are in memory, in order, and forgets them.
func (s *sorter) drain(visit func(row)) {
	for _, g := range slices.SortedFunc(slices.Values(s.groups), compareGroups) {
		slices.SortFunc(g.held, func(a, b heldRow) int {
			if a.place != b.place {
				return cmp.Compare(a.place, b.place)
			}
			return bytes.Compare(s.texts[a.start:a.end], s.texts[b.start:b.end])
		})
		for _, held := range g.held {
			visit(row{group: g, place: held.place, text: s.texts[held.start:held.end]})
		}
		g.held = g.held[:0]
	}
	s.texts = s.texts[:0]
}

// spill moves the rows that are in memory to the file, as one run.
func (s *sorter) spill() {
	if s.file == nil && s.err == nil {
		s.file, s.err = os.CreateTemp("", "validator-differences-")
		if s.err == nil {
			// Where an open file can be unlinked, not even a kill leaves it behind. Elsewhere close removes it.
			_ = os.Remove(s.file.Name())
		}
	}
	if s.err != nil {
		s.drain(func(row) {}) // each reports the error
		return
	}
	out := bufio.NewWriterSize(s.file, 1<<16)
	var head []byte
	s.drain(func(r row) {
		head = binary.AppendUvarint(head[:0], uint64(r.group.number))
		head = binary.AppendUvarint(head, r.place)
		head = binary.AppendUvarint(head, uint64(len(r.text)))
		_, _ = out.Write(head) // Flush reports any error
		_, _ = out.Write(r.text)
	})
	flushErr := out.Flush()
	end, seekErr := s.file.Seek(0, io.SeekCurrent)
	s.err = cmp.Or(flushErr, seekErr)
	s.ends = append(s.ends, end)
}

// A run reads the rows of one sorted run back.
type run struct {
	in   *bufio.Reader
	next row
}

// advance reads the run's next row. It returns io.EOF after the last.
func (r *run) advance(groups []*group) error {
	var head [3]uint64
	for i := range head {
		var err error
		head[i], err = binary.ReadUvarint(r.in)
		if err != nil {
			return err
		}
	}
	size := int(head[2])
	r.next = row{group: groups[head[0]], place: head[1], text: slices.Grow(r.next.text[:0], size)[:size]}
	_, err := io.ReadFull(r.in, r.next.text)
	return err
}

// each visits all rows in order.
func (s *sorter) each(visit func(row)) error {
	if s.file == nil && s.err == nil {
		s.drain(visit)
		return nil
	}
	s.spill()
	if s.err != nil {
		return s.err
	}
	// The runs wait in the order of their next rows, the least one last.
	var waiting []*run
	enqueue := func(r *run) error {
		err := r.advance(s.groups)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			at, _ := slices.BinarySearchFunc(waiting, r, func(a, b *run) int { return compareRows(b.next, a.next) })
			waiting = slices.Insert(waiting, at, r)
		}
		return err
	}
	var start int64
	for _, end := range s.ends {
		section := io.NewSectionReader(s.file, start, end-start)
		if err := enqueue(&run{in: bufio.NewReaderSize(section, 1<<16)}); err != nil {
			return err
		}
		start = end
	}
	for len(waiting) > 0 {
		least := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		visit(least.next)
		if err := enqueue(least); err != nil {
			return err
		}
	}
	return nil
}

func (s *sorter) close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is needed any more
		_ = os.Remove(s.file.Name())
	}
}
