package parquet

import (
	"fmt"
	"testing"
)

func TestShortestHalf(t *testing.T) {
	for bits, want := range map[uint16]string{
		0x3c00: "1",
		0xc100: "-2.5",
		0x487b: "8.96",
		0x2e66: "0.1",
		0x0001: "6e-08",
		0x7bff: "65500",
		0xfc00: "-Inf",
		0x7c01: "NaN",
	} {
		if got := fmt.Sprint(shortestHalf(bits)); got != want {
			t.Errorf("%#x is %s, want %s", bits, got, want)
		}
	}
	for bits := uint16(1); bits <= halfInfinity; bits++ {
		if shortestHalf(bits) <= shortestHalf(bits-1) {
			t.Fatalf("%#x is no more than the number before it", bits)
		}
	}
}
