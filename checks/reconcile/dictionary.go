package reconcile

import (
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
)

// A memo holds the slots of a field that depends on one column alone, by the entries of that column's dictionary.
// Its expression then runs once for each entry, and not once for each row.
type memo struct {
	dictionary *data.Dictionary
	slots      []slot  // by entry; open until a row has used it
	isWhole    bool    // no slot is open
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

// soleField returns the one field that the encoding of f depends on, or nil.
func (s *scanner) soleField(f *field) *expr.Field {
	x := s.expressionOf(f)
	usesRaw := s.source && f.raw != nil
	if len(x.Reads) != 1 || usesRaw && !slices.Equal(f.raw.Reads, x.Reads) || f.key && f.PreserveSign {
		return nil
	}
	return x.Reads[0]
}

// findEntries gives a memo the entries of the current batch, if its column has a dictionary.
func (s *scanner) findEntries(f *field, m *memo) {
	read := s.soleField(f)
	if read == nil {
		return
	}
	dictionary, entries := s.env.Entries(read)
	if dictionary != nil && dictionary != m.dictionary {
		m.dictionary = dictionary
		m.slots = append(m.slots[:0], make([]slot, dictionary.Len())...)
		m.isWhole = s.fillEntries(f, read, m.slots)
	}
	m.entries = entries
}

// fillEntries encodes all the entries of a dictionary as one column, and reports whether no slot is left open.
func (s *scanner) fillEntries(f *field, read *expr.Field, slots []slot) (isWhole bool) {
	// Loading a batch takes time for each field, and a wide table, whose batches are short, has many.
	const fewRows = 32
	if s.rows.Len() < fewRows || len(slots) > mostOwnEntries {
		return false
	}
	s.env.LoadColumns(s.env.OfEntries(read))
	s.fillColumn(f, slots)
	s.env.LoadColumns(s.rows)
	return !slices.ContainsFunc(slots, func(filled slot) bool { return filled[sizeByte] == 0 })
}

// numberEntries is findEntries for a column that comes with no dictionary.
func (s *scanner) numberEntries(f *field, m *memo) bool {
	read := s.soleField(f)
	if read == nil || m.dictionary != nil || m.own.isGivenUp {
		return false
	}
	column := s.env.ColumnOf(read)
	if column.Kinds == nil {
		return false
	}
	if !m.own.number(column, min(mostOwnEntries, ownEntriesInAll/len(s.run.encoded))) {
		*m = memo{own: ownDictionary{isGivenUp: true}}
		return false
	}
	m.slots = append(m.slots, make([]slot, len(m.own.numbers)+1-len(m.slots))...)
	m.entries = m.own.entries
	return true
}

// recall gives each row the slot of its entry.
func (m *memo) recall(slots []slot) {
	known := m.slots
	slots = slots[:len(m.entries)]
	for row, entry := range m.entries {
		slots[row].copyFrom(&known[entry])
	}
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
