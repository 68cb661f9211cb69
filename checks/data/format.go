package data

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
)

// String shows v in a report. Text is quoted only where it could be taken for something else.
func (v Value) String() string {
	switch v.Kind() {
	case Absent:
		return "(absent)"
	case Null, List, Object:
		return string(v.AppendJSON(nil))
	case Cell:
		if v.text == "" {
			return "(empty)"
		}
	case Text:
		if v.text == "true" || v.text == "false" {
			return strconv.Quote(v.text)
		}
	}
	if v.text == "" || v.text == "null" || v.text != strings.TrimSpace(v.text) ||
		strings.ContainsAny(v.text[:1], `"([{`) ||
		strings.ContainsFunc(v.text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(v.text)
	}
	return v.text
}

// AppendJSON appends v as compact JSON. An absent value is written as null.
func (v Value) AppendJSON(out []byte) []byte {
	switch v.Kind() {
	case Absent, Null:
		return append(out, "null"...)
	case Bool, Number:
		return append(out, v.text...)
	case List:
		out = append(out, '[')
		for i, item := range v.Items() {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.AppendJSON(out)
		}
		return append(out, ']')
	case Object:
		out = append(out, '{')
		for i, name := range v.Names() {
			if i > 0 {
				out = append(out, ',')
			}
			out = v.parts.Items[i].AppendJSON(append(appendQuoted(out, name), ':'))
		}
		return append(out, '}')
	default:
		return appendQuoted(out, v.text)
	}
}

func appendQuoted(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // its only error is invalid UTF-8, which readers refuse
	return out
}
