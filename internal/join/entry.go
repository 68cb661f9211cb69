package join

import (
	"slices"
)

// hasFileAndColumn is the low bit of a stored line number. It is set if those two follow, and clear if both are 0.
const hasFileAndColumn = 1

// An Entry is a stored record. Its bytes are the sizes of its key and its payload, its
// place as putPlace writes it, its key and its payload.
type Entry struct {
	raw           []byte
	key, keyLimit uint32 // where the key lies in raw; the payload follows it
}

// Exists reports whether e is a record, and not the zero Entry.
func (e *Entry) Exists() bool { return e.raw != nil }

// Key returns the record's key.
func (e *Entry) Key() []byte { return e.raw[e.key:e.keyLimit] }

// Payload returns what is to be compared.
func (e *Entry) Payload() []byte { return e.raw[e.keyLimit:] }

// Place returns where the record starts.
func (e *Entry) Place() Place {
	_, at := uvarint(e.raw, 0)
	_, at = uvarint(e.raw, at)
	return placeAt(e.raw, at)
}

func placeAt(raw []byte, at int) Place {
	line, at := uvarint(raw, at)
	if line&hasFileAndColumn == 0 {
		return Place{Line: line >> 1}
	}
	file, at := uvarint(raw, at)
	column, _ := uvarint(raw, at)
	return Place{File: file, Line: line >> 1, Column: column}
}

// read makes e the first entry of a block, and returns the rest.
func (e *Entry) read(block []byte) []byte {
	keySize, at := uvarint(block, 0)
	payloadSize, at := uvarint(block, at)
	at = skipPlace(block, at)
	end := at + keySize + payloadSize
	e.raw = block[:end]
	e.key = uint32(at)
	e.keyLimit = uint32(at + keySize)
	return block[end:]
}

// skipPlace returns where a place ends, without decoding it. The last byte of each number has its top bit clear.
func skipPlace(block []byte, at int) int {
	numbersLeft := 1 + 2*(block[at]&hasFileAndColumn)
	for ; numbersLeft > 0; at++ {
		numbersLeft -= ^block[at] >> 7
	}
	return at
}

// uvarint reads a number as binary.Uvarint does. It checks nothing, since we wrote the bytes, and so is inlined.
func uvarint(block []byte, at int) (value, next int) {
	for shift := 0; ; shift, at = shift+7, at+1 {
		value |= int(block[at]&0x7f) << shift
		if block[at] < 0x80 {
			return value, at + 1
		}
	}
}

// OtherPlace returns where the second side's record of a settled pair starts.
func (e *Entry) OtherPlace() Place { return placeAt(e.Payload(), 0) }

func (it *item) partition() uint64 { return it.hash >> (64 - partitionBits) }

// headerRoom is more than what comes before the key of an entry can take. It is a power of two.
const headerRoom = 64

type header [headerRoom]byte

// entrySize returns how many bytes putEntry writes.
func (it *item) entrySize() uint32 {
	size := numberSize(uint64(it.key-it.start)) + numberSize(uint64(it.end-it.key)) + numberSize(uint64(it.at.Line)<<1)
	if it.at.File != 0 || it.at.Column != 0 {
		size += numberSize(uint64(it.at.File)) + numberSize(uint64(it.at.Column))
	}
	return size + it.end - it.start
}

// numberSize returns how many bytes putNumber writes.
func numberSize(number uint64) uint32 {
	size := uint32(1)
	for ; number >= 0x80; number >>= 7 {
		size++
	}
	return size
}

// putEntry writes an item of a batch whose bytes are records, and returns its size. out must have room for it and a
// whole header, though no byte after the entry is changed.
func putEntry(out []byte, it *item, records []byte) uint32 {
	h := (*header)(out)
	size := h.putNumber(0, uint64(it.key-it.start))
	size = h.putNumber(size, uint64(it.end-it.key))
	size = h.putPlace(size, &it.at)
	return uint32(size) + uint32(copy(out[size:], records[it.start:it.end]))
}

// putNumber writes a number as binary.PutUvarint does, and returns where it ends. The remainders spare checks
// of bounds.
func (h *header) putNumber(at uint, number uint64) uint {
	for ; number >= 0x80; number >>= 7 {
		h[at%headerRoom] = byte(number) | 0x80
		at++
	}
	h[at%headerRoom] = byte(number)
	return at + 1
}

func (h *header) putPlace(at uint, place *Place) uint {
	if place.File == 0 && place.Column == 0 {
		return h.putNumber(at, uint64(place.Line)<<1)
	}
	at = h.putNumber(at, uint64(place.Line)<<1|hasFileAndColumn)
	at = h.putNumber(at, uint64(place.File))
	return h.putNumber(at, uint64(place.Column))
}

func appendPlace(out []byte, place *Place) []byte {
	out = slices.Grow(out, headerRoom)
	h := (*header)(out[len(out) : len(out)+headerRoom])
	return out[:len(out)+int(h.putPlace(0, place))]
}
