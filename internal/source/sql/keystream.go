package sql

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
)

const keyStreamBytes = laneBytes * digestLanes

// A laneSum is the sum of the key streams of some rows.
type laneSum struct {
	lanes [digestLanes]uint64
	// keyStream is room that addPortably reuses for each row.
	keyStream [keyStreamBytes]byte
}

// zeros is both the first counter of a key stream and the text that it encrypts.
var zeros [keyStreamBytes]byte

// addPortably adds the AES-CTR stream of a key, on any processor.
func (s *laneSum) addPortably(key [sha256.Size]byte) {
	block, _ := aes.NewCipher(key[:]) // it fails only for a key of another length
	cipher.NewCTR(block, zeros[:aes.BlockSize]).XORKeyStream(s.keyStream[:], zeros[:])
	for i := range s.lanes {
		s.lanes[i] += binary.LittleEndian.Uint64(s.keyStream[laneBytes*i:])
	}
}
