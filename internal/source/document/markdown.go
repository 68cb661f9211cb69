package document

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	goldtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

var (
	// blockParser leaves inline markup alone, since text is given as it was written.
	blockParser = parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	// mdxParser has no blocks of HTML: in MDX, what stands between tags is Markdown.
	mdxParser = parser.NewParser(
		parser.WithBlockParsers(slices.DeleteFunc(parser.DefaultBlockParsers(), isHTMLParser)...),
	)

	checkbox     = lazyregexp.New(`^\[[ xX]\](?:\s+|$)`)
	blockOpeners = lazyregexp.New(`^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t]))+`)
)

func isHTMLParser(each util.PrioritizedValue) bool { return each.Value == parser.NewHTMLBlockParser() }

// markdownBlockBytes is about what the parser and the outline hold for one line or list item.
const markdownBlockBytes = 400

// A markdown is one dialect of Markdown.
type markdown struct {
	readFields frontMatter
	isMDX      bool
}

// parse returns the document {front_matter, title, sections}.
func (m markdown) parse(text string, limits data.Limits) ([]data.Value, error) {
	text = withLF(text)
	fields, body, err := m.readFields(text, limits)
	if err != nil {
		return nil, err
	}
	blocks := stream.CountAll(text[body:], "\n", "- ", "* ", "+ ", ". ", ") ", ">")
	if err := stream.CheckMemory(limits, blocks*markdownBlockBytes, reports.Position{}); err != nil {
		return nil, err
	}
	page := outline{text: text[body:], body: body, lines: linesOf(text), byName: map[string]*section{}}
	if err := page.checkDepth(limits); err != nil {
		return nil, err
	}
	page.openSection("", 1, 0, 0)
	page.addBlocks(m.tree([]byte(page.text), limits))
	page.closeSections(1, len(page.text))

	document := data.NewObject([]string{"front_matter"}, []data.Value{fields}).At(1, 1)
	if page.title.Kind() != data.Absent {
		document = document.With("title", page.title)
	}
	return []data.Value{document.With("sections", page.sections())}, nil
}

func (m markdown) tree(source []byte, limits data.Limits) ast.Node {
	if !m.isMDX {
		return blockParser.Parse(goldtext.NewReader(source))
	}
	root := mdxParser.Parse(goldtext.NewReader(source))
	parseIndented(root, source, limits.Of(data.Depth))
	return root
}

// parseIndented reads each block of indented code as Markdown, since in MDX indentation means nothing.
func parseIndented(parent ast.Node, source []byte, depth int) {
	for child := parent.FirstChild(); child != nil && depth > 0; child = child.NextSibling() {
		if child.Kind() == ast.KindCodeBlock {
			inner := mdxParser.Parse(goldtext.NewBlockReader(source, child.Lines()))
			parent.ReplaceChild(parent, child, inner)
			child = inner
		}
		parseIndented(child, source, depth-1)
	}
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
	offset := o.body
	limit := limits.Of(data.Depth)
	for line := range strings.Lines(o.text) {
		if len(line) > limit &&
			len(strings.Fields(strings.ReplaceAll(blockOpeners().FindString(line), ">", "> "))) > limit {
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

// addBlocks goes over the blocks at the top of a document.
func (o *outline) addBlocks(document ast.Node) {
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		switch block := block.(type) {
		case *ast.Heading:
			o.heading(block)
		case *ast.Document: // indented MDX
			o.addBlocks(block)
		default:
			o.listItems(block)
		}
	}
}

func (o *outline) heading(heading *ast.Heading) {
	name := o.source(heading)
	at := heading.Pos()
	start := strings.LastIndexByte(o.text[:at], '\n') + 1
	end := stream.IndexFrom(o.text, at, '\n')
	lines := heading.Lines()
	if isUnderlined := lines.Len() > 0 && lines.At(0).Start == at; isUnderlined {
		lastLineEnd := stream.IndexFrom(o.text, lines.At(lines.Len()-1).Start, '\n')
		end = stream.IndexFrom(o.text, min(lastLineEnd+1, len(o.text)), '\n')
	}
	o.closeSections(heading.Level, start)
	if len(o.open) > 0 && o.open[0] == o.byName[""] && o.open[0].openLevel == 1 {
		o.closeSections(1, start) // the lead-in ends at any heading
	}
	if heading.Level == 1 && o.title.Kind() == data.Absent {
		o.title = o.place(data.NewText(name), at)
		name = ""
	}
	o.openSection(name, heading.Level, at, end)
}

// openSection starts a section, or more of one, whose heading and text start at two offsets.
// The lead-in, which is what stands under no heading but the title, is the section with no name.
func (o *outline) openSection(name string, level, heading, start int) {
	s := o.byName[name]
	if s == nil {
		s = &section{level: level, heading: heading}
		o.byName[name] = s
		o.names = append(o.names, name)
	}
	if !slices.Contains(o.open, s) {
		s.openLevel = level
		s.start = start
		o.open = append(o.open, s)
	}
}

// sections returns all sections by name. The lead-in is one only if it has a checkbox, which must not be hidden.
func (o *outline) sections() data.Value {
	names := o.names
	if len(o.byName[""].checkboxes) == 0 {
		names = names[1:]
	}
	sections := make([]data.Value, len(names))
	for i, name := range names {
		sections[i] = o.value(o.byName[name])
	}
	return o.place(data.NewObject(names, sections), 0)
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
	mark := checkbox().FindString(text)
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
