package document

import (
	"errors"
	"io"
	"iter"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// A yamlSource is a file as it was written, and as the library must be given it to read it by YAML 1.2.
// Each character of one is at the same line and column in the other.
type yamlSource struct {
	written, parsed string
	hasStandIns     bool
}

// The library ends a line at these three, as YAML 1.1 did. It is given characters that no text has in their place.
const (
	oldLineEnds = "\u0085\u2028\u2029"
	standIns    = "\ufdd0\ufdd1\ufdd2"
)

var (
	toStandIns   = strings.NewReplacer("\u0085", "\ufdd0", "\u2028", "\ufdd1", "\u2029", "\ufdd2")
	fromStandIns = strings.NewReplacer("\ufdd0", "\u0085", "\ufdd1", "\u2028", "\ufdd2", "\u2029")

	// directives finds the lines that stand before the --- of a document.
	directives = lazyregexp.New(`(?:\A|\n\.\.\.)(?:\s|#.*\n)*%.*\n(?:[ \t]*\n|[ \t]*#.*\n|%.*\n)*---`)
	// The library refuses any version but 1.1, and the directives that YAML says to pass over.
	yamlVersion    = lazyregexp.New(`(?m)^(%YAML[ \t]+1\.)\d\b`)
	otherDirective = lazyregexp.New(`(?m)^%\S+`)
)

func newYAMLSource(text string) (yamlSource, error) {
	// Files that were joined have a byte order mark at the start of each.
	text = strings.ReplaceAll(withLF(text), "\n\ufeff", "\n")
	source := yamlSource{written: text, parsed: text}
	if strings.HasPrefix(text, "%") || strings.Contains(text, "\n%") {
		source.parsed = directives().ReplaceAllStringFunc(text, plainDirectives)
	}
	if stream.CountAll(text, strings.Split(oldLineEnds, "")...) == 0 {
		return source, nil
	}
	if at := strings.IndexAny(text, standIns); at >= 0 {
		return source, reports.Problemf(linesOf(text).position(at), "this is not a character of Unicode").
			WithHint("remove it")
	}
	source.parsed = toStandIns.Replace(source.parsed)
	source.hasStandIns = true
	return source, nil
}

// plainDirectives gives every version as 1.1, and makes a comment of each directive that YAML does not define.
func plainDirectives(lines string) string {
	lines = yamlVersion().ReplaceAllString(lines, "${1}1")
	return otherDirective().ReplaceAllStringFunc(lines, func(directive string) string {
		if directive == "%YAML" || directive == "%TAG" {
			return directive
		}
		return "#" + directive[1:]
	})
}

// restore returns the text of a scalar as it was written.
func (s yamlSource) restore(text string) string {
	if !s.hasStandIns {
		return text
	}
	return fromStandIns.Replace(text)
}

// yamlTrees gives the root of each document in a text.
func yamlTrees(text string) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		decoder := yaml.NewDecoder(strings.NewReader(text))
		for {
			var document yaml.Node
			err := decoder.Decode(&document)
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(nil, err)
				}
				return
			}
			if !yield(document.Content[0], nil) {
				return
			}
		}
	}
}

// yamlNodeBytes is about what the library holds for one node, with its share of the parser's garbage.
const yamlNodeBytes = 300

// treeBytes reckons the memory that the library needs for the largest document of a text.
// Nearly every node is followed, or opened, by one of a few marks.
func treeBytes(text string) (most int) {
	for document := range strings.SplitSeq(text, "\n---") {
		most = max(most, yamlNodeBytes*stream.CountAll(document, "\n", ",", ":", "- ", "? ", "[", "{"))
	}
	return most
}

const syntaxFault = "invalid YAML: "

func isSyntaxFault(err error) bool {
	problem, ok := errors.AsType[*reports.Problem](err)
	return ok && strings.HasPrefix(problem.Message, syntaxFault)
}

// yamlFault words an error of the library, in a text that starts after some lines of the file.
func yamlFault(err error, linesBefore int) error {
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return reports.Problemf(reports.Position{}, "%s%v", syntaxFault, err)
	}
	at := reports.Position{Line: fault.Mark.Line}
	isUnclosed := strings.Contains(fault.Message, "end of stream") || strings.Contains(fault.Message, "expected ',' or")
	if fault.ContextMark.Line > 0 && (isUnclosed || strings.Contains(fault.Message, "expected ':'")) {
		at.Line = fault.ContextMark.Line // where the quote, bracket or key starts
	}
	if at.Line > 0 {
		at.Line += linesBefore
	}
	hint := "check the indentation from here on, and put quotes around text that holds a colon or starts with a symbol"
	switch {
	case strings.Contains(fault.Message, "exceeded max depth"):
		return stream.ErrPastParser(at)
	case strings.Contains(fault.Message, "mapping values are not allowed"):
		hint = `put quotes around a value that holds a colon, as in name: "Fix: greeting", ` +
			"or else check the indentation"
	}
	return reports.Problemf(at, "%s%s", syntaxFault, fault.Message).WithHint(hint)
}
