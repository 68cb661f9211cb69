package reconcile

import (
	"slices"

	"github.com/validator/validator/checks/data"
)

// Most records have one plain key and no open slot, and nothing looks at them but the encoding of their fields.
// Such rows are stored many at a time, with the same bytes as add would give them one by one.

// plainRows holds what is needed of each row of a batch to store it that way.
type plainRows struct {
	// keys holds a row's key and what the payload holds of it. The slot is open if the key is not plain.
	keys   []slot
	hashes []uint64
	ends   []uint32 // of the records that were joined last
	// isReady is set once keys and hashes are those of the current batch.
	isReady bool
}

// needsOnlySlots reports whether nothing looks at the records of a shape, besides the encoding of their fields.
func (s *scanner) needsOnlySlots(shape *data.Shape) bool {
	r := s.run
	isFiltered := s.filter != nil || s.source && r.selector != nil
	isWatched := s.watcher != nil || len(r.totals) > 0 || s.env.AwaitsFields() || s.strays.awaits(shape)
	return len(r.keys) == 1 && r.Shard.IsWhole() && !isFiltered && !isWatched
}

// prepare takes the slots of the key field.
func (p *plainRows) prepare(field []slot) {
	p.isReady = true
	p.keys = slices.Grow(p.keys[:0], len(field))[:len(field)]
	p.hashes = slices.Grow(p.hashes[:0], len(field))[:len(field)]
	p.ends = slices.Grow(p.ends[:0], len(field))[:len(field)]
	keys, hashes := p.keys, p.hashes
	for row := range field {
		to := &keys[row]
		key := plainKey(field[row].encoded())
		if key == nil {
			to.set(nil)
			continue
		}
		to.set(append(append(to[:0], key...), tagKey))
		hashes[row] = hashKey(key)
	}
}

// addPlainRows stores rows from first on, and returns the first that is not plain.
func (s *scanner) addPlainRows(first int) (next int) {
	p, grid, out := &s.plain, &s.grid, s.out
	rows, fields := s.rows.Len(), len(s.run.encoded)
	if !p.isReady {
		p.prepare(grid.slots[:rows])
	}
	start := len(out.Bytes)
	out.Grow(rows-first, (rows-first)*fields*slotBytes)
	room := out.Bytes[:cap(out.Bytes)]
	next = first + joinRows(room, start, p.keys[first:], grid.slots[first:], grid.stride, fields, p.ends[first:])
	for row := first; row < next; row++ {
		end := int(p.ends[row])
		keySize := int(p.keys[row][sizeByte]) - 1 // less tagKey
		out.AddSpan(p.hashes[row], s.place(row), start, keySize, end)
		start = end
	}
	out.Bytes = room[:start]
	s.selected += next - first
	s.countRecords(next - first)
	return next
}

// joinRowsPortably is joinRows in plain Go.
func joinRowsPortably(out []byte, start int, keys, slots []slot, stride, fields int, ends []uint32) (rows int) {
	joined := payload(out[:start])
	for row := range keys {
		key := keys[row].encoded()
		if len(key) == 0 {
			return row
		}
		var count int
		others := slots[min(row+stride, len(slots)):]
		joined, count = joinSlots(append(joined, key...), others, stride)
		if count < fields-1 {
			return row
		}
		ends[row] = uint32(len(joined))
	}
	return len(keys)
}
