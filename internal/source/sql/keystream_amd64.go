//go:build !purego

package sql

import (
	"crypto/aes"
	"crypto/sha256"

	"golang.org/x/sys/cpu"
)

// hasWideAES is set where one instruction does a round of AES on two blocks.
// Package cpu reports that only together with AVX-512, which many such processors lack.
var hasWideAES = cpu.X86.HasAES && cpu.X86.HasAVX2 && cpuidHasVAES()

// counters holds the blocks that CTR mode encrypts: 0, 1, 2 and so on, big-endian.
var counters = func() (blocks [keyStreamBytes]byte) {
	for i := range keyStreamBytes / aes.BlockSize {
		blocks[(i+1)*aes.BlockSize-1] = byte(i)
	}
	return blocks
}()

// add adds the AES-CTR stream of a key. Package aes is built for long use of one key, and here each row has its own.
func (s *laneSum) add(key [sha256.Size]byte) {
	if hasWideAES {
		addEncrypted(&s.lanes, &key, &counters)
		return
	}
	s.addPortably(key)
}

// addEncrypted encrypts blocks with AES-256, and adds the result to lanes.
//
//go:noescape
func addEncrypted(lanes *[digestLanes]uint64, key *[sha256.Size]byte, blocks *[keyStreamBytes]byte)

func cpuidHasVAES() bool
