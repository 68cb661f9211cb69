package json

import (
	"context"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

type jsonLinesStream struct{ feeder *stream.Feeder }

func openJSONLines(_ context.Context, in stream.Input) (stream.Stream, error) {
	text, err := in.Text()
	if err != nil {
		return nil, err
	}
	feeder := stream.NewFeeder(text, in, nil)
	feeder.Carry, err = feeder.Fill(nil, stream.ChunkBytes)
	if err != nil {
		return nil, err
	}
	head := stream.View(feeder.Carry)
	if !strings.Contains(head, "\n") && strings.Contains(head[:max(len(head)-1, 0)], "\r") {
		feeder.EOL = '\r'
	}
	feeder.Cut = func(text string) int { return strings.LastIndexByte(text, feeder.EOL) + 1 }
	return jsonLinesStream{feeder}, nil
}

func (jsonLinesStream) Columns() *data.Shape          { return nil }
func (jsonLinesStream) Finish() (stream.Facts, error) { return stream.Facts{}, nil }
func (jsonLinesStream) Close()                        {}

func (s jsonLinesStream) Cursor() stream.Cursor {
	return &jsonLinesCursor{feeder: s.feeder, scanner: newRecordScanner(s.feeder.Limits)}
}

type jsonLinesCursor struct {
	feeder  *stream.Feeder
	chunk   stream.Chunk
	scanner recordScanner
	columns columnScanner
}

func (c *jsonLinesCursor) Take() error { return c.feeder.Next(&c.chunk) }

func (c *jsonLinesCursor) Decode(emit stream.Sink) error {
	text := c.chunk.Text
	s := &c.scanner
	if err := c.feeder.CheckText(text, c.chunk.Line); err != nil {
		return err
	}
	if err := s.startChunk(&c.chunk, 1); err != nil {
		return err
	}
	triesColumns := !s.isLarge
	for s.at < len(text) {
		var err error
		if triesColumns && s.repeats >= repeatsForColumns {
			triesColumns, err = c.emitTable(emit)
		} else {
			err = c.emitRecord(emit)
		}
		if err != nil {
			return err
		}
	}
	return s.flush(emit, true)
}

// emitRecord scans the next line, and hands over the batch if that fills it.
func (c *jsonLinesCursor) emitRecord(emit stream.Sink) error {
	if err := c.scanLine(c.scanner.at); err != nil {
		return err
	}
	return c.scanner.flush(emit, false)
}

// scanLine adds the record on a line, unless it is blank, to the scanner's batch. It leaves the scanner at the next.
func (c *jsonLinesCursor) scanLine(start int) error {
	s := &c.scanner
	s.text = c.chunk.Text[:stream.IndexFrom(c.chunk.Text, start, c.feeder.EOL)]
	s.at = start
	s.lineStart = start
	if !s.ended() && (!s.record() || !s.ended()) {
		fault := reports.Violations("", s.fault(s.lineStart, reports.Position{Line: s.line, Column: 1}))[0]
		if s.problem == nil {
			fault.Hint = "put one whole JSON value on each line, and check that the file was not cut short"
		}
		return reports.Problemf(fault.Position, "%s", fault.Message).WithHint(fault.Hint)
	}
	s.at++
	s.line++
	return nil
}
