// Package json reads JSON, JSON with comments and JSON Lines.
package json

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/document"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// Formats lists the formats that this package reads.
func Formats() []stream.Format {
	return []stream.Format{
		{
			Name:       "json",
			Extensions: []string{".json"},
			Documents:  Parse,
			Records:    openJSON,
			Settings:   document.Settings(),
		},
		{
			Name:       "jsonc",
			Extensions: []string{".jsonc"},
			Files:      commentedFiles,
			Documents:  parseCommented,
			Settings:   document.Settings(),
		},
		{Name: "jsonl", Extensions: []string{".jsonl", ".ndjson"}, Records: openJSONLines},
	}
}

// Parse parses valid UTF-8 as one JSON document.
func Parse(text string, limits data.Limits) ([]data.Value, error) {
	scanner := jsonScanner{limits: limits}
	scanner.reserve(text)
	document, err := scanner.document(text)
	return []data.Value{document}, err
}

// A jsonStream streams the root array, or the records array, of a JSON document.
// The rest of the document is small, and is parsed at the end.
type jsonStream struct {
	feeder  *stream.Feeder
	options stream.Options
	opening string // the document up to and with the bracket that opens the records
	closed  bool   // the feeder is at the bracket that closes them
	started bool
	records atomic.Int64
}

func openJSON(_ context.Context, in stream.Input) (stream.Stream, error) {
	text, err := in.Text()
	if err != nil {
		return nil, err
	}
	var seen bytes.Buffer
	limited := io.LimitReader(text, int64(in.Limits.Of(data.DocumentBytes))+1)
	source := &stickyReader{from: io.TeeReader(limited, &seen)}
	offset := findRecordList(jsontext.NewDecoder(source), in.Records)
	if source.err != nil {
		return nil, source.err
	}
	if offset == 0 {
		return document.Records(Parse, io.MultiReader(&seen, text), in)
	}
	s := &jsonStream{options: in.Options, opening: string(seen.Next(offset))}
	s.feeder = stream.NewFeeder(io.MultiReader(&seen, text), in, s.cutItems)
	s.feeder.Advance(s.opening)
	return s, nil
}

// stickyReader remembers a failure to read, which a decoder would report as bad JSON.
type stickyReader struct {
	from io.Reader
	err  error
}

func (r *stickyReader) Read(buffer []byte) (int, error) {
	n, err := r.from.Read(buffer)
	if err != nil && err != io.EOF {
		r.err = err
	}
	return n, err
}

// findRecordList returns the offset after the bracket that opens the records, or 0.
// field is the setting records, which may be "".
func findRecordList(decoder *jsontext.Decoder, field string) int {
	root, err := decoder.ReadToken()
	if field == "." || field != "" && root.Kind() != '{' {
		return 0
	}
	for atList := root.Kind() == '['; err == nil; {
		if atList {
			return int(decoder.InputOffset())
		}
		var name jsontext.Token
		name, err = decoder.ReadToken()
		if err != nil || decoder.StackDepth() != 1 {
			break
		}
		atList = name.String() == cmp.Or(field, "records") && decoder.PeekKind() == '['
		if atList {
			_, err = decoder.ReadToken()
		} else {
			err = decoder.SkipValue()
		}
	}
	return 0
}

// cutItems returns the length of the whole items at the start of text, which
// ends before a comma or the closing bracket. The scanner checks their grammar.
func (s *jsonStream) cutItems(text string) int {
	end, depth := 0, 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at = stringEnd(text, at)
			if at < len(text) && text[at] < ' ' {
				return at + 1 // a broken string: let the scanner say so now
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth < 0 {
				s.closed = true
				return at
			}
		case ',':
			if depth == 0 {
				end = at
			}
		}
	}
	return end
}

func (*jsonStream) Columns() *data.Shape { return nil }
func (*jsonStream) Close()               {}

func (s *jsonStream) Cursor() stream.Cursor {
	return &jsonCursor{stream: s, scanner: newRecordScanner(s.feeder.Limits)}
}

func (s *jsonStream) Finish() (stream.Facts, error) {
	resume := reports.Position{Line: s.feeder.Line, Column: s.feeder.Column}
	whole, err := stream.ReadAll(
		io.MultiReader(strings.NewReader(s.opening), bytes.NewReader(s.feeder.Carry), s.feeder.From),
		s.feeder.Limits,
	)
	if err != nil {
		return stream.Facts{}, err
	}
	if err := s.feeder.CheckText(stream.View(whole[len(s.opening):]), resume.Line); err != nil {
		return stream.Facts{}, err
	}
	scanner := jsonScanner{
		limits: s.feeder.Limits,
		gap:    gap{at: len(s.opening), records: int(s.records.Load()), resume: resume},
	}
	around, err := scanner.document(stream.View(whole))
	if err != nil {
		return stream.Facts{}, err
	}
	_, facts, err := document.FindRecords(around, s.options)
	return facts, err
}

type jsonCursor struct {
	stream  *jsonStream
	chunk   stream.Chunk
	first   bool // the chunk starts the list, and so not with a comma
	scanner recordScanner
}

func (c *jsonCursor) Take() error {
	s := c.stream
	if s.closed {
		return io.EOF
	}
	var err error
	s.feeder.Carry, err = s.feeder.Fill(s.feeder.Carry, 1)
	if err != nil {
		return err
	}
	if rest := s.feeder.Carry; len(rest) == 0 || rest[0] == ']' || rest[0] == '}' {
		return io.EOF
	}
	c.first = !s.started
	s.started = true
	return s.feeder.Next(&c.chunk)
}

func (c *jsonCursor) Decode(emit stream.Sink) error {
	s := &c.scanner
	if err := c.stream.feeder.CheckText(c.chunk.Text, c.chunk.Line); err != nil {
		return err
	}
	if err := s.startChunk(&c.chunk, c.chunk.Column); err != nil {
		return err
	}
	records := 0
	for ; !s.ended(); records++ {
		if records > 0 || !c.first {
			if s.peek() != ',' {
				return reports.Problemf(s.position(), "invalid JSON: a comma or ] must follow an item of a list").
					WithHint(hintAt(s.text, s.at, "fix the JSON here"))
			}
			s.at++
		}
		if s.ended() {
			return reports.Problemf(s.position(), "invalid JSON: no value follows the comma").
				WithHint("remove the comma or use the format jsonc, or write the file again if it was cut short")
		}
		offset := s.at
		at := s.position()
		if !s.record() {
			return s.fault(offset, at)
		}
		if err := s.flush(emit, false); err != nil {
			return err
		}
	}
	after := c.chunk.Buffer[len(c.chunk.Text):]
	if c.first && records == 0 && bytes.HasPrefix(after, []byte(",")) {
		return reports.Problemf(s.position(), "invalid JSON: no value comes before the comma").
			WithHint("remove the comma")
	}
	c.stream.records.Add(int64(records))
	return s.flush(emit, true)
}
