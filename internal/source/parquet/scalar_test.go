package parquet

import (
	"fmt"
	"testing"
)

func TestHalfFloat(t *testing.T) {
	for stored, want := range map[string]string{"\x00\x3c": "1", "\x00\xc1": "-2.5", "\x01\x00": "5.960464477539063e-08", "\x00\xfc": "-Inf", "\x01\x7c": "NaN"} {
		if got := fmt.Sprint(halfFloat([]byte(stored))); got != want {
			t.Errorf("%x is %s, want %s", stored, got, want)
		}
	}
}
