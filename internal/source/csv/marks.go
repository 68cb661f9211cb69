package csv

import (
	"encoding/binary"
	"math/bits"

	"github.com/validator/validator/internal/source/stream"
)

const (
	// blockBytes is how much text is looked at in one step.
	blockBytes = stream.ChunkSlack
	// windowBytes is how much text is marked at once. Its offsets fit 16 bits.
	windowBytes = 1<<16 - blockBytes
)

// markRoom has room for a mark at each byte of a window, and for the few more that findMarks may write past the last.
type markRoom [1 << 16]uint16

// findMarksPortably is findMarks in plain Go. It looks at eight bytes at a time.
func findMarksPortably(text []byte, separator, eol byte, marks *markRoom) (count int) {
	separators := uint64(separator) * stream.EachByte
	eols := uint64(eol) * stream.EachByte
	const quotes = '"' * stream.EachByte
	for block := 0; block < len(text); block += blockBytes {
		var found uint64 // a bit for each byte of the block
		for at := 0; at < blockBytes; at += 8 {
			word := binary.LittleEndian.Uint64(text[block+at:])
			others := nonZeroBytes(word^separators) & nonZeroBytes(word^eols) & nonZeroBytes(word^quotes)
			found |= packHighBits(^others&stream.HighBits) << at
		}
		for ; found != 0; found &= found - 1 { // each turn clears the lowest bit
			marks[uint16(count)] = uint16(block + bits.TrailingZeros64(found))
			count++
		}
	}
	return count
}

// nonZeroBytes sets the high bit of each byte of a word that is not zero. Adding 0x7F to the low
// seven bits of a byte carries into its high bit unless they are all zero.
func nonZeroBytes(word uint64) uint64 {
	const lowBits = ^uint64(stream.HighBits)
	return (word&lowBits + lowBits) | word
}

// packHighBits gathers the high bits of eight bytes into one byte. The product shifts each to its place at the top.
func packHighBits(word uint64) uint64 { return word * 0x0002040810204081 >> 56 }
