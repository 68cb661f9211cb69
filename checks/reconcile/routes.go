package reconcile

import (
	"slices"
	"unsafe"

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
	writeAbsent
)

// signKeeping lists the transforms whose result has the sign of the source value.
var signKeeping = []string{"identity", "parse_integer", "parse_number", "parse_number_preserve_sign", "multiply_by_2"}

// cost ranks a field by the work of encoding it.
func (f *field) cost() int {
	switch {
	case f.expected == f.raw:
		return 0
	case f.expected.Kind != expr.Numeric:
		return 1
	default:
		return 2
	}
}

// findRoutes chooses the route of each field for records of a shape.
func (s *scanner) findRoutes(shape *data.Shape) {
	s.shape = shape
	s.routes = s.routes[:0]
	for _, f := range s.run.others {
		x := f.observed
		if s.source {
			x = f.expected
		}
		r := route{signed: f.PreserveSign, column: x.Column(s.env), field: f}
		switch {
		case s.source && x.Kind == expr.Numeric:
			if !r.signed || f.keepsSign() {
				r.kind = computeNumber
			}
		case f.Inferred && !r.signed && x.IsNotIn(s.env):
			r.kind = writeAbsent // in a stream whose records differ in their fields, most fields take this route
		case r.column < 0 || f.parsed != nil:
			r.kind = general
		case !s.source && f.numeric:
			r.kind = parseNumber
		case !r.signed:
			r.kind = copyText
		}
		s.routes = append(s.routes, r)
	}
}

// keepsSign reports whether the expected value always has the sign of the source's.
func (f *field) keepsSign() bool {
	mayChangeSign := func(transform string) bool { return !slices.Contains(signKeeping, transform) }
	return f.Formula == "" && !slices.ContainsFunc(f.Transforms, mayChangeSign)
}

func (p payload) sign(number data.Decimal, wanted bool) payload {
	if wanted {
		return append(p, byte(number.Sign()))
	}
	return p
}

// copyTexts appends the values of routes for as long as they are ordinary text of at most
// 16 bytes, and returns the routes that are left. It calls nothing, so its loop stays in registers.
func copyTexts(out payload, routes []route, values []data.Value) (payload, []route) {
	for ; len(routes) > 0 && routes[0].kind == copyText && cap(out)-len(out) > 16; routes = routes[1:] {
		value := &values[routes[0].column]
		size := len(value.Text())
		text := unsafe.Slice(unsafe.StringData(value.Text()), size)
		if size == 0 || size > 16 || !value.IsOrdinaryText() {
			break
		}
		room := (*[17]byte)(out[len(out) : len(out)+17])
		room[0] = byte(size)
		// Two moves of a fixed size, from the start and from the end, overlap to cover any length between.
		switch {
		case size >= 8:
			*(*[8]byte)(room[1:]), *(*[8]byte)(room[size-7:]) = [8]byte(text), [8]byte(text[size-8:])
		case size >= 4:
			*(*[4]byte)(room[1:]), *(*[4]byte)(room[size-3:]) = [4]byte(text), [4]byte(text[size-4:])
		default:
			room[1], room[1+size/2], room[size] = text[0], text[size/2], text[size-1]
		}
		out = out[:len(out)+1+size]
	}
	return out, routes
}

// encodeKey puts a record's key in s.record, and what the payload holds of its fields in s.part.
func (s *scanner) encodeKey(record *data.Record) (usable bool, err error) {
	r := s.run
	s.record = s.record[:0]
	s.part = s.part[:0]
	for i, f := range r.keys {
		if i > 0 {
			s.record = append(s.record, keyBreak...)
		}
		start := len(s.part)
		s.part = s.value(s.part, f)
		if s.env.Failed() {
			return false, s.ambiguity(record, f.DerivedPath, f.redacted)
		}
		encoded := s.part[start:]
		var present, complete bool
		s.record, present, complete = appendKeyPart(s.record, encoded, r.Typed)
		mayBeEmpty := r.grouped || r.contract.KeyFromCatalog
		if !present && (!mayBeEmpty || encoded[0] == tagFault) {
			s.unmatchable(record, noKeyViolation(f, encoded))
			return false, nil
		}
		var sign payload
		if f.PreserveSign {
			sign = s.sign(nil, f, encoded)
		}
		if complete {
			s.part = append(s.part[:start], tagKey)
		}
		s.part = append(s.part, sign...)
	}
	return true, nil
}

// encode puts a record's key and then its payload in s.record.
func (s *scanner) encode(record *data.Record) (keySize int, usable bool, err error) {
	usable, err = s.encodeKey(record)
	if !usable {
		return 0, false, err
	}
	env := s.env
	keySize = len(s.record)
	out := append(s.record, s.part...)
	if record.Shape != s.shape {
		s.findRoutes(record.Shape)
	}
	for routes := s.routes; len(routes) > 0; routes = routes[1:] {
		// Nearly every value is short text or a plain number, and takes a short cut to the same bytes.
		if routes[0].kind == copyText {
			out, routes = copyTexts(out, routes, record.Values)
			if len(routes) == 0 {
				break
			}
		}
		route := &routes[0]
		switch route.kind {
		case copyText:
			if value := &record.Values[route.column]; value.Kind() != data.Absent {
				out = out.value(*value)
				continue
			}
		case writeAbsent:
			out = append(out, tagAbsent)
			continue
		case parseNumber:
			if value := &record.Values[route.column]; value.Kind() <= data.Cell {
				if number, ok := data.ParsePlain(value.Text()); ok {
					out = out.number(number).sign(number, route.signed)
					continue
				}
			}
		case computeNumber:
			if number, ok := route.field.expected.Number(env); ok && !env.Failed() {
				out = out.number(number).sign(number, route.signed)
				continue
			}
		}
		f := route.field
		start := len(out)
		out = s.value(out, f)
		if env.Failed() {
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
	case encoded[0] == tagWord:
		return append(out, byte(encoded.word().Sign()))
	default:
		return appendSign(out, encoded.decode())
	}
}
