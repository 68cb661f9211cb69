package tests

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/projectfile"
)

// longestLine is far above any line of Go or cargo that holds a result. A longer line is read in pieces.
const longestLine = 256 << 10

// ErrNoResults means that content is in none of the formats.
var ErrNoResults = errors.New("it holds no test results")

// A format reads one runner's results out of a stream that may hold other text too.
type format interface {
	// take reads what starts with this line, if it is in the format, and reports whether it was.
	// A format whose results span lines reads the rest of them from in.
	take(line []byte, in *input) (bool, error)
	// results returns all that was read, once the stream has ended.
	results() ([]Result, error)
}

// formats returns a new reader of each format, in the order in which they are offered a line.
// cargo is first, because the text of its failures may look like anything.
func (r *Reader) formats() []format {
	return []format{
		&cargoFormat{reader: r},
		&goFormat{reader: r},
		&junitFormat{reader: r},
		&jestFormat{reader: r},
	}
}

// A Reader reads the results of one run of a command.
type Reader struct {
	// Echo receives what a person would want to read of the content: all text that is no result,
	// and the failures in place of the runner's JSON or XML.
	Echo io.Writer
	// Mask hides secrets in a message. It is applied before the message is clipped.
	Mask func(string) string

	files *projectfile.Finder
	cargo cargoLog
}

// NewReader returns a Reader for a command that runs in dir.
func NewReader(dir string) *Reader {
	return &Reader{
		Echo:  io.Discard,
		Mask:  func(text string) string { return text },
		files: projectfile.New(dir),
	}
}

// Stderr returns a writer for the command's standard error, where cargo names its test programs and its
// compile errors. Writing must end before the content that is being read does.
func (r *Reader) Stderr() io.Writer { return &r.cargo }

// Read reads a file or a standard output to its end, and returns the results in it by id. It may hold the
// results of several runners, with other text between them. If it holds none, the error is ErrNoResults.
func (r *Reader) Read(content io.Reader) ([]Result, error) {
	in := newInput(content)
	formats := r.formats()
	recognised, err := r.offerLines(in, formats)
	if err != nil {
		_, _ = io.Copy(r.Echo, in) // the rest may say what went wrong
		return nil, err
	}
	var all []Result
	for _, format := range formats {
		results, err := format.results()
		if err != nil {
			return nil, err
		}
		all = append(all, results...)
	}
	if !recognised && len(all) == 0 {
		return nil, ErrNoResults
	}
	Sort(all)
	return all, nil
}

// offerLines hands each line to the first format that takes it, and reports whether any did.
func (r *Reader) offerLines(in *input, formats []format) (recognised bool, err error) {
	for {
		line, err := in.line()
		if errors.Is(err, io.EOF) {
			return recognised, nil
		}
		if err != nil {
			return false, err
		}
		taken := false
		for i := 0; i < len(formats) && !taken; i++ {
			taken, err = formats[i].take(line, in)
			if err != nil {
				return false, err
			}
		}
		if !taken {
			r.echo(string(line))
		}
		recognised = recognised || taken
	}
}

// Sort orders results by id, so that the order of a run does not show.
func Sort(results []Result) {
	slices.SortStableFunc(results, func(a, b Result) int {
		return cmp.Or(strings.Compare(a.ID, b.ID), cmp.Compare(a.Status, b.Status), cmp.Compare(a.Line, b.Line))
	})
}

// echo ignores errors: a closed terminal must not change the results.
func (r *Reader) echo(text string) { _, _ = io.WriteString(r.Echo, text) }

// echoSummary stands in for a document of results.
func (r *Reader) echoSummary(results []Result) {
	for _, result := range results {
		if result.Status == Failed {
			r.echo("FAIL " + result.ID + "\n    " + strings.ReplaceAll(result.Message, "\n", "\n    ") + "\n")
		}
	}
	counts := Count(results)
	r.echo(fmt.Sprintf("%d passed, %d failed, %d skipped\n", counts.Passed, counts.Failed, counts.Skipped))
}

// An input is UTF-8 text that is read by lines, and into which a format can put back what it did not use.
type input struct {
	putBack []byte
	rest    *bufio.Reader
}

func newInput(content io.Reader) *input {
	// PowerShell's > writes UTF-16. Bytes of any other encoding can only lie in names and messages.
	decoder := transform.Chain(unicode.BOMOverride(transform.Nop), runes.ReplaceIllFormed())
	decoded := transform.NewReader(content, decoder)
	return &input{rest: bufio.NewReaderSize(decoded, longestLine)}
}

// line returns the next line with its end.
func (in *input) line() ([]byte, error) {
	if end := bytes.IndexByte(in.putBack, '\n') + 1; end > 0 {
		line := in.putBack[:end]
		in.putBack = in.putBack[end:]
		return line, nil
	}
	rest, err := in.rest.ReadSlice('\n')
	line := slices.Concat(in.putBack, rest)
	in.putBack = nil
	if errors.Is(err, bufio.ErrBufferFull) || errors.Is(err, io.EOF) && len(line) > 0 {
		return line, nil
	}
	return line, err
}

// peekLine returns the next line and leaves it to be read.
func (in *input) peekLine() []byte {
	line, _ := in.line() // an error comes again at the next read
	in.unread(line)
	return line
}

// unread makes text the next to be read.
func (in *input) unread(text []byte) { in.putBack = slices.Concat(text, in.putBack) }

func (in *input) Read(buffer []byte) (int, error) {
	if len(in.putBack) == 0 {
		return in.rest.Read(buffer)
	}
	count := copy(buffer, in.putBack)
	in.putBack = in.putBack[count:]
	return count, nil
}

func problemf(format string, args ...any) *reports.Problem {
	return reports.Problemf(reports.Position{}, format, args...)
}
