package xlsx

import (
	"bufio"
	"encoding/xml"
	"io"
	"math"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

const (
	// xmlTagBytes lets a part's first tag, with its namespaces, pass a low limit on records.
	xmlTagBytes = 8 << 10
	// xmlBufferBytes is twice the longest element that is always within sight of a plainXML.
	xmlBufferBytes = 128 << 10
)

// An xmlPart decodes a part of a workbook.
type xmlPart struct {
	*xml.Decoder
	from   *bufio.Reader
	bounds *boundedTokens
}

func newXMLPart(from *bufio.Reader, limits data.Limits) xmlPart {
	t := &boundedTokens{from: boundedBytes{Reader: from}, limits: limits, deepest: limits.Of(data.Depth)}
	t.longest = min(int64(limits.Of(data.RecordBytes)), math.MaxInt64-xmlTagBytes) + xmlTagBytes
	t.decoder = xml.NewDecoder(&t.from)
	return xmlPart{Decoder: xml.NewTokenDecoder(t), from: from, bounds: t}
}

// ahead returns the text that the decoder has not read. It starts at the next token only
// straight after the end of an element, and is valid until more is read.
func (p xmlPart) ahead() plainXML {
	want := p.from.Buffered()
	if want < p.from.Size()/2 {
		want = p.from.Size()
	}
	text, _ := p.from.Peek(want) // the decoder will meet the same error
	return plainXML{rest: stream.View(text)}
}

// pass takes away from the decoder the whole element that x has read, unless it was unusual or could be past a limit.
func (p xmlPart) pass(x *plainXML) bool {
	size := p.from.Buffered() - len(x.rest)
	if x.unusual || int64(size) >= p.bounds.longest || p.bounds.depth+plainDepth > p.bounds.deepest {
		return false
	}
	_, _ = p.from.Discard(size) // it is buffered
	return true
}

// boundedBytes is an io.ByteReader, so that the decoder keeps no buffer of its own.
type boundedBytes struct {
	*bufio.Reader
	left int64
}

func (b *boundedBytes) ReadByte() (byte, error) {
	if b.left == 0 {
		return 0, io.EOF
	}
	b.left--
	return b.Reader.ReadByte()
}

// boundedTokens holds XML to the limits on depth and on the size of one piece, for which its decoder has none.
type boundedTokens struct {
	from    boundedBytes
	decoder *xml.Decoder
	limits  data.Limits

	longest        int64
	depth, deepest int
}

// Token implements xml.TokenReader.
func (t *boundedTokens) Token() (xml.Token, error) {
	t.from.left = t.longest
	token, err := t.decoder.RawToken()
	switch token.(type) {
	case xml.StartElement:
		t.depth++
	case xml.EndElement:
		t.depth--
	}
	switch {
	case t.from.left == 0:
		return nil, t.limits.Exceeded(data.RecordBytes, reports.Position{}, "a text in the workbook is too long")
	case t.depth > t.deepest:
		return nil, stream.ErrTooDeep(t.limits, reports.Position{})
	}
	return token, err
}
