package join

import "slices"

// A Batch is records that lie end to end. Whoever makes a record appends it to Bytes and then calls Add,
// so that it need not be copied.
type Batch struct {
	Bytes []byte
	items []item
	limit int // the size at which it is full

	// These are for a Window.
	anchored []uint64
	settled  int // how many items have a partner
}

type item struct {
	hash            uint64
	start, key, end uint32
	settled         bool
	at              Place
}

// itemBytes is about what a record takes besides its own bytes.
const itemBytes = 16

// Add makes a record of the bytes from start on. The first keySize of them are its key, and the rest is what is to
// be compared.
func (b *Batch) Add(hash uint64, at Place, start, keySize int) {
	b.items = withRoom(b.items, 1)
	b.AddSpan(hash, at, start, keySize, len(b.Bytes))
}

// AddSpan is Add for a record that others follow in Bytes. Grow must have made room for it.
func (b *Batch) AddSpan(hash uint64, at Place, start, keySize, end int) {
	b.items = b.items[:len(b.items)+1]
	it := &b.items[len(b.items)-1]
	it.hash = hash
	it.start = uint32(start)
	it.key = uint32(start + keySize)
	it.end = uint32(end)
	it.settled = false
	it.at = at
}

// Grow makes room for more records, and for their Bytes.
func (b *Batch) Grow(records, bytes int) {
	b.items = withRoom(b.items, records)
	b.Bytes = withRoom(b.Bytes, bytes)
}

// withRoom doubles a slice that is too small. Growing by a quarter, as append does, would leave far more garbage.
func withRoom[T any](slice []T, more int) []T {
	if cap(slice)-len(slice) < more {
		return slices.Grow(slice, len(slice)+more)
	}
	return slice
}

// IsFull reports whether the batch must be passed on before another record is added.
func (b *Batch) IsFull() bool { return len(b.Bytes)+itemBytes*len(b.items) >= b.limit }

// open returns how many items have no partner yet.
func (b *Batch) open() int { return len(b.items) - b.settled }

func (b *Batch) reset() {
	*b = Batch{Bytes: b.Bytes[:0], items: b.items[:0], anchored: b.anchored[:0], limit: b.limit}
}

// A Sink takes the records of one goroutine: a Writer, or a Feeder.
type Sink interface {
	// Batch returns the batch to add records to, until Pass is called.
	Batch() *Batch
	// Pass stores that batch, once it is full.
	Pass() error
}

// Add copies a record to a sink. Its key is record[:keySize].
func Add(sink Sink, hash uint64, at Place, record []byte, keySize int) error {
	b := sink.Batch()
	start := len(b.Bytes)
	b.Grow(1, len(record))
	b.Bytes = append(b.Bytes, record...)
	b.Add(hash, at, start, keySize)
	if b.IsFull() {
		return sink.Pass()
	}
	return nil
}
