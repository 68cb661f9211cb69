package join

import (
	"bytes"
	"slices"

	"github.com/zeebo/xxh3"
)

const arenaBytes = 1 << 20

// A Table numbers the keys of one partition after another. It belongs to one goroutine.
type Table struct {
	slots  []slot
	keys   [][]byte
	buffer []byte
	arenas [][]byte
	arena  int // the one being filled

	entry     Entry
	transient bool // the entry lies in buffer, which the next block overwrites
}

type slot struct {
	hash   uint32
	number uint32 // one more than the key's number; 0 is a free slot
}

// Reset forgets all keys, and frees all that Keep returned.
func (t *Table) Reset() {
	clear(t.slots)
	t.keys = t.keys[:0]
	t.arena = 0
	for i := range t.arenas {
		t.arenas[i] = t.arenas[i][:0]
	}
}

// Each calls visit with every record of a partition, in no order, and the
// number of its key. A key not met since Reset gets the next number, from 0.
// The entry is valid during the call.
func (t *Table) Each(side *Side, partition int, visit func(number int, entry *Entry)) error {
	return side.blocks(partition, &t.buffer, func(block []byte, transient bool) {
		t.transient = transient
		for len(block) > 0 {
			block = t.entry.read(block)
			visit(t.number(), &t.entry)
		}
	})
}

// Keep returns the entry being visited in a form that is valid until Reset.
func (t *Table) Keep() Entry {
	if t.transient {
		t.entry.raw = t.copied(t.entry.raw)
	}
	return t.entry
}

func (t *Table) copied(raw []byte) []byte {
	for t.arena < len(t.arenas) && cap(t.arenas[t.arena])-len(t.arenas[t.arena]) < len(raw) {
		t.arena++
	}
	if t.arena == len(t.arenas) {
		t.arenas = append(t.arenas, make([]byte, 0, max(arenaBytes, len(raw))))
	}
	arena := append(t.arenas[t.arena], raw...)
	t.arenas[t.arena] = arena
	return arena[len(arena)-len(raw):]
}

// number returns the number of the current entry's key. The table is open-addressed, and at most a quarter full.
func (t *Table) number() int {
	if 4*len(t.keys) >= len(t.slots) {
		t.grow()
	}
	key := t.entry.Key()
	hash := uint32(xxh3.Hash(key)) // hashing it again costs less than storing the hash would
	mask := uint32(len(t.slots) - 1)
	for at := hash & mask; ; at = (at + 1) & mask {
		switch slot := &t.slots[at]; {
		case slot.number == 0:
			if t.transient {
				key = t.copied(key)
			}
			t.keys = append(t.keys, key)
			slot.hash = hash
			slot.number = uint32(len(t.keys))
			return len(t.keys) - 1
		case slot.hash == hash && bytes.Equal(t.keys[slot.number-1], key):
			return int(slot.number - 1)
		}
	}
}

func (t *Table) grow() {
	old := slices.DeleteFunc(t.slots, func(s slot) bool { return s.number == 0 })
	t.slots = make([]slot, max(2*len(t.slots), 64))
	mask := uint32(len(t.slots) - 1)
	for _, moved := range old {
		at := moved.hash & mask
		for t.slots[at].number != 0 {
			at = (at + 1) & mask
		}
		t.slots[at] = moved
	}
}
