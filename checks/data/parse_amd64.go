//go:build !purego

package data

import "golang.org/x/sys/cpu"

// parseShortWords does what ParseWords does for as many rows from the start as it can do quickly, and returns how many.
func parseShortWords(kinds []Kind, texts []string, words []Word) int {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasBMI1 || !cpu.X86.HasBMI2 {
		return 0
	}
	return parseWordsAVX2(kinds[:len(words)], texts[:len(words)], words)
}

// parseWordsAVX2 stops at a text that is no plain number of at most 16 bytes, or lies at the very end of a page.
//
//go:noescape
func parseWordsAVX2(kinds []Kind, texts []string, words []Word) int
