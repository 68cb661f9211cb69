// Package shell writes commands for a person to paste into a POSIX shell.
package shell

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_./-][A-Za-z0-9_./:=@-]*$`)

// Quote returns text as one word.
func Quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return Quoted(text)
}

// Quoted returns text as one word, in quotes even if it needs none.
func Quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Join returns a program and its arguments as one line.
func Join(argv []string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = Quote(word)
	}
	return strings.Join(words, " ")
}
