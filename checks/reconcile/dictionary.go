package reconcile

import (
	"slices"

	"github.com/validator/validator/checks/data"
)

// A memo holds the slots of a field that depends on one column alone, by the entries of that column's dictionary.
// An expression that cannot run over a column then runs once for each entry, and not once for each row.
type memo struct {
	dictionary *data.Dictionary
	slots      []slot  // by entry; open until a row has used it
	entries    []int32 // of the current batch's rows, or nil if the memo does not apply to it
}

// recall fills the slots of the rows whose entries have been encoded before. It reports whether the memo applies.
func (s *scanner) recall(number int, slots []slot) bool {
	f, m := s.run.encoded[number], &s.grid.memos[number]
	x := f.observed
	if s.source {
		x = f.expected
	}
	usesRaw := s.source && f.raw != nil
	if len(x.Reads) != 1 || usesRaw && !slices.Equal(f.raw.Reads, x.Reads) || f.key && f.PreserveSign {
		return false
	}
	dictionary, entries := s.env.Entries(x.Reads[0])
	if dictionary == nil {
		return false
	}
	if dictionary != m.dictionary {
		m.dictionary = dictionary
		m.slots = append(m.slots[:0], make([]slot, dictionary.Size)...)
	}
	m.entries = entries
	for row, entry := range entries {
		slots[row] = m.slots[entry]
	}
	return true
}

// remember keeps what a field of the current record was encoded as, with any sign.
func (s *scanner) remember(number int, encoded payload) {
	m := &s.grid.memos[number]
	if m.entries != nil && len(encoded) <= sizeByte && !s.env.DependsOnRows() {
		to := &m.slots[m.entries[s.row]]
		to.set(append(to[:0], encoded...))
	}
}
