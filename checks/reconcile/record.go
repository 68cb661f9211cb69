package reconcile

import (
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
)

// A route is the quickest way to encode one field of records that have one shape.
type route struct {
	kind   routeKind
	signed bool
	column int
	field  *field
}

type routeKind uint8

const (
	general routeKind = iota
	copyText
	parseNumber
	computeNumber
)

// signKeeping lists the transforms whose result has the sign of the source value.
var signKeeping = []string{"identity", "parse_integer", "parse_number", "parse_number_preserve_sign", "multiply_by_2"}

func (s *scanner) route(shape *data.Shape) {
	s.shape, s.routes = shape, s.routes[:0]
	for _, f := range s.run.others {
		r, x := route{signed: f.PreserveSign, field: f}, f.observed
		if s.source {
			x = f.expected
		}
		switch r.column = x.Column(s.env); {
		case s.source && x.Kind == expr.Numeric:
			if !r.signed || f.Formula == "" && !slices.ContainsFunc(f.Transforms, func(name string) bool { return !slices.Contains(signKeeping, name) }) {
				r.kind = computeNumber
			}
		case r.column < 0 || f.parsed != nil:
		case !s.source && f.numeric:
			r.kind = parseNumber
		case !r.signed:
			r.kind = copyText
		}
		s.routes = append(s.routes, r)
	}
}

// signed appends a number and, if asked to, its sign.
func (p payload) signed(number data.Decimal, withSign bool) payload {
	if p = p.number(number); withSign {
		return append(p, byte(number.Sign()))
	}
	return p
}

// encode puts a record's key and then its payload in s.record.
func (s *scanner) encode(record *data.Record) (keySize int, usable bool, err error) {
	r, env, out := s.run, s.env, s.record[:0]
	s.part = s.part[:0]
	for i, f := range r.keys {
		if i > 0 {
			out = append(out, keyBreak)
		}
		start := len(s.part)
		if s.part = s.value(s.part, f); env.Failed() {
			return 0, false, s.ambiguity(record, f.DerivedPath, f.redacted)
		}
		var present, whole bool
		if out, present, whole = appendKeyPart(out, s.part[start:], r.Typed); !present && (!r.grouped || s.part[start] == tagFault) {
			s.unmatchable(record, r.keylessViolation(f, s.part[start:]))
			return 0, false, nil
		}
		if whole {
			s.part = append(s.part[:start], tagKey)
		}
		if f.PreserveSign {
			s.part = s.sign(s.part, f, nil)
		}
	}
	keySize, out = len(out), append(out, s.part...)
	if record.Shape != s.shape {
		s.route(record.Shape)
	}
	for i := range s.routes {
		route := &s.routes[i]
		// Nearly every value is short text or a plain number, and takes one of these short cuts to the same bytes.
		switch route.kind {
		case copyText:
			if value := &record.Values[route.column]; value.IsOrdinaryText() && len(value.Text()) < shortText {
				out = append(append(out, byte(len(value.Text()))), value.Text()...)
				continue
			}
		case parseNumber:
			if value := &record.Values[route.column]; value.Kind() <= data.Cell {
				if number, ok := data.ParsePlain(value.Text()); ok {
					out = out.signed(number, route.signed)
					continue
				}
			}
		case computeNumber:
			if number, ok := route.field.expected.Number(env); ok && !env.Failed() {
				out = out.signed(number, route.signed)
				continue
			}
		}
		f, start := route.field, len(out)
		if out = s.value(out, f); env.Failed() {
			return 0, false, s.ambiguity(record, f.DerivedPath, f.redacted)
		}
		if f.PreserveSign {
			out = s.sign(out, f, out[start:])
		}
	}
	s.record = out
	return keySize, true, nil
}

func (s *scanner) value(out payload, f *field) payload {
	if s.source {
		return f.expect(out, s.env)
	}
	return f.observe(out, s.env)
}

// sign appends the sign of a field: of the source's own value, where it has one, and else of the encoded value.
func (s *scanner) sign(out payload, f *field, encoded payload) payload {
	switch {
	case s.source && f.raw != nil && f.Aggregate == "":
		return appendSign(out, f.raw.Eval(s.env))
	case encoded == nil:
		return append(out, noSign)
	case encoded[0] == tagWord:
		return append(out, byte(encoded.word().Sign()))
	default:
		return appendSign(out, encoded.decode())
	}
}
