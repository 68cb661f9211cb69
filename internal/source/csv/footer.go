package csv

import (
	"bytes"
	"io"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/header"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// A footerCutter reads text without its last rows. It counts lines, whatever quotes they hold.
type footerCutter struct {
	from  io.Reader
	table *table
	// countsEmpty is set for a table of one column, whose empty rows are records.
	countsEmpty bool

	held  []byte // read, and not handed on
	ready int    // how much of that lies above the footer
	ended bool
}

// cutFooter makes the feeder end above the footer.
func (t *table) cutFooter(countsEmpty bool) {
	t.feeder.From = &footerCutter{
		from:        t.feeder.From,
		table:       t,
		countsEmpty: countsEmpty,
		held:        t.feeder.Carry,
	}
	t.feeder.Carry = nil
	t.feeder.Drained = false
}

func (c *footerCutter) Read(buffer []byte) (int, error) {
	for c.ready == 0 {
		if c.ended {
			return 0, io.EOF
		}
		if err := c.readMore(); err != nil {
			return 0, err
		}
	}
	n := copy(buffer, c.held[:c.ready])
	c.held = c.held[n:]
	c.ready -= n
	return n, nil
}

// readMore at least doubles what is held, so that a long footer is not searched many times.
func (c *footerCutter) readMore() error {
	limits := c.table.feeder.Limits
	want := int64(max(stream.ChunkBytes, len(c.held)))
	held := bytes.NewBuffer(c.held)
	n, err := held.ReadFrom(io.LimitReader(c.from, want))
	if err != nil {
		return err
	}
	c.held = held.Bytes()
	c.ended = n < want
	start, footer := c.findFooter()
	c.ready = start
	if len(c.held)-start > limits.Of(data.RecordBytes) {
		return limits.Exceeded(data.RecordBytes, reports.Position{}, "the footer, or a row near it, is too long")
	}
	if !c.ended {
		return nil
	}
	if footer.FooterRows < c.table.options.FooterRows {
		return header.ErrShortOfFooter(c.table.options.FooterRows)
	}
	c.table.mutex.Lock()
	defer c.table.mutex.Unlock()
	c.table.skipped.Rows += footer.Rows
	c.table.skipped.FooterRows = footer.FooterRows
	return nil
}

// findFooter returns where the footer starts if the text ends with what is held.
func (c *footerCutter) findFooter() (start int, footer reports.Skipped) {
	d := c.table.dialect
	text := d.withoutFinalLF(stream.View(c.held))
	start = len(text)
	for start > 0 && footer.FooterRows < c.table.options.FooterRows {
		end := start
		start = strings.LastIndexByte(text[:end-1], d.eol) + 1
		footer.Rows++
		if c.countsEmpty || !isEmptyLine(text[start:end], string(d.separator)) {
			footer.FooterRows++
		}
	}
	return start, footer
}
