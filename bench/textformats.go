package main

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// A format stores a table in a file.
type format struct {
	extension string
	binary    bool
	// write returns the size in bytes, before any compression of the whole file.
	write func(path string, t table) (int, error)
}

var (
	csvFormat   = textFormat(".csv", writeCSV(false))
	crlfFormat  = textFormat(".csv", writeCSV(true))
	gzipFormat  = textFormat(".csv.gz", writeCSV(false))
	arrayFormat = textFormat(".json", writeJSON("[\n", ",\n", "\n]\n", flat))
	linesFormat = jsonLines(flat)
)

func jsonLines(object func(members []string) string) format {
	return textFormat(".jsonl", writeJSON("", "\n", "\n", object))
}

type countingWriter struct {
	io.Writer
	bytes int
}

func (c *countingWriter) Write(p []byte) (int, error) {
	c.bytes += len(p)
	return c.Writer.Write(p)
}

// textFormat takes a function that need not check its writes: the buffer keeps the first error.
func textFormat(extension string, write func(*bufio.Writer, table)) format {
	return format{extension: extension, write: func(path string, t table) (int, error) {
		file, err := os.Create(path)
		if err != nil {
			return 0, err
		}
		counted := &countingWriter{Writer: file}
		finish := file.Close
		if strings.HasSuffix(extension, ".gz") {
			packed := gzip.NewWriter(file)
			counted.Writer = packed
			finish = func() error { return errors.Join(packed.Close(), file.Close()) }
		}
		buffer := bufio.NewWriterSize(counted, 1<<20)
		write(buffer, t)
		err = errors.Join(buffer.Flush(), finish())
		return counted.bytes, err
	}}
}

func (t table) names() (names []string) {
	for _, column := range t.columns {
		names = append(names, column.name)
	}
	return names
}

func writeCSV(crlf bool) func(*bufio.Writer, table) {
	return func(out *bufio.Writer, t table) {
		w := csv.NewWriter(out)
		w.UseCRLF = crlf
		_ = w.Write(t.names())
		for row := range t.rows {
			if w.Write(row) != nil {
				break
			}
		}
		w.Flush()
	}
}

func writeJSON(before, between, after string, object func(members []string) string) func(*bufio.Writer, table) {
	return func(out *bufio.Writer, t table) {
		members := make([]string, len(t.columns))
		lead := before
		for row := range t.rows {
			for i, cell := range row {
				if kind := t.columns[i].kind; kind == text || kind == date {
					cell = strconv.Quote(cell) // the same as JSON for the texts made here
				}
				members[i] = `"` + t.columns[i].name + `":` + cell
			}
			fmt.Fprint(out, lead, object(members))
			lead = between
		}
		fmt.Fprint(out, after)
	}
}

func flat(members []string) string { return "{" + strings.Join(members, ",") + "}" }

// reordered gives each record an order of keys of its own, which follows from its first member.
func reordered(members []string) string {
	var seed [32]byte
	copy(seed[:], members[0])
	random := rand.New(rand.NewChaCha8(seed))
	random.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	return flat(members)
}

// nested puts the buyer and the price of an order, on either side, in objects of their own. nestedPaths fits a
// contract to it.
func nested(members []string) string {
	return fmt.Sprintf(`{%s,"buyer":{%s,"address":{%s}},%s,"item":{%s,%s},%s}`,
		members[0], members[1], members[2], members[3], members[4], members[5], strings.Join(members[6:], ","))
}

var nestedPaths = strings.NewReplacer(
	`"customer`, `"buyer.customer`,
	`"country`, `"buyer.address.country`,
	`"quantity * unit_price"`, `"item.quantity * item.unit_price"`,
	`"quantity"`, `"item.quantity"`,
	`"qty"`, `"item.qty"`,
	`"unit_price"`, `"item.unit_price"`,
	`"price"`, `"item.price"`,
)

func (t table) csv() string {
	var text strings.Builder
	writeCSV(false)(bufio.NewWriter(&text), t) // which flushes the buffer
	return text.String()
}
