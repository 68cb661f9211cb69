package join

import "encoding/binary"

const hashBytes = 4

// An Entry is a stored record.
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
	_, at := uvarint(e.raw, hashBytes)
	_, at = uvarint(e.raw, at)
	return placeAt(e.raw, at)
}

func placeAt(raw []byte, at int) Place {
	line, at := uvarint(raw, at)
	if line&1 == 0 {
		return Place{Line: line >> 1}
	}
	file, at := uvarint(raw, at)
	column, _ := uvarint(raw, at)
	return Place{File: file, Line: line >> 1, Column: column}
}

func (e *Entry) hash() uint32 { return binary.LittleEndian.Uint32(e.raw) }

// read makes e the first entry of a block, and returns the rest.
func (e *Entry) read(block []byte) []byte {
	keySize, at := uvarint(block, hashBytes)
	payloadSize, at := uvarint(block, at)
	placeNumbers := 1 + 2*(block[at]&1)
	for ; placeNumbers > 0; at++ {
		placeNumbers -= ^block[at] >> 7
	}
	end := at + keySize + payloadSize
	e.raw, e.key, e.keyLimit = block[:end], uint32(at), uint32(at+keySize)
	return block[end:]
}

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

func appendPlace(out []byte, at Place) []byte {
	if at.File == 0 && at.Column == 0 {
		return binary.AppendUvarint(out, uint64(at.Line)<<1)
	}
	out = binary.AppendUvarint(out, uint64(at.Line)<<1|1)
	return binary.AppendUvarint(binary.AppendUvarint(out, uint64(at.File)), uint64(at.Column))
}
