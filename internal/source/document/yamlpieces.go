package document

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// The library builds the tree of a whole document, which takes some forty times its text. A large document is
// nearly always one long list or mapping with a member at the start of every few lines, so that is parsed in pieces.
//
// The cuts are guessed from indentation, and the parser confirms them. The first member stays in the document,
// where it must turn out to end a block collection; and each piece must parse alone as a collection of that kind,
// which it would not if it ended within quotes or brackets.

// yamlPieceBytes is about how much text is parsed at once.
const yamlPieceBytes = 256 << 10

// errBadCut means that a text was not what its indentation suggested, and must be parsed whole.
var errBadCut = errors.New("the YAML cannot be parsed in pieces")

func isBadCut(err error) bool { return errors.Is(err, errBadCut) }

// A longBlock is a block collection that is parsed in pieces.
type longBlock struct {
	block
	// pieces hold all members but the first.
	pieces []piece
	// node is the collection in the tree of the rest of the document.
	node *yaml.Node
}

// A block is a run of lines that looks like a block sequence or mapping.
type block struct {
	isList bool
	indent int
	// starts holds the offset of each member, and then that of the end.
	starts []int
}

type piece struct {
	text        string
	linesBefore int
}

// moreMembers returns about how many members a node has besides those in its tree. b may be nil.
func (b *longBlock) moreMembers(node *yaml.Node) int {
	if b == nil || b.node != node {
		return 0
	}
	return len(b.starts)
}

// findLongBlock returns the collection that holds most of a large document, or nil if it cannot be cut.
func findLongBlock(text string, pieceBytes int) *longBlock {
	if len(text) < 4*pieceBytes || refersAcrossLines(text) || strings.Contains(text, "\n...") {
		return nil
	}
	from := 0
	for range maxDescents {
		found := blockAt(text, from)
		if len(found.starts) < 2 {
			return nil
		}
		largest, size := 0, 0
		for i := range len(found.starts) - 1 {
			if length := found.starts[i+1] - found.starts[i]; length > size {
				largest = i
				size = length
			}
		}
		if size <= len(text)/2 {
			return found.cut(text, pieceBytes)
		}
		from = min(stream.IndexFrom(text, found.starts[largest], '\n')+1, len(text))
	}
	return nil
}

// maxDescents bounds how deep the long collection is looked for.
const maxDescents = 16

// refersAcrossLines reports whether a text may have an anchor or a %TAG, which one piece could need from another.
func refersAcrossLines(text string) bool {
	for at := stream.IndexFrom(text, 0, '&'); at < len(text)-1; at = stream.IndexFrom(text, at+1, '&') {
		startsWord := at == 0 || strings.IndexByte(" \t\n[{,:", text[at-1]) >= 0
		if startsWord && text[at+1] > ' ' {
			return true
		}
	}
	return strings.Contains(text, "%TAG")
}

// blockAt returns the block that starts with the first line from an offset on that holds something.
func blockAt(text string, offset int) block {
	var found block
	for line := range strings.Lines(text[offset:]) {
		content := strings.TrimLeft(line, " ")
		indent := len(line) - len(content)
		isItem := strings.HasPrefix(content, "- ") || content == "-\n"
		isMarker := strings.HasPrefix(line, "---") || line[0] == '%'
		switch rest := strings.TrimLeft(content, "\t \n"); {
		case rest == "" || rest[0] == '#', isMarker && found.starts == nil:
		case found.starts == nil:
			found = block{isList: isItem, indent: indent, starts: []int{offset}}
		case isMarker, indent < found.indent, indent == found.indent && found.isList && !isItem:
			found.starts = append(found.starts, offset)
			return found
		case indent == found.indent && (found.isList || startsKey(content[0])):
			found.starts = append(found.starts, offset)
		}
		offset += len(line)
	}
	found.starts = append(found.starts, offset)
	return found
}

// startsKey reports whether a line that starts so is, in a block mapping, sure to start a member.
func startsKey(first byte) bool { return !strings.ContainsRune("-?:[]{},|>!\t", rune(first)) }

func (b block) cut(text string, pieceBytes int) *longBlock {
	if len(b.starts) < 3 {
		return nil
	}
	long := &longBlock{block: b}
	from := b.starts[1]
	lines := strings.Count(text[:from], "\n")
	for _, to := range b.starts[2:] {
		if to-from >= pieceBytes || to == b.end() {
			long.pieces = append(long.pieces, piece{text[from:to], lines})
			lines += strings.Count(text[from:to], "\n")
			from = to
		}
	}
	return long
}

func (b block) end() int { return b.starts[len(b.starts)-1] }

func (r *yamlReader) readInPieces(long *longBlock) ([]data.Value, error) {
	text := r.source.parsed
	firstLine := 1 + strings.Count(text[:long.starts[0]], "\n")
	linesBeforeCut := long.pieces[0].linesBefore
	linesCut := strings.Count(text[long.starts[1]:long.end()], "\n")
	r.long = long
	documents, err := r.read(text[:long.starts[1]]+text[long.end():], func(root *yaml.Node) {
		walkYAML(root, func(node *yaml.Node) {
			if long.isLastOf(node, firstLine) {
				long.node = node
			}
		})
		walkYAML(root, func(node *yaml.Node) {
			if node.Line > linesBeforeCut {
				node.Line += linesCut
			}
		})
	})
	if long.node == nil && (err == nil || isSyntaxFault(err)) {
		return nil, errBadCut
	}
	return documents, err
}

// isLastOf reports whether the block's first member, which is on a line, is the last that a node has.
func (b block) isLastOf(node *yaml.Node, line int) bool {
	if node.Style&yaml.FlowStyle != 0 || len(node.Content) == 0 {
		return false
	}
	start := node
	wanted := yaml.SequenceNode
	if !b.isList && node.Kind == yaml.MappingNode {
		start = node.Content[len(node.Content)-2]
		wanted = yaml.MappingNode
	} else if !b.isList || len(node.Content) > 1 {
		return false
	}
	return node.Kind == wanted && start.Line == line && start.Column == b.indent+1
}

// parsePiece returns the members in a piece of a collection of some kind.
func (r *yamlReader) parsePiece(p piece, kind yaml.Kind) ([]*yaml.Node, error) {
	at := reports.Position{Line: p.linesBefore + 1}
	if err := stream.CheckMemory(r.limits, r.held+treeBytes(p.text), at); err != nil {
		return nil, err
	}
	var members []*yaml.Node
	for root, err := range yamlTrees(p.text) {
		if err != nil {
			return nil, yamlFault(err, p.linesBefore)
		}
		if members != nil || root.Kind != kind || root.Style != 0 {
			return nil, errBadCut
		}
		walkYAML(root, func(node *yaml.Node) { node.Line += p.linesBefore })
		members = root.Content
	}
	return members, nil
}

func walkYAML(node *yaml.Node, visit func(*yaml.Node)) {
	visit(node)
	for _, child := range node.Content {
		walkYAML(child, visit)
	}
}
