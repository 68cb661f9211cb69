package tests

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/lazyregexp"
)

// An element is a part of a JUnit document.
type element struct {
	name       string
	attributes []xml.Attr
	children   []*element
	// text is kept only where it says why a test failed or was skipped. That of a root holds its comments.
	text []byte
}

// attribute returns the value of an attribute, or "".
func (e *element) attribute(name string) string {
	for _, attribute := range e.attributes {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

func (e *element) isFailure() bool { return e.name == "failure" || e.name == "error" }

// readXML reads one document, and leaves in the input what follows its root element.
func readXML(in *input) (*element, error) {
	var limits data.Limits
	source := &lenientXML{in: in, left: limits.Of(data.DocumentBytes)}
	defer func() { in.unread(bytes.TrimLeft(source.line, "\r\n")) }()
	decoder := xml.NewDecoder(source)
	var open []*element
	for {
		token, err := decoder.Token()
		switch {
		case source.left < 0:
			return nil, problemf("the JUnit XML is larger than %d bytes", limits.Of(data.DocumentBytes))
		case len(open) > limits.Of(data.Depth):
			return nil, problemf("the JUnit XML is nested more than %d deep", limits.Of(data.Depth))
		case errors.Is(err, io.EOF):
			return nil, problemf("the JUnit XML ends before its first element")
		case err != nil:
			return nil, problemf("the JUnit XML cannot be read: %v", err)
		}
		if start, ok := token.(xml.StartElement); ok {
			open = append(open, &element{name: start.Name.Local, attributes: start.Attr})
		}
		if len(open) == 0 {
			continue
		}
		current := open[len(open)-1]
		switch token := token.(type) {
		case xml.CharData:
			if current.isFailure() || current.name == "skipped" {
				current.text = append(current.text, token...)
			}
		case xml.Comment:
			if len(open) == 1 {
				current.text = append(current.text, token...)
			}
		case xml.EndElement:
			open = open[:len(open)-1]
			if len(open) == 0 {
				return current, nil
			}
			parent := open[len(open)-1]
			parent.children = append(parent.children, current)
		}
	}
}

var (
	// declaration matches the start of a document. Go's decoder refuses version 1.1, and the text is UTF-8 by now.
	declaration = lazyregexp.New(`^\s*<\?xml\s[^>]*\?>`)
	// forbidden matches what may be a character that XML 1.0 forbids, as it is or as a reference.
	forbidden = lazyregexp.New(`[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]|&#(x[0-9a-fA-F]+|[0-9]+);`)
)

// lenientXML hands a decoder the input without what real runners write and XML forbids, such as the terminal
// escapes of a test's output. It is an io.ByteReader, so that the decoder reads nothing past the document.
type lenientXML struct {
	in      *input
	line    []byte
	left    int
	started bool
}

func (l *lenientXML) ReadByte() (byte, error) {
	for len(l.line) == 0 {
		line, err := l.in.line()
		if err != nil {
			return 0, err
		}
		l.left -= len(line)
		if l.left < 0 {
			return 0, io.ErrUnexpectedEOF
		}
		if !l.started {
			line = declaration().ReplaceAll(line, nil)
			l.started = true
		}
		l.line = forbidden().ReplaceAllFunc(line, standIn)
	}
	next := l.line[0]
	l.line = l.line[1:]
	return next, nil
}

func (l *lenientXML) Read(buffer []byte) (int, error) {
	if len(buffer) == 0 {
		return 0, nil
	}
	next, err := l.ReadByte()
	if err != nil {
		return 0, err
	}
	buffer[0] = next
	return 1, nil
}

// standIn replaces a forbidden character. A control character becomes its picture, such as ␛.
func standIn(match []byte) []byte {
	const controlPictures = 0x2400
	character := bytes.Runes(match)[0]
	if digits, isReference := strings.CutPrefix(string(match), "&#"); isReference {
		base := 10
		if strings.HasPrefix(digits, "x") {
			base = 16
		}
		value, _ := strconv.ParseInt(strings.Trim(digits, "x;"), base, 32)
		character = rune(value)
	}
	switch {
	case character == '\t', character == '\n', character == '\r':
		return match
	case character < ' ':
		return []byte(string(controlPictures + character))
	case character == 0xfffe, character == 0xffff:
		return []byte("\ufffd")
	default:
		return match
	}
}
