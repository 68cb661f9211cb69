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
	sides [2]*Stream
	plan  joinPlan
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
	sourceColumns := sides[0].columns("t")
	derivedColumns := sides[1].columns("t")
	for _, pair := range pairs {
		column := sourceColumns[pair.Source]
		switch {
		case column.family != derivedColumns[pair.Derived].family:
			return nil, "a column has another kind of type on each side"
		case pair.IsKey && column.key == "":
			return nil, "the key is a floating-point number or a nested value"
		}
	}
	return &Join{sides: [2]*Stream{source, derived}, plan: newJoinPlan(sides, pairs)}, ""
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
	statement, counted, err := j.statement(ctx)
	if err != nil {
		return Joined{}, withStreamHint(err)
	}
	result := j.plan.sides[0].run(ctx, statement)
	defer result.close()
	sides := [2]*joinedSide{{Stream: j.sides[0], sink: sinks[0]}, {Stream: j.sides[1], sink: sinks[1]}}
	var joined Joined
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
		if group.isIdentical() {
			joined.Identical += group.count
		}
		for i, side := range sides {
			if err := side.take(ctx, group, i); err != nil {
				return Joined{}, err
			}
		}
	}
	joined.Rows = [2]int{sides[0].rows, sides[1].rows}
	// A key that repeats in spite of a unique index would have multiplied the rows of the other side.
	if counted != nil && *counted != joined.Rows {
		return Joined{}, errBadJoin()
	}
	return joined, errors.Join(sides[0].finish(), sides[1].finish())
}

// statement returns the quickest statement that is right for the sides. If that one relies on keys being unique,
// it also returns how many rows each side has.
func (j *Join) statement(ctx context.Context) (_ string, counted *[2]int, err error) {
	if !j.plan.canPair() {
		return j.plan.partitionedStatement(), nil, nil
	}
	countIfUnique := j.plan.sides[0].countIfUnique
	if countIfUnique == nil {
		return j.plan.pairedStatement(false), nil, nil
	}
	var rows [2]int
	for i, side := range j.plan.sides {
		rows[i], err = countIfUnique(ctx, side, j.plan.terms(i, "t").key)
		if err != nil {
			return "", nil, err
		}
		if rows[i] == notCounted {
			return j.plan.pairedStatement(false), nil, nil
		}
	}
	return j.plan.pairedStatement(true), &rows, nil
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

// A group is one row of the result of a join: all the identical pairs, or rows that are sent and spelt alike.
type group struct {
	// rows holds the text of each side's rows. It is null for a side that has none, and for both if they are identical.
	rows [2]cell
	// count is how many rows each of those sides has, and hashes holds the sums of their hashes.
	count  int
	hashes [2]big.Int
}

func (g *group) isIdentical() bool { return g.rows[0].isNull && g.rows[1].isNull }

func parseGroup(cells []cell) (*group, bool) {
	if len(cells) != 5 {
		return nil, false
	}
	count, badCount := strconv.Atoi(cells[2].text)
	g := &group{rows: [2]cell{cells[0], cells[1]}, count: count}
	_, hasSourceHashes := g.hashes[0].SetString(cells[3].text, 10)
	_, hasDerivedHashes := g.hashes[1].SetString(cells[4].text, 10)
	return g, badCount == nil && hasSourceHashes && hasDerivedHashes
}

// A joinedSide gathers the groups of one side.
type joinedSide struct {
	*Stream
	sink  stream.Sink
	batch []data.Record

	rows   int
	hashes big.Int
}

func (s *joinedSide) take(ctx context.Context, g *group, side int) error {
	row := g.rows[side]
	if row.isNull && !g.isIdentical() {
		return nil
	}
	s.rows += g.count
	s.hashes.Add(&s.hashes, &g.hashes[side])
	if g.isIdentical() {
		return nil
	}
	values := make([]data.Value, len(s.query.columns))
	if err := s.query.joinable.decode(values, row.text); err != nil {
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
