package sql

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math/big"
	"strconv"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// A Join compares two tables or queries in the server that has both. The server decides only that rows are
// identical. It sends all others, to be judged as streamed rows are.
type Join struct {
	sides     [2]*Stream
	statement string
}

// A Pair is a column of the source and the derived column that should hold the same, by their places.
type Pair struct {
	Source, Derived int
	IsKey           bool
}

// CanJoin reports whether the servers of a scheme can run a Join.
func CanJoin(scheme string) bool { return kindOf(scheme).joins }

// NewJoin prepares to compare some columns of two streams that are of one database, and have not been read.
// With no key among the pairs, the rows are a multiset. If it returns nil, it says why the rows must be streamed.
func NewJoin(source, derived *Stream, pairs []Pair) (_ *Join, whyNot string) {
	sides := [2]*joinable{source.query.joinable, derived.query.joinable}
	if why := cmp.Or(sides[0].whyNot, sides[1].whyNot); why != "" {
		return nil, why
	}
	for _, pair := range pairs {
		column := sides[0].columns[pair.Source]
		switch {
		case column.family != sides[1].columns[pair.Derived].family:
			return nil, "a column has another kind of type on each side"
		case pair.IsKey && column.key == "":
			return nil, "the key is a floating-point number or a nested value"
		}
	}
	return &Join{sides: [2]*Stream{source, derived}, statement: joinStatement(sides, pairs)}, ""
}

// Joined counts the rows of a Join.
type Joined struct {
	// Rows counts all rows of the source, and all of the derived side.
	Rows [2]int
	// Identical counts the pairs that were not sent.
	Identical int
}

// Run hands the rows that are not identical to the sink of their side, and binds each side by its checksum.
func (j *Join) Run(ctx context.Context, sinks [2]stream.Sink) (Joined, error) {
	result := j.sides[0].query.joinable.run(ctx, j.statement)
	defer result.close()
	sides := [2]*joinedSide{{Stream: j.sides[0], sink: sinks[0]}, {Stream: j.sides[1], sink: sinks[1]}}
	for {
		cells, err := result.next(ctx)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return Joined{}, withStreamHint(err)
		}
		group, ok := parseGroup(cells)
		if !ok {
			return Joined{}, errBadJoin()
		}
		if err := sides[group.side].take(ctx, group); err != nil {
			return Joined{}, err
		}
	}
	if sides[0].identical != sides[1].identical {
		return Joined{}, errBadJoin()
	}
	joined := Joined{Rows: [2]int{sides[0].rows, sides[1].rows}, Identical: sides[0].identical}
	return joined, errors.Join(sides[0].finish(), sides[1].finish())
}

const streamHint = "if the server cannot do the join, add --stream, or stream: true to the contract"

func withStreamHint(err error) error {
	if problem, ok := errors.AsType[*reports.Problem](err); ok {
		problem.Hint += "; " + streamHint
	}
	return err
}

func errBadJoin() error {
	return problemf("the server's answer to the join does not add up").WithHint(streamHint)
}

// A group is one row of the result of joinStatement: some rows of one side.
type group struct {
	side int
	// row is the text that each of them has. It is null for the rows that have an identical partner.
	row    cell
	count  int
	hashes big.Int // the sum of their hashes
}

func parseGroup(cells []cell) (*group, bool) {
	if len(cells) != 4 {
		return nil, false
	}
	side, badSide := strconv.ParseUint(cells[0].text, 10, 1)
	count, badCount := strconv.Atoi(cells[2].text)
	g := &group{side: int(side), row: cells[1], count: count}
	_, isNumber := g.hashes.SetString(cells[3].text, 10)
	return g, badSide == nil && badCount == nil && isNumber
}

// A joinedSide gathers the groups of one side.
type joinedSide struct {
	*Stream
	sink  stream.Sink
	batch []data.Record

	rows, identical int
	hashes          big.Int
}

func (s *joinedSide) take(ctx context.Context, g *group) error {
	s.rows += g.count
	s.hashes.Add(&s.hashes, &g.hashes)
	if g.row.isNull {
		s.identical += g.count
		return nil
	}
	values := make([]data.Value, len(s.query.columns))
	if err := s.query.joinable.decode(values, g.row.text); err != nil {
		return reports.InFile(s.from.Name, err)
	}
	if limits := s.from.Files.Limits(); textBytes(values) > limits.Of(data.RecordBytes) {
		return reports.InFile(s.from.Name, stream.ErrLongRow(limits, 0))
	}
	if s.query.present != nil {
		s.query.present(values)
	}
	for range g.count {
		s.batch = append(s.batch, data.Record{Shape: s.Shape, Values: values})
		if len(s.batch)*len(values) < stream.BatchValues {
			continue
		}
		if err := errors.Join(ctx.Err(), s.flush()); err != nil {
			return err
		}
	}
	return nil
}

func (s *joinedSide) flush() error {
	if len(s.batch) == 0 {
		return nil
	}
	batch := data.BatchOf(s.batch)
	s.batch = s.batch[:0]
	return s.sink(batch)
}

func (s *joinedSide) finish() error {
	if err := s.flush(); err != nil {
		return err
	}
	return s.from.Files.Bind(reports.Binding{Path: s.from.Name, Role: s.from.File.Role, Checksum: s.checksum()})
}

// checksum is a stored format, which docs/server-joins.md gives. It is cut short so that nobody takes it for a SHA-256.
func (s *joinedSide) checksum() string {
	const digits = 16
	encoded := appendTexts([]byte("validator checksum 1\n"), s.query.columns...)
	encoded = binary.AppendUvarint(encoded, uint64(s.rows))
	encoded = appendTexts(encoded, s.hashes.String())
	return s.query.joinable.checksumName + ":" + reports.Digest(encoded)[:digits]
}
