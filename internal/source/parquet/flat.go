package parquet

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
)

// A flatColumn reads a top-level field that holds at most one scalar in each row. It goes from the library's
// decoded pages straight to a column of a batch.
type flatColumn struct {
	field     *field
	assembler *rowAssembler
	pages     pageReader

	// These describe what is left of the current page.
	rowsLeft int
	levels   []byte // 1 for a value and 0 for a null; empty for a required field
	stored   encoding.Values
	next     int // the first of stored that has not been read

	// dictionary is that of the current page, or nil. Its entries are decoded once for all rows that use them.
	dictionary parquet.Dictionary
	entries    *data.Dictionary
	faults     map[int32]error // why an entry cannot be read, which matters only if a row uses it
}

func (c *flatColumn) open(chunks []parquet.ColumnChunk) {
	c.pages.open(chunks[c.field.firstLeaf])
	c.rowsLeft = 0
	c.dictionary = nil
}

func (c *flatColumn) close() { c.pages.close() }

func (c *flatColumn) hasMore() (bool, error) {
	for c.rowsLeft == 0 {
		page, err := c.pages.next()
		if page == nil {
			return false, err
		}
		c.rowsLeft = int(page.NumValues())
		c.levels = page.DefinitionLevels()
		c.stored = page.Data()
		c.next = 0
		c.useDictionary(page.Dictionary())
	}
	return true, nil
}

func (c *flatColumn) useDictionary(dictionary parquet.Dictionary) {
	isNew := dictionary != nil && dictionary != c.dictionary
	c.dictionary = dictionary
	if !isNew {
		return
	}
	var room data.Column
	if c.entries != nil {
		room = c.entries.Values
	}
	c.resize(&room, dictionary.Len())
	c.entries = &data.Dictionary{Values: room}
	c.faults = map[int32]error{}
	c.decode(dictionary.Page().Data(), 0, room, func(entry int, err error) { c.faults[int32(entry)] = err })
}

func (c *flatColumn) resize(column *data.Column, rows int) {
	column.Resize(rows)
	if c.field.numbers != nil {
		column.Words = slices.Grow(column.Words[:0], rows)[:rows]
	}
}

func sliceOf(column *data.Column, first, end int) data.Column {
	part := data.Column{Texts: column.Slice(first, end)}
	if column.Words != nil {
		part.Words = column.Words[first:end]
	}
	return part
}

// read fills the column at once. What a value takes when it is spelt out is bounded by its page.
func (c *flatColumn) read(column *data.Column, sizes []int, fail func(row int, err error)) error {
	c.pages.releaseRead()
	c.resize(column, len(sizes))
	column.Dictionary = nil
	for row := 0; row < len(sizes); {
		if more, err := c.hasMore(); !more {
			return cmp.Or(err, errRowCount)
		}
		if row == 0 && c.readEntries(column, len(sizes)) {
			break
		}
		first, count := row, min(len(sizes)-row, c.rowsLeft)
		c.readFromPage(sliceOf(column, first, first+count), func(row int, err error) { fail(first+row, err) })
		row += count
	}
	c.addSizes(column, sizes)
	return nil
}

// readEntries gives a column its dictionary in place of its values, if the rows lie in one page and have no null.
func (c *flatColumn) readEntries(column *data.Column, rows int) bool {
	if c.dictionary == nil || len(c.faults) > 0 || rows > c.rowsLeft {
		return false
	}
	isOptional := c.field.definition > 0
	if isOptional && stream.CountAll(stream.View(c.levels[:rows]), "\x01") < rows {
		return false
	}
	column.Dictionary = c.entries
	column.Entries = c.stored.Int32()[c.next : c.next+rows] // the library has held them to the dictionary's length
	c.rowsLeft -= rows
	c.next += rows
	if isOptional {
		c.levels = c.levels[rows:]
	}
	return true
}

func (*flatColumn) assemble(*data.Column, func(int, error)) {}

// readFromPage fills some rows. A page stores no nulls, so its values are read to the front and then spread out.
func (c *flatColumn) readFromPage(rows data.Column, fail func(row int, err error)) {
	count := len(rows.Kinds)
	c.rowsLeft -= count
	present := count
	var levels []byte
	if c.field.definition > 0 {
		levels, c.levels = c.levels[:count], c.levels[count:]
		present = stream.CountAll(stream.View(levels), "\x01")
	}
	failAtValue := func(value int, err error) { fail(rowOfValue(levels, value), err) }
	values := sliceOf(&rows, 0, present)
	switch {
	case present == 0:
	case c.dictionary != nil:
		c.lookUp(c.stored.Int32()[c.next:c.next+present], values, failAtValue)
	default:
		c.decode(c.stored, c.next, values, failAtValue)
	}
	c.next += present
	if present < count {
		spread(rows, levels, present)
	}
}

// rowOfValue returns the row that holds one of the values which are not null.
func rowOfValue(levels []byte, value int) int {
	for row, level := range levels {
		value -= int(level)
		if value < 0 {
			return row
		}
	}
	return value
}

// spread moves the values at the front of rows to their own rows, and makes the others null.
func spread(rows data.Column, levels []byte, present int) {
	for row, level := range slices.Backward(levels) {
		kind, text, word := data.Null, "", data.Word{}
		if level == 1 {
			present--
			kind, text = rows.Kinds[present], rows.Text[present]
			if rows.Words != nil {
				word = rows.Words[present]
			}
		}
		rows.Kinds[row], rows.Text[row] = kind, text
		if rows.Words != nil {
			rows.Words[row] = word
		}
	}
}

func (c *flatColumn) lookUp(indexes []int32, values data.Column, fail func(value int, err error)) {
	c.entries.LookUp(indexes, &values)
	for value := 0; value < len(indexes) && len(c.faults) > 0; value++ {
		if err := c.faults[indexes[value]]; err != nil {
			fail(value, err)
			return
		}
	}
}

// decode fills values with those of a page, from its first'th on.
func (c *flatColumn) decode(stored encoding.Values, first int, values data.Column, fail func(value int, err error)) {
	switch {
	case len(values.Kinds) == 0:
	case c.field.isText && cutTexts(stored, first, values.Text):
		fill(values.Kinds, data.Text)
	case c.field.numbers != nil && c.field.numbers.read(stored, first, values.Words):
		fill(values.Kinds, data.Number)
	default:
		clear(values.Words)
		for i := range values.Kinds {
			value := c.field.scalar(c.assembler, storedValue(&stored, first+i))
			values.Kinds[i], values.Text[i] = value.Kind(), value.Text()
			if err := c.assembler.takeFault(); err != nil {
				fail(i, err)
			}
		}
	}
}

// fill sets each of kinds, of which there is at least one, by copying twice as many each time.
func fill(kinds []data.Kind, kind data.Kind) {
	kinds[0] = kind
	for done := 1; done < len(kinds); done *= 2 {
		copy(kinds[done:], kinds[:done])
	}
}

// cutTexts fills texts with values of a page, and reports whether all are UTF-8. They lie end to end, so they are
// if the whole is and none starts in the middle of a character.
func cutTexts(stored encoding.Values, first int, texts []string) bool {
	content, offsets := stored.ByteArray()
	whole := stream.View(content)
	start := offsets[first]
	for i, end := range offsets[first+1:][:len(texts)] {
		text := whole[start:end]
		if text != "" && !utf8.RuneStart(text[0]) {
			return false
		}
		texts[i] = text
		start = end
	}
	return stream.IsUTF8(whole[offsets[first]:start])
}

func storedValue(stored *encoding.Values, index int) parquet.Value {
	switch stored.Kind() {
	case encoding.Boolean:
		return parquet.BooleanValue(stored.Boolean()[index/8]>>(index%8)&1 == 1)
	case encoding.Int32:
		return parquet.Int32Value(stored.Int32()[index])
	case encoding.Int64:
		return parquet.Int64Value(stored.Int64()[index])
	case encoding.Int96:
		return parquet.Int96Value(stored.Int96()[index])
	case encoding.Float:
		return parquet.FloatValue(stored.Float()[index])
	case encoding.Double:
		return parquet.DoubleValue(stored.Double()[index])
	case encoding.ByteArray:
		content, offsets := stored.ByteArray()
		return parquet.ByteArrayValue(content[offsets[index]:offsets[index+1]])
	case encoding.FixedLenByteArray:
		content, size := stored.FixedLenByteArray()
		return parquet.FixedLenByteArrayValue(content[index*size:][:size])
	}
	panic(fmt.Sprint("a page of kind ", stored.Kind())) // guarded reports it as damage
}

func (c *flatColumn) addSizes(column *data.Column, sizes []int) {
	switch {
	case c.field.isText && column.Dictionary != nil:
		texts := column.Dictionary.Values.Text
		for row, entry := range column.Entries {
			sizes[row] += len(texts[entry])
		}
	case c.field.isText:
		for row, text := range column.Text[:len(sizes)] {
			sizes[row] += len(text)
		}
	case c.field.fixedBytes > 0:
		for row, kind := range column.Kinds {
			if column.Dictionary != nil || kind != data.Null {
				sizes[row] += c.field.fixedBytes
			}
		}
	}
}
