package reconcile

import (
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
)

// A memo holds the slots of a field that depends on one column alone, by the entries of that column's dictionary.
// An expression that cannot run over a column then runs once for each entry, and not once for each row.
type memo struct {
	dictionary *data.Dictionary
	slots      []slot  // by entry; open until a row has used it
	entries    []int32 // of the current batch's rows, or nil if the memo does not apply to it

	own ownDictionary // for a column that comes with none
}

// An ownDictionary numbers the texts of a column as they come. Columns such as dates and codes repeat a few.
type ownDictionary struct {
	numbers map[string]int32
	kind    data.Kind // of the values that are numbered
	entries []int32   // of the current batch's rows
	// isGivenUp is set once the column has shown too many texts.
	isGivenUp bool
}

const (
	// noEntry is the entry of a value that an ownDictionary does not number. Its slot stays open.
	noEntry = 0
	// mostOwnEntries is enough for the days of forty years.
	mostOwnEntries = 1 << 14
	// ownEntriesInAll bounds the memory that the fields of a wide table take together.
	ownEntriesInAll = 1 << 18
)

// number finds the entry of each value. It reports false once there are more than most.
func (d *ownDictionary) number(column data.Texts, most int) bool {
	if d.numbers == nil {
		d.numbers = map[string]int32{}
	}
	d.entries = slices.Grow(d.entries[:0], len(column.Text))[:len(column.Text)]
	for row, text := range column.Text {
		kind := column.Kinds[row]
		if d.kind == data.Absent && text != "" {
			d.kind = kind
		}
		if kind != d.kind || text == "" || len(text) > slotBytes {
			d.entries[row] = noEntry
			continue
		}
		entry, isKnown := d.numbers[text]
		if !isKnown {
			entry = int32(len(d.numbers) + 1)
			d.numbers[strings.Clone(text)] = entry
		}
		d.entries[row] = entry
	}
	return len(d.numbers) <= most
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
	if dictionary, entries := s.env.Entries(x.Reads[0]); dictionary != nil {
		m.useDictionary(dictionary, entries)
	} else if m.dictionary == nil && !m.own.isGivenUp {
		m.useOwnDictionary(s.env.ColumnOf(x.Reads[0]), min(mostOwnEntries, ownEntriesInAll/len(s.run.encoded)))
	}
	for row, entry := range m.entries {
		slots[row] = m.slots[entry]
	}
	return m.entries != nil
}

func (m *memo) useDictionary(dictionary *data.Dictionary, entries []int32) {
	if dictionary != m.dictionary {
		m.dictionary = dictionary
		m.slots = append(m.slots[:0], make([]slot, dictionary.Size)...)
	}
	m.entries = entries
}

func (m *memo) useOwnDictionary(column data.Texts, most int) {
	if column.Kinds == nil {
		return
	}
	if !m.own.number(column, most) {
		*m = memo{own: ownDictionary{isGivenUp: true}}
		return
	}
	m.slots = append(m.slots, make([]slot, len(m.own.numbers)+1-len(m.slots))...)
	m.entries = m.own.entries
}

// remember keeps what a field of the current record was encoded as, with any sign.
func (s *scanner) remember(number int, encoded payload) {
	m := &s.grid.memos[number]
	if m.entries == nil || len(encoded) > sizeByte || s.env.DependsOnRows() {
		return
	}
	if entry := m.entries[s.row]; m.dictionary != nil || entry != noEntry {
		to := &m.slots[entry]
		to.set(append(to[:0], encoded...))
	}
}
