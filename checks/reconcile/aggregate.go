package reconcile

import (
	"bytes"
	"maps"
	"math/big"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/expr"
)

// averagePlaces is how far an average that never ends is followed where a tolerance applies.
const averagePlaces = 60

// An accumulator sums up encoded values, in any order. It leaves out null, as SQL does.
type accumulator struct {
	count    int64
	sum      data.Decimal
	best     payload // the least, the greatest or, with no aggregate, the only value
	fault    payload
	distinct map[string]struct{}
}

func (a *accumulator) add(aggregate contracts.Aggregate, encoded payload) {
	tag := encoded[0]
	switch {
	case tag == tagFault:
		a.fail(encoded)
	case tag == tagMissing && aggregate != contracts.Count && aggregate != contracts.CountDistinct:
		a.failWith("a record has no value for this field")
	case aggregate == "":
		if a.best != nil && !bytes.Equal(a.best, encoded) {
			a.failWith("the records of this group differ in a field that has no aggregate")
		}
		a.best = append(a.best[:0], encoded...)
	case tag == tagWord && (aggregate == contracts.Sum || aggregate == contracts.Average):
		a.count++
		a.sum = a.sum.Add(encoded.word())
	case tag == tagWord || tag < shortText || !encoded.decode().IsEmpty():
		a.count++
		a.include(aggregate, encoded)
	}
}

func (a *accumulator) include(aggregate contracts.Aggregate, encoded payload) {
	switch aggregate {
	case contracts.Sum, contracts.Average:
		number, ok := encoded.decode().Number()
		a.sum = a.sum.Add(number)
		if !ok {
			a.failWith("a value is not a number in plain spelling")
		}
	case contracts.CountDistinct:
		if a.distinct == nil {
			a.distinct = map[string]struct{}{}
		}
		a.distinct[string(expr.AppendKey(nil, encoded.decode()))] = struct{}{}
	case contracts.Min, contracts.Max:
		if a.best == nil || a.outdone(aggregate, encoded) {
			a.best = append(a.best[:0], encoded...)
		}
	}
}

// outdone reports whether a value beats the best so far. Of two equal ones the lesser bytes win, so that the order
// of rows does not matter.
func (a *accumulator) outdone(aggregate contracts.Aggregate, encoded payload) bool {
	var sign int
	if encoded[0] == tagWord && a.best[0] == tagWord {
		sign = encoded.word().Cmp(a.best.word())
	} else {
		var ok bool
		sign, ok = expr.Order(encoded.decode(), a.best.decode())
		if !ok {
			a.failWith("the values cannot be put in order: read them with number(), date() or timestamp()")
		}
	}
	switch {
	case sign == 0:
		return bytes.Compare(encoded, a.best) < 0
	case aggregate == contracts.Min:
		return sign < 0
	default:
		return sign > 0
	}
}

func (a *accumulator) failWith(message string) {
	a.fail(payload(nil).fault(expr.Fault{Message: message}))
}

// fail keeps the least fault, which does not depend on the order of rows.
func (a *accumulator) fail(fault payload) {
	if a.fault == nil || bytes.Compare(fault, a.fault) < 0 {
		a.fault = slices.Clone(fault)
	}
}

func (a *accumulator) merge(aggregate contracts.Aggregate, other *accumulator) {
	a.count += other.count
	a.sum = a.sum.Add(other.sum)
	if a.distinct == nil {
		a.distinct = other.distinct
	} else {
		maps.Copy(a.distinct, other.distinct)
	}
	if other.fault != nil {
		a.fail(other.fault)
	}
	if other.best != nil {
		a.include(aggregate, other.best)
	}
}

// result appends the aggregate. That of no values is null, unless it is a count.
func (a *accumulator) result(out payload, aggregate contracts.Aggregate, tolerant bool) payload {
	switch {
	case a.fault != nil:
		return append(out, a.fault...)
	case aggregate == "":
		return append(out, a.best...)
	case aggregate == contracts.Count:
		return out.number(data.NewDecimal(a.count, 0))
	case aggregate == contracts.CountDistinct:
		return out.number(data.NewDecimal(int64(len(a.distinct)), 0))
	case a.count == 0:
		return out.value(data.NewNull())
	case aggregate == contracts.Sum:
		return out.number(a.sum)
	case aggregate == contracts.Average:
		mean := new(big.Rat).Quo(a.sum.Rat(), big.NewRat(a.count, 1))
		exact, err := data.FromRat(mean)
		if err != nil && tolerant {
			exact, err = data.RoundRat(mean, averagePlaces, data.HalfEven)
		}
		if err != nil {
			return out.fault(expr.Fault{
				Message: "the average has no exact decimal",
				Hint:    "give the mapping a tolerance",
			})
		}
		return out.number(exact)
	}
	if number, ok := a.best.decode().Number(); ok {
		return out.number(number)
	}
	return append(out, a.best...)
}

// fold adds a source record to the group with its key.
func (m *matcher) fold(number int, record payload) {
	fields := m.run.encoded
	if number*len(fields) == len(m.groups) {
		m.groups = append(m.groups, make([]accumulator, len(fields))...)
	}
	for i, encoded := range record.each(fields) {
		f := fields[i]
		if f.key && encoded[0] != tagKey && encoded.decode().IsEmpty() {
			encoded = payload(nil).value(data.Scalar(data.Cell, "")) // null and empty keys are one group
		}
		m.groups[number*len(fields)+i].add(f.Aggregate, encoded)
	}
}

// folded returns the payload that a group's derived record should have.
func (m *matcher) folded(number int) (out payload) {
	fields := m.run.encoded
	for i, f := range fields {
		start := len(out)
		out = m.groups[number*len(fields)+i].result(out, f.Aggregate, f.tolerance != nil)
		if f.PreserveSign {
			out = appendSign(out, out[start:].decode())
		}
	}
	return out
}
