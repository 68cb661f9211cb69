package tests

import (
	"strconv"
	"strings"

	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/reports"
)

const (
	// messageBytes bounds a Result's Message.
	messageBytes = 2000
	// keptBytes bounds what is kept of one test's output until it is known whether the test failed.
	keptBytes = 64 << 10
)

var (
	// colour matches a terminal's escape sequence, also where XML has forced a stand-in for the escape character.
	colour = lazyregexp.New(`(\x1b|␛|#x1B)\[[0-9;]*[A-Za-z]|\x1b\(B`)
	// stackFrame matches a line of a JavaScript or Java stack trace.
	stackFrame = lazyregexp.New(`^\s*(at .*(:\d+|\)| \{)|❯ .*:\d+|\.\.\. \d+ (more|trimmed))$`)
	// place matches a file name with a line number.
	place = lazyregexp.New(`((?:file://|[A-Za-z]:)?[^\s:()"'<>]+\.\w+):(\d+)`)
)

func withoutColour(text string) string { return colour().ReplaceAllString(text, "") }

// message returns a runner's text for a failure without colours, stack frames, blank lines and the folder's path.
func (r *Reader) message(text string) string {
	var lines []string
	for line := range strings.Lines(r.files.Shorten(r.Mask(withoutColour(text)))) {
		line = strings.TrimRight(line, " \t\r\n")
		if line != "" && !stackFrame().MatchString(line) {
			lines = append(lines, line)
		}
	}
	return reports.Clip(strings.TrimSpace(strings.Join(lines, "\n")), messageBytes)
}

// A position is a line of a project file. The zero position is unknown.
type position struct {
	file string
	line int
}

// positionsIn returns the places in a text that find takes for project files, in order.
func (r *Reader) positionsIn(text string, find func(name string) (string, bool)) []position {
	const enough = 200
	var positions []position
	// The folder's own path may hold spaces, which would end a name.
	for _, match := range place().FindAllStringSubmatch(r.files.Shorten(withoutColour(text)), enough) {
		file, ok := find(match[1])
		line, err := strconv.Atoi(match[2])
		if ok && err == nil {
			positions = append(positions, position{file, line})
		}
	}
	return positions
}

// placeAtFirst gives a result the first of some positions, if there is one.
func (r *Result) placeAtFirst(positions []position) {
	if len(positions) > 0 {
		r.File = positions[0].file
		r.Line = positions[0].line
	}
}

// An excerpt keeps the start and the end of a test's output. It drops whole lines only, so that no secret is cut
// in two before it is masked.
type excerpt struct {
	start, end           []string
	startBytes, endBytes int
	dropped              bool
}

func (e *excerpt) add(line string) {
	if len(e.end) == 0 && e.startBytes+len(line) <= keptBytes/2 {
		e.start = append(e.start, line)
		e.startBytes += len(line)
		return
	}
	e.end = append(e.end, line)
	e.endBytes += len(line)
	for e.endBytes > keptBytes/2 && len(e.end) > 1 {
		e.endBytes -= len(e.end[0])
		e.end = e.end[1:]
		e.dropped = true
	}
}

func (e *excerpt) String() string {
	gap := ""
	if e.dropped {
		gap = "…\n"
	}
	return strings.Join(e.start, "") + gap + strings.Join(e.end, "")
}
