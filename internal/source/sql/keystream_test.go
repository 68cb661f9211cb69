package sql

import (
	"crypto/sha256"
	"testing"
)

func FuzzKeyStreamIsThatOfPackageAES(f *testing.F) {
	f.Add([]byte{})
	f.Add([]byte("a row"))
	f.Fuzz(func(t *testing.T, row []byte) {
		var got, want laneSum
		key := sha256.Sum256(row)
		for range 100 {
			got.add(key)
			want.addPortably(key)
			if got.lanes != want.lanes {
				t.Fatalf("the sums differ after the key %x", key)
			}
			key = sha256.Sum256(key[:])
		}
	})
}
