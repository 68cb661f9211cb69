package json

import (
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/validator/validator/internal/source/document"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

const whiteSpace = " \t\r\n"

// fault explains why the scan of the value at an offset and position failed.
func (s *jsonScanner) fault(offset int, at reports.Position) error {
	if s.problem != nil {
		return s.problem
	}
	text := s.text[offset:]
	position := func(within int) reports.Position {
		if s.gap.at > 0 && within >= s.gap.at {
			return stream.PositionIn(text[s.gap.at:], within-s.gap.at, s.gap.resume.Line, s.gap.resume.Column, '\n')
		}
		return stream.PositionIn(text, within, at.Line, at.Column, '\n')
	}
	decoder := jsontext.NewDecoder(strings.NewReader(text))
	err := decoder.SkipValue()
	if err == nil {
		end := len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], whiteSpace))
		hint := hintAt(text, end, "a file with one JSON value on each line needs the extension .jsonl")
		return reports.Problemf(position(end), "invalid JSON: unexpected text after the value").WithHint(hint)
	}
	end := len(strings.TrimRight(text, whiteSpace))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		end = int(syntax.ByteOffset)
		if errors.Is(err, jsontext.ErrDuplicateName) {
			first := position(firstUse(text, syntax.JSONPointer, end))
			s.problem = reports.Problemf(position(end), "the key %q is repeated: it is also at line %d, column %d",
				syntax.JSONPointer.LastToken(), first.Line, first.Column).WithHint("keep one of them")
			return s.problem
		}
	}
	if word := notANumber.FindString(text[end:]); word != "" {
		s.problem = reports.Problemf(position(end), "invalid JSON: JSON has no %s", word).
			WithHint("have the program that writes the file put null or text there; in Python, pass allow_nan=False")
		return s.problem
	}
	if strings.HasPrefix(text[end:], "```") {
		s.problem = reports.Problemf(position(end), "invalid JSON: this is a code fence").WithHint(document.FenceHint)
		return s.problem
	}
	hint := hintAt(text, end, "fix the JSON here, or write the file again if it was cut short")
	return reports.Problemf(position(end), "invalid JSON: %s", reports.JSONFault(err)).WithHint(hint)
}

// firstUse returns the offset at which the name that a pointer ends in first stands, in the object that repeats it.
func firstUse(text string, repeated jsontext.Pointer, repeatedAt int) int {
	decoder := jsontext.NewDecoder(strings.NewReader(text))
	name := repeated.LastToken()
	for {
		before := int(decoder.InputOffset())
		token, err := decoder.ReadToken()
		if err != nil {
			return repeatedAt
		}
		if token.Kind() == '"' && token.String() == name && decoder.StackPointer() == repeated {
			return stream.IndexFrom(text, before, '"')
		}
	}
}

var notANumber = regexp.MustCompile(`^(?:NaN|Infinity)`)

// commentOrLastComma matches at a fault that JSON with comments would allow.
var commentOrLastComma = regexp.MustCompile(`^(?:,\s*)?/[/*]|^,\s*[\]}]`)

const commentsHint = `comments and trailing commas need the format jsonc: name the file .jsonc, ` +
	`put jsonc: before its path, or write format: "jsonc" in the contract`

// hintAt returns the hint for a fault at an offset: one that names JSON with comments, if that is the cause.
func hintAt(text string, offset int, otherwise string) string {
	if before := strings.TrimRight(text[:offset], whiteSpace); strings.HasSuffix(before, ",") {
		offset = len(before) - 1
	}
	if commentOrLastComma.MatchString(text[offset:]) {
		return commentsHint
	}
	return otherwise
}
