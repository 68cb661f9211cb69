package read

import (
	"encoding/xml"
	"io"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// xmlReadAhead covers what the decoder buffers beyond a token.
const xmlReadAhead = 8 << 10

// boundedTokens holds XML to the limits on depth and on the size of one piece, for which its decoder has none.
type boundedTokens struct {
	from    io.LimitedReader
	decoder *xml.Decoder
	limits  data.Limits

	longest        int64
	depth, deepest int
}

func newBoundedDecoder(from io.Reader, limits data.Limits) *xml.Decoder {
	t := &boundedTokens{from: io.LimitedReader{R: from}, limits: limits, deepest: limits.Of(data.Depth)}
	t.longest, t.decoder = min(int64(limits.Of(data.RecordBytes)), 1<<62)+xmlReadAhead, xml.NewDecoder(&t.from)
	return xml.NewTokenDecoder(t)
}

// Token implements xml.TokenReader.
func (t *boundedTokens) Token() (xml.Token, error) {
	t.from.N = t.longest
	token, err := t.decoder.RawToken()
	switch token.(type) {
	case xml.StartElement:
		t.depth++
	case xml.EndElement:
		t.depth--
	}
	switch {
	case t.from.N == 0:
		return nil, t.limits.Exceeded(data.RecordBytes, reports.Position{}, "a text in the workbook is too long")
	case t.depth > t.deepest:
		return nil, errTooDeep(t.limits, reports.Position{})
	}
	return token, err
}
