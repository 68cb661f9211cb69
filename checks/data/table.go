package data

import "unsafe"

// A Table holds records of one shape, column by column. A reader fills it again for each batch.
type Table struct {
	Shape   *Shape
	Columns []Column
	// Lines holds the line of each row. A column may have room for more rows than that.
	Lines []int
	// RowStart is the byte column at which every row starts on its line, or 0 if rows have none.
	RowStart int

	// What follows is made only if a check asks for it, and once for each batch.
	records []Record
	values  []Value
	digits  []byte
	isSpelt []bool // by column
	// isLookedUp says, by column, whether the rows have been given the values of their entries.
	isLookedUp []bool
	entries    *Table // for the entries of one dictionary
}

// A Column holds one value of each row of a Table.
type Column struct {
	Texts
	// Words is set where a file stores numbers as numbers. A row whose word is Known needs no Text:
	// it is spelt with as many decimal places as its exponent says, and only if a check asks.
	Words []Word
	// Nested holds the value of each row whose kind is List or Object.
	Nested []Value
	// Starts is set where values have places of their own. It holds the byte column of each on its row's line.
	Starts []int32
	// Dictionary is set where a file stores each distinct value once. Entries then says which one each row has,
	// and the rest of the column is only room, until a check asks for the values.
	Dictionary *Dictionary
	Entries    []int32
}

// Texts holds what Value.Kind and Value.Text give, for each of some values.
type Texts struct {
	Kinds []Kind
	Text  []string
}

// Resize makes room for a number of values. What it holds is not defined.
func (t *Texts) Resize(count int) {
	t.Kinds = resized(t.Kinds, count)
	t.Text = resized(t.Text, count)
}

// Slice returns some of the values.
func (t Texts) Slice(first, end int) Texts { return Texts{t.Kinds[first:end], t.Text[first:end]} }

// Batch returns the rows as a batch. Call it each time that the table has been filled.
func (t *Table) Batch() Batch {
	t.records = t.records[:0]
	t.digits = t.digits[:0]
	t.isSpelt = resized(t.isSpelt, len(t.Columns))
	clear(t.isSpelt)
	t.isLookedUp = resized(t.isLookedUp, len(t.Columns))
	clear(t.isLookedUp)
	return Batch{table: t, end: len(t.Lines)}
}

// spelt returns a column in which every number has its text.
func (t *Table) spelt(index int) Texts {
	column := t.lookedUp(index)
	if column.Words != nil && !t.isSpelt[index] {
		t.isSpelt[index] = true
		for row := range t.Lines {
			t.spell(column, row)
		}
	}
	return column.Texts
}

func (t *Table) spell(column *Column, row int) {
	if word := column.Words[row]; word.Known {
		start := len(t.digits)
		t.digits = word.Append(t.digits)
		column.Text[row] = unsafe.String(&t.digits[start], len(t.digits)-start)
	}
}

func (t *Table) buildRecord(row int, record *Record) {
	values := resized(record.Values, len(t.Columns))
	*record = Record{Shape: t.Shape, Values: values, Line: t.Lines[row], Column: t.RowStart}
	for index := range t.Columns {
		column := t.lookedUp(index)
		if column.Words != nil && !t.isSpelt[index] {
			t.spell(column, row)
		}
		values[index] = column.value(row, record.Line)
	}
}

func (c *Column) value(row, line int) Value {
	value := Scalar(c.Kinds[row], c.Text[row])
	switch {
	case value.Kind() >= List:
		return c.Nested[row]
	case c.Starts != nil && value.Kind() != Absent:
		return value.At(line, int(c.Starts[row]))
	}
	return value
}

// Set stores a value, with its place, in a row of a column that has Starts.
func (c *Column) Set(row int, value Value) {
	c.Kinds[row] = value.Kind()
	c.Text[row] = value.text
	c.Starts[row] = int32(value.Position("").Column)
	if value.Kind() >= List {
		c.Nested = resized(c.Nested, len(c.Kinds))
		c.Nested[row] = value
	}
}

func (t *Table) asRecords() []Record {
	rows, width := len(t.Lines), len(t.Columns)
	if len(t.records) == rows {
		return t.records
	}
	t.values = resized(t.values, rows*width)
	for index := range t.Columns {
		t.copyColumn(index, t.values[index:])
	}
	t.records = resized(t.records, rows)
	for row, line := range t.Lines {
		start, end := row*width, (row+1)*width
		t.records[row] = Record{Shape: t.Shape, Values: t.values[start:end:end], Line: line, Column: t.RowStart}
	}
	return t.records
}

// copyColumn writes the values of a column a row's width apart.
func (t *Table) copyColumn(index int, values []Value) {
	rows, width := len(t.Lines), len(t.Columns)
	texts := t.spelt(index)
	if column := &t.Columns[index]; column.Nested != nil || column.Starts != nil {
		for row, line := range t.Lines {
			values[row*width] = column.value(row, line)
		}
		return
	}
	kinds := texts.Kinds[:rows]
	for row, text := range texts.Text[:rows] {
		values[row*width] = Scalar(kinds[row], text)
	}
}
