package data

// A Dictionary is the distinct values of a column, none of them a list or an object. It is known by its address.
type Dictionary struct{ Values Column }

// Len returns the number of entries.
func (d *Dictionary) Len() int { return len(d.Values.Kinds) }

// LookUp gives each row of a column the value of its entry.
func (d *Dictionary) LookUp(entries []int32, rows *Column) {
	gather(rows.Kinds, d.Values.Kinds, entries)
	gather(rows.Text, d.Values.Text, entries)
	if rows.Words != nil {
		gather(rows.Words, d.Values.Words, entries)
	}
}

// gather is apart so that its loop stays in registers.
//
//go:noinline
func gather[T any](to, values []T, entries []int32) {
	to = to[:len(entries)]
	for row, entry := range entries {
		to[row] = values[entry]
	}
}

// lookedUp returns a column in which every row has its value.
func (t *Table) lookedUp(index int) *Column {
	column := &t.Columns[index]
	if column.Dictionary != nil && !t.isLookedUp[index] {
		t.lookUp(index)
	}
	return column
}

func (t *Table) lookUp(index int) {
	column := &t.Columns[index]
	t.isLookedUp[index] = true
	column.Dictionary.LookUp(column.Entries, column)
}

// Entries returns the dictionary of a column and each record's entry in it, or nil if it has none.
func (b *Batch) Entries(index int) (*Dictionary, []int32) {
	if b.table == nil || b.table.Columns[index].Dictionary == nil {
		return nil, nil
	}
	column := &b.table.Columns[index]
	return column.Dictionary, column.Entries[b.first:b.end]
}

// OfEntries returns a batch with a row for each entry of a column's dictionary. Only that column of it may be read,
// and only until the next call.
func (b *Batch) OfEntries(index int) Batch {
	if b.table.entries == nil {
		b.table.entries = &Table{}
	}
	dictionary, table := b.table.Columns[index].Dictionary, b.table.entries
	table.Shape = b.table.Shape
	table.Columns = resized(table.Columns, len(b.table.Columns))
	table.Columns[index] = dictionary.Values
	table.Lines = resized(table.Lines, dictionary.Len())
	return table.Batch()
}
