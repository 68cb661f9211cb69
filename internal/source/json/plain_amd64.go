//go:build !purego

package json

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// findPlain takes steps from an offset on, for as long as each leads to a string with no escape or to a short
// number. It writes where those lie to spans, and returns how many. The text is padded[:limit]. It looks
// past that, into the chunk's slack, but takes nothing from there.
func findPlain(padded []byte, at, limit int, steps []layoutStep, spans []span) int {
	if hasAVX2 {
		return findPlainAVX2(padded, at, limit, steps, spans[:len(steps)], false)
	}
	return findPlainPortably(padded, at, limit, steps, spans)
}

// findPlainDown takes the first of steps in one record after another, as findPlain would. Each span holds
// where its record's last value ended, and gets the next value. It returns how many did.
func findPlainDown(padded []byte, limit int, steps []layoutStep, spans []span) int {
	if hasAVX2 {
		return findPlainAVX2(padded, 0, limit, steps[:1], spans, true)
	}
	return findPlainDownPortably(padded, limit, steps, spans)
}

//go:noescape
func findPlainAVX2(padded []byte, at, limit int, steps []layoutStep, spans []span, down bool) int
