package document

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	goldtext "github.com/yuin/goldmark/text"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
)

var (
	// blockParser leaves inline markup alone, since text is given as it was written.
	blockParser = parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))

	checkbox     = regexp.MustCompile(`^\[[ xX]\](?:\s+|$)`)
	blockOpeners = regexp.MustCompile(`^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t]))+`)
)

// parseMarkdown returns the document {front_matter, title, sections}.
func (readFields frontMatter) parseMarkdown(text string, limits data.Limits) ([]data.Value, error) {
	text = withLF(text)
	fields, body, err := readFields(text, limits)
	if err != nil {
		return nil, err
	}
	page := outline{text: text[body:], body: body, lines: linesOf(text), byName: map[string]*section{}}
	if err := page.checkDepth(limits); err != nil {
		return nil, err
	}
	for block := blockParser.Parse(goldtext.NewReader([]byte(page.text))).FirstChild(); block != nil; block = block.NextSibling() {
		if heading, ok := block.(*ast.Heading); ok {
			page.heading(heading)
		} else {
			page.listItems(block)
		}
	}
	page.closeSections(1, len(page.text))

	document := data.NewObject([]string{"front_matter"}, []data.Value{fields}).At(1, 1)
	if page.title.Kind() != data.Absent {
		document = document.With("title", page.title)
	}
	sections := make([]data.Value, len(page.names))
	for i, name := range page.names {
		sections[i] = page.value(page.byName[name])
	}
	return []data.Value{document.With("sections", page.place(data.NewObject(page.names, sections), 0))}, nil
}

// An outline gathers the headings and list items of a Markdown body.
type outline struct {
	text  string
	body  int // the offset of text in the file
	lines lineStarts

	title  data.Value
	names  []string
	byName map[string]*section
	open   []*section // outermost first
}

// A section is what stands under every heading with one text. Joining them
// means that a second heading cannot hide an unticked box from a contract.
type section struct {
	level, heading    int // of the first heading
	openLevel, start  int // of the part that is open
	texts             []string
	items, checkboxes []data.Value
}

func (o *outline) place(v data.Value, offset int) data.Value { return o.lines.place(v, o.body+offset) }

// checkDepth refuses a line that opens too many quotes or lists, which would take the parser quadratic time.
func (o *outline) checkDepth(limits data.Limits) error {
	offset, limit := o.body, limits.Of(data.Depth)
	for line := range strings.Lines(o.text) {
		if len(line) > limit &&
			len(strings.Fields(strings.ReplaceAll(blockOpeners.FindString(line), ">", "> "))) > limit {
			return stream.ErrTooDeep(limits, o.lines.position(offset))
		}
		offset += len(line)
	}
	return nil
}

// source returns the text of a heading or paragraph without the marks and indents around its lines.
func (o *outline) source(block ast.Node) string {
	lines := make([]string, block.Lines().Len())
	for i := range lines {
		line := block.Lines().At(i)
		lines[i] = strings.TrimSpace(o.text[line.Start:line.Stop])
	}
	return strings.Join(lines, "\n")
}

func (o *outline) heading(heading *ast.Heading) {
	name, at := o.source(heading), heading.Pos()
	start, end := strings.LastIndexByte(o.text[:at], '\n')+1, stream.IndexFrom(o.text, at, '\n')
	lines := heading.Lines()
	if lines.Len() > 0 && lines.At(0).Start == at { // underlined: the heading ends a line later
		end = stream.IndexFrom(
			o.text,
			min(stream.IndexFrom(o.text, lines.At(lines.Len()-1).Start, '\n')+1, len(o.text)),
			'\n',
		)
	}
	o.closeSections(heading.Level, start)
	if heading.Level == 1 {
		if o.title.Kind() == data.Absent {
			o.title = o.place(data.NewText(name), at)
		}
		return
	}
	s := o.byName[name]
	if s == nil {
		s = &section{level: heading.Level, heading: at}
		o.byName[name], o.names = s, append(o.names, name)
	}
	if !slices.Contains(o.open, s) {
		s.openLevel, s.start, o.open = heading.Level, end, append(o.open, s)
	}
}

// closeSections ends, at an offset, the open sections of a level or deeper.
func (o *outline) closeSections(level, end int) {
	for len(o.open) > 0 && o.open[len(o.open)-1].openLevel >= level {
		s := o.open[len(o.open)-1]
		if text := strings.TrimSpace(o.text[s.start:end]); text != "" {
			s.texts = append(s.texts, text)
		}
		o.open = o.open[:len(o.open)-1]
	}
}

// listItems adds the list items in a block, at any depth, to the open sections.
func (o *outline) listItems(block ast.Node) {
	if block.Kind() == ast.KindListItem {
		o.item(block)
	}
	for child := block.FirstChild(); child != nil; child = child.NextSibling() {
		o.listItems(child)
	}
}

func (o *outline) item(item ast.Node) {
	var paragraphs []string
	at := item.Pos()
	for child := item.FirstChild(); child != nil; child = child.NextSibling() {
		kind := child.Kind()
		if (kind == ast.KindParagraph || kind == ast.KindTextBlock || kind == ast.KindHeading) &&
			child.Lines().Len() > 0 {
			paragraphs = append(paragraphs, o.source(child))
			if len(paragraphs) == 1 {
				at = child.Lines().At(0).Start
			}
		}
	}
	text := strings.Join(paragraphs, "\n\n")
	mark := checkbox.FindString(text)
	for _, s := range o.open {
		s.items = append(s.items, o.place(data.NewText(text), at))
		if mark != "" {
			fields := []data.Value{
				o.place(data.NewText(text[len(mark):]), at+len(mark)),
				o.place(data.NewBool(mark[1] != ' '), at),
			}
			s.checkboxes = append(s.checkboxes, o.place(data.NewObject([]string{"text", "checked"}, fields), at))
		}
	}
}

func (o *outline) value(s *section) data.Value {
	fields := []data.Value{
		data.NewInt(int64(s.level)),
		data.NewText(strings.Join(s.texts, "\n\n")),
		data.NewList(s.items...),
		data.NewList(s.checkboxes...),
	}
	for i := range fields {
		fields[i] = o.place(fields[i], s.heading)
	}
	return o.place(data.NewObject([]string{"level", "text", "items", "checkboxes"}, fields), s.heading)
}
