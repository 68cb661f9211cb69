package data

import "slices"

// A Batch is a run of records from one file. It and all text in it are valid
// only until the function that was handed it returns: Clone what must be kept.
//
// A reader stores it as records or as a Table, and a check may read either kind by record or by column.
// Reading it the other way costs a copy.
type Batch struct {
	records []Record

	table      *Table
	first, end int // the rows of table that are in the batch
}

// BatchOf returns records as a batch.
func BatchOf(records []Record) Batch { return Batch{records: records} }

// Len returns the number of records.
func (b *Batch) Len() int { return len(b.records) + b.end - b.first }

// Records returns all the records.
func (b *Batch) Records() []Record {
	if b.table == nil {
		return b.records
	}
	return b.table.asRecords()[b.first:b.end]
}

// Record returns one record, which it may build in room. That is cheaper than Records where few are needed.
func (b *Batch) Record(row int, room *Record) *Record {
	if b.table == nil {
		return &b.records[row]
	}
	b.table.buildRecord(b.first+row, room)
	return room
}

// Value returns one value of one record.
func (b *Batch) Value(index, row int) Value {
	if b.table == nil {
		return b.records[row].Values[index]
	}
	b.table.spelt(index)
	return b.table.Columns[index].value(b.first+row, b.table.Lines[b.first+row])
}

// Start returns the Line and Column of a record.
func (b *Batch) Start(row int) (line, column int) {
	if b.table == nil {
		return b.records[row].Line, b.records[row].Column
	}
	return b.table.Lines[b.first+row], b.table.RowStart
}

// Shape returns the shape of the first record.
func (b *Batch) Shape() *Shape {
	if b.table == nil {
		return b.records[0].Shape
	}
	return b.table.Shape
}

// Cut splits a batch that is not empty after the records that share the first one's shape, or after most of them.
func (b *Batch) Cut(most int) (alike, rest Batch) {
	count := min(most, b.Len())
	if b.table != nil {
		alike, rest = *b, *b
		alike.end = b.first + count
		rest.first = alike.end
		return alike, rest
	}
	for row := range count {
		if b.records[row].Shape != b.records[0].Shape {
			count = row
			break
		}
	}
	return BatchOf(b.records[:count]), BatchOf(b.records[count:])
}

// Texts returns the kind and the Text of one value of each record. The records must share a shape.
// The result may be built in room, and must not be changed.
func (b *Batch) Texts(index int, room *Texts) Texts {
	if b.table != nil {
		return b.table.spelt(index).Slice(b.first, b.end)
	}
	room.Resize(len(b.records))
	kinds, texts := room.Kinds[:len(b.records)], room.Text[:len(b.records)]
	for row := range b.records {
		value := &b.records[row].Values[index]
		kinds[row] = value.Kind()
		texts[row] = value.text
	}
	return *room
}

// Words returns one value of each record as a number, or nil if the reader did not store it as one.
func (b *Batch) Words(index int) []Word {
	if b.table == nil || b.table.Columns[index].Words == nil {
		return nil
	}
	return b.table.lookedUp(index).Words[b.first:b.end]
}

// resized returns a slice of a length, in the room of an old one if that is enough. What it holds is not defined.
func resized[T any](old []T, length int) []T { return slices.Grow(old[:0], length)[:length] }
