//go:build !amd64 || purego

package sql

import "crypto/sha256"

func (s *laneSum) add(key [sha256.Size]byte) { s.addPortably(key) }
