package xlsx

import (
	"strings"
	"unicode/utf8"

	"github.com/validator/validator/internal/source/stream"
)

// A plainXML reads the markup that spreadsheet programs write for nearly every row and shared
// string, many times faster than encoding/xml. An element with anything else in it, such as a
// comment, a prefix or a second font, is left whole to that package, against which this one is fuzzed.
type plainXML struct {
	rest    string
	unusual bool
}

// plainDepth is how deep plain markup nests: row, c, is, t.
const plainDepth = 4

// A plainTag holds the attributes that matter on a row or a cell.
type plainTag struct {
	reference, kind, style string
	closed                 bool
}

// row reads a row's number, and appends its cells.
func (x *plainXML) row(cells []storedCell) (number string, _ []storedCell) {
	x.skipSpace()
	row := x.open("<row")
	for !row.closed && !x.unusual && !x.take("</row>") {
		tag := x.open("<c")
		cell := storedCell{reference: tag.reference, kind: tag.kind, style: tag.style}
		if !tag.closed {
			x.cellContent(&cell)
		}
		cells = append(cells, cell)
	}
	return row.reference, cells
}

func (x *plainXML) cellContent(cell *storedCell) {
	cell.formula = strings.HasPrefix(x.rest, "<f")
	if cell.formula {
		x.textElement("<f", "</f>")
	}
	switch {
	case x.take("<v>"):
		cell.text = x.text()
		cell.hasText = true
		x.expect("</v>")
	case x.take("<is>"):
		cell.kind = "inlineStr"
		cell.text = unescapeCell(x.textElement("<t", "</t>"))
		cell.hasText = true
		x.expect("</is>")
	}
	x.expect("</c>")
}

// sharedString reads an item of the table of strings.
func (x *plainXML) sharedString() string {
	x.skipSpace()
	x.expect("<si>")
	text := x.textElement("<t", "</t>")
	x.expect("</si>")
	return unescapeCell(text)
}

func (x *plainXML) textElement(start, end string) (text string) {
	if !x.open(start).closed {
		text = x.text()
		x.expect(end)
	}
	return text
}

// open reads a start tag, with one space before each attribute.
func (x *plainXML) open(start string) (tag plainTag) {
	x.expect(start)
	for !x.unusual && !x.take(">") {
		tag.closed = x.take("/>") || x.take(" />")
		if tag.closed {
			break
		}
		x.expect(" ")
		name := x.name()
		if x.take(":") { // encoding/xml ignores a prefix too
			name = x.name()
		}
		x.expect(`="`)
		value := x.run(&plainInAttribute)
		x.expect(`"`)
		switch name {
		case "r":
			x.setOnce(&tag.reference, value)
		case "t":
			x.setOnce(&tag.kind, value)
		case "s":
			x.setOnce(&tag.style, value)
		}
	}
	return tag
}

func (x *plainXML) setOnce(attribute *string, value string) {
	if *attribute != "" || value == "" {
		x.unusual = true
	}
	*attribute = value
}

func (x *plainXML) name() string {
	name := x.run(&plainInName)
	if name == "" || isDigit(name[0]) {
		x.unusual = true
	}
	return name
}

var usualEntities = map[string]byte{
	"&amp":  '&',
	"&lt":   '<',
	"&gt":   '>',
	"&quot": '"',
	"&#34":  '"',
	"&apos": '\'',
	"&#39":  '\'',
	"&#10":  '\n',
	"&#xA":  '\n',
}

func (x *plainXML) text() string {
	text := x.letters()
	if !strings.HasPrefix(x.rest, "&") {
		return text
	}
	whole := []byte(text)
	for {
		entity, _, ends := strings.Cut(x.rest[:min(len(x.rest), len("&quot;"))], ";")
		letter, usual := usualEntities[entity]
		if !usual || !ends {
			return stream.View(whole)
		}
		x.rest = x.rest[len(entity)+1:]
		whole = append(append(whole, letter), x.letters()...)
	}
}

// letters reads text that stands for itself.
func (x *plainXML) letters() string {
	start := x.rest
	for {
		x.run(&plainInText)
		if x.rest == "" || x.rest[0] < utf8.RuneSelf {
			break
		}
		letter, size := utf8.DecodeRuneInString(x.rest)
		if letter >= utf8.RuneError && letter <= 0xffff { // invalid UTF-8, or a character that XML forbids
			break
		}
		x.rest = x.rest[size:]
	}
	return start[:len(start)-len(x.rest)]
}

func (x *plainXML) skipSpace() { x.rest = strings.TrimLeft(x.rest, " \t\r\n") }

func (x *plainXML) take(markup string) (found bool) {
	x.rest, found = strings.CutPrefix(x.rest, markup)
	return found
}

func (x *plainXML) expect(markup string) {
	if !x.take(markup) {
		x.unusual = true
	}
}

// run reads as many bytes of a set as there are.
func (x *plainXML) run(set *byteSet) string {
	rest := x.rest
	size := 0
	for size < len(rest) && set[rest[size]] {
		size++
	}
	x.rest = rest[size:]
	return rest[:size]
}

type byteSet [256]bool

const (
	lettersAndDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	plainPunctuation = " !#$%'()*+,-./:;=?@[\\]^_`{|}~"
)

var (
	plainInName      = newByteSet(lettersAndDigits)
	plainInAttribute = newByteSet(lettersAndDigits + plainPunctuation)
	plainInText      = newByteSet(lettersAndDigits + plainPunctuation + "\"\t\n")
)

func newByteSet(members string) (set byteSet) {
	for _, member := range []byte(members) {
		set[member] = true
	}
	return set
}
