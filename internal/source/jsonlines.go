package source

import (
	"context"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

var jsonLinesFormat = &format{name: "jsonl", extensions: []string{".jsonl", ".ndjson"}, records: openJSONLines}

type jsonLinesStream struct{ feeder *feeder }

func openJSONLines(_ context.Context, in input) (stream, error) {
	text, err := in.text()
	if err != nil {
		return nil, err
	}
	feeder := newFeeder(text, in, nil)
	feeder.carry, err = feeder.fill(nil, chunkBytes)
	if err != nil {
		return nil, err
	}
	if head := view(feeder.carry); !strings.Contains(head, "\n") && strings.Contains(head[:max(len(head)-1, 0)], "\r") {
		feeder.eol = '\r'
	}
	feeder.cut = func(text string) int { return strings.LastIndexByte(text, feeder.eol) + 1 }
	return jsonLinesStream{feeder}, nil
}

func (jsonLinesStream) columns() *data.Shape   { return nil }
func (jsonLinesStream) finish() (Facts, error) { return Facts{}, nil }
func (jsonLinesStream) close()                 {}

func (s jsonLinesStream) cursor() cursor {
	return &jsonLinesCursor{feeder: s.feeder, scanner: newRecordScanner(s.feeder.limits)}
}

type jsonLinesCursor struct {
	feeder  *feeder
	chunk   chunk
	scanner recordScanner
}

func (c *jsonLinesCursor) take() error { return c.feeder.next(&c.chunk) }

func (c *jsonLinesCursor) decode(emit Sink) error {
	text, s := c.chunk.text, &c.scanner
	if err := checkText(text, c.chunk.line, c.feeder.eol); err != nil {
		return err
	}
	s.startChunk(&c.chunk, 1)
	for ; s.at < len(text); s.at, s.line = s.at+1, s.line+1 {
		s.text, s.lineStart = text[:indexFrom(text, s.at, c.feeder.eol)], s.at
		if s.ended() {
			continue
		}
		if !s.record() || !s.ended() {
			fault := reports.Violations("", s.fault(s.lineStart, reports.Position{Line: s.line, Column: 1}))[0]
			if s.problem == nil {
				fault.Hint = "put one whole JSON value on each line, and check that the file was not cut short"
			}
			return reports.Problemf(fault.Position, "%s", fault.Message).WithHint(fault.Hint)
		}
		if err := s.flush(emit, false); err != nil {
			return err
		}
	}
	return s.flush(emit, true)
}
