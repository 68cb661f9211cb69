package expr

import (
	"encoding/binary"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A Table is a lookup. It holds its entries packed, in about the room of their text, and unpacks only the field that
// is asked for. One goroutine at a time may fill it, and any number may then read it.
type Table struct {
	// Marks is set for a table that is filled from a data set.
	Marks *DecimalMarks

	entries map[string]packed // by their keys, as AppendKey spells them
	// spellings lists the keys that are times and are not spelt as their data.TimeKey, by that.
	spellings    map[string][]string
	hasTypedTime bool

	// An entry holds the number of each name of a field, in place of the name.
	names   []string
	numbers map[string]int

	block   strings.Builder // where the next entries go
	scratch []byte
	size    int
}

// Tables holds the lookups of a contract, by name.
type Tables = map[string]*Table

// NewTable returns an empty table.
func NewTable() *Table {
	return &Table{entries: map[string]packed{}, spellings: map[string][]string{}, numbers: map[string]int{}}
}

// Len returns the number of entries.
func (t *Table) Len() int { return len(t.entries) }

// bytesPerEntry is about what the map takes for each, with its spare room.
const bytesPerEntry = 64

// Bytes reckons the size of the entries, and the memory that the table takes with them.
func (t *Table) Bytes() (content, memory int) {
	return t.size, t.size + (len(t.entries)+len(t.names)+len(t.spellings))*bytesPerEntry
}

// Add copies an entry into the table. If the key is repeated, the entry that stands first in its file is kept,
// and Add returns where that stands and where the other does.
func (t *Table) Add(key, entry data.Value) (first, repeat reports.Position, isRepeated bool) {
	at := entry.Position("")
	t.scratch = AppendKey(t.scratch[:0], key)
	keyLength := len(t.scratch)
	earlier, isRepeated := t.entries[string(t.scratch)]
	if isRepeated {
		_, first, _ = earlier.open()
		if first.Compare(at) <= 0 {
			return first, at, true
		}
		first, repeat = at, first
	}
	t.scratch = append(t.scratch, byte(key.Kind()))
	t.scratch = binary.AppendUvarint(t.scratch, uint64(at.Line))
	t.scratch = binary.AppendUvarint(t.scratch, uint64(at.Column))
	t.scratch = t.pack(t.scratch, entry)
	stored := t.store(t.scratch)
	t.entries[stored[:keyLength]] = packed(stored[keyLength:])
	if !isRepeated && key.IsText() && data.MayBeTime(key.Text()) {
		t.noteTime(key.Kind(), stored[:keyLength])
	}
	return first, repeat, isRepeated
}

func (t *Table) noteTime(kind data.Kind, key string) {
	t.hasTypedTime = t.hasTypedTime || kind == data.Time
	if usual := data.TimeKey(key); usual != key {
		t.spellings[usual] = append(t.spellings[usual], key)
	}
}

// largestBlock bounds the room that is allocated at once. A small table gets small blocks.
const largestBlock = 1 << 20

// store returns a lasting copy of some bytes.
func (t *Table) store(content []byte) string {
	if t.block.Cap()-t.block.Len() < len(content) {
		t.block = strings.Builder{}
		t.block.Grow(max(min(t.size, largestBlock), len(content)))
	}
	start := t.block.Len()
	t.block.Write(content)
	t.size += len(content)
	return t.block.String()[start:]
}

// find returns the value of the entry whose key equals a value, and how many such there are. A typed time may equal
// several texts. text is the value as AppendKey spells it.
func (t *Table) find(key data.Value, text string) (value packed, count int) {
	mayBeRespelt := key.Kind() == data.Time || t.hasTypedTime && key.IsText()
	if !mayBeRespelt || !data.MayBeTime(text) {
		entry, found := t.entries[text]
		if !found {
			return "", 0
		}
		_, _, value = entry.open()
		return value, 1
	}
	try := func(spelling string) {
		entry, found := t.entries[spelling]
		if !found {
			return
		}
		if kind, _, candidate := entry.open(); spelling == text || data.Equal(key, data.Scalar(kind, spelling)) {
			value = candidate
			count++
		}
	}
	usual := data.TimeKey(text)
	try(usual)
	for _, spelling := range t.spellings[usual] {
		try(spelling)
	}
	return value, count
}
