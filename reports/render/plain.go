package render

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/validator/validator/reports"
)

// Plain makes users' text inert for one line of a terminal or CI log. Line breaks,
// controls, invisible characters and invalid bytes become Go escapes, and a backslash
// breaks up GitHub's two forms of command: "##[" anywhere, and "::" at the start.
//
// Pass a whole line where you can: two harmless pieces can join into a command.
func Plain(text string) string {
	text = strings.ReplaceAll(visible(text), "##[", `##\[`)
	if rest := strings.TrimLeft(text, " "); strings.HasPrefix(rest, "::") {
		return text[:len(text)-len(rest)] + `\` + rest
	}
	return text
}

// visible spells out each character of text that would not show as itself.
func visible(text string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		char := text[:size]
		if reports.Unprintable(r) || r == utf8.RuneError && size == 1 {
			out.WriteString(strings.Trim(strconv.QuoteToASCII(char), `"`))
		} else {
			out.WriteString(char)
		}
		text = text[size:]
	}
	return out.String()
}
