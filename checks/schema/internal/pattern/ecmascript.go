package pattern

import (
	"regexp"
	"strings"
)

// ECMAScript compiles a pattern of JSON Schema. One that RE2 can express is matched by it, in linear time; only
// lookaround, back references and the like need backtracking.
func ECMAScript(source string) (*Pattern, error) {
	if translated, ok := inRE2(source); ok {
		if expression, err := regexp.Compile(translated); err == nil {
			return &Pattern{source: source, linear: expression}, nil
		}
	}
	expression, err := compileBacktracking(source, firstWait)
	if err != nil {
		return nil, err
	}
	return &Pattern{source: source, backtracking: expression}, nil
}

// ECMAScript's \s, \S and dot, as the insides of an RE2 class. RE2's own know only ASCII's spaces and line ends.
const (
	spaces    = `\t-\r \xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}`
	notSpaces = `\x00-\x08\x0E-\x1F!-\x9F\xA1-\x{167F}\x{1681}-\x{1FFF}\x{200B}-\x{2027}\x{202A}-\x{202E}` +
		`\x{2030}-\x{205E}\x{2060}-\x{2FFF}\x{3001}-\x{FEFE}\x{FF00}-\x{10FFFF}`
	notLineEnds = `^\n\r\x{2028}\x{2029}`
)

var (
	// token is one piece of a pattern: an escape, a POSIX class, the start of a class, or a character.
	token = regexp.MustCompile(`(?s)\\u[0-9a-fA-F]{4}|\\.|\[:\^?[a-z]+:\]|\[\^?\]?|.`)
	// onlyRE2 finds what changes the meaning of a dot, and is no ECMAScript.
	onlyRE2   = regexp.MustCompile(`\\Q|\(\?[imU]*s`)
	surrogate = regexp.MustCompile(`^\\u[dD][89a-fA-F]`)
)

// inRE2 respells what RE2 would read otherwise than ECMAScript does. ok is false where it cannot.
func inRE2(source string) (translated string, ok bool) {
	if onlyRE2.MatchString(source) {
		return source, true
	}
	var text strings.Builder
	inClass := false
	class := func(inside string) string {
		if inClass {
			return inside
		}
		return "[" + inside + "]"
	}
	for _, piece := range token.FindAllString(source, -1) {
		switch {
		case piece == `\s`:
			piece = class(spaces)
		case piece == `\S`:
			piece = class(notSpaces)
		case piece == "." && !inClass:
			piece = class(notLineEnds)
		case surrogate.MatchString(piece):
			return "", false
		case len(piece) == len(`\u0000`) && strings.HasPrefix(piece, `\u`):
			piece = `\x{` + piece[2:] + `}`
		case piece == "[]" || piece == "[^]":
			if !inClass { // the empty class and its opposite
				return "", false
			}
			inClass = false
		case piece == "[" || piece == "[^":
			inClass = true
		case piece == "]":
			inClass = false
		}
		text.WriteString(piece)
	}
	return text.String(), true
}
