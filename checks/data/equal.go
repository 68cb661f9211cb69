package data

// Equal reports whether two values say the same.
//
//   - Text equals text byte for byte.
//   - Numbers compare as exact decimals; text equals a number only in plain spelling.
//   - A Time equals a time, or ISO 8601 text, of the same moment or time of day.
//   - Null, empty text, absent and false all differ. Only an empty Cell, which
//     cannot tell the first three apart, equals each of them.
//   - A Cell spelt true or false, in any letter case, equals that Bool.
//   - Lists compare in order, objects in any order.
func Equal(a, b Value) bool {
	if a.Kind() > b.Kind() {
		a, b = b, a
	}
	switch {
	case b.Kind() >= List:
		return a.Kind() == b.Kind() && equalParts(a, b)
	case b.Kind() == Cell && b.text == "":
		return a.text == ""
	case a.Kind() == Number:
		x, okA := a.Number()
		y, okB := b.Number()
		return okA && okB && x.Cmp(y) == 0
	case a.Kind() == Bool && b.Kind() == Cell:
		value, ok := b.Bool()
		return ok && value == (a.text == "true")
	case b.Kind() == Time && a.IsText():
		x, okA := ParseISO(a.text)
		y, okB := ParseISO(b.text)
		if !okB {
			return a.text == b.text || sameClock(a.text, b.text)
		}
		return okA && x.Zoned == y.Zoned && x.Time.Equal(y.Time)
	default:
		return (a.Kind() == b.Kind() || a.IsText() && b.IsText()) && a.text == b.text
	}
}

func equalParts(a, b Value) bool {
	if a.Len() != b.Len() || a.parts.Unread+b.parts.Unread > 0 {
		return false
	}
	var places map[string]int // built only if the fields are in another order
	for i, item := range a.Items() {
		at := i
		if a.Kind() == Object && a.Names()[i] != b.Names()[i] {
			if places == nil {
				places = make(map[string]int, b.Len())
				for j, name := range b.Names() {
					places[name] = j
				}
			}
			var found bool
			at, found = places[a.Names()[i]]
			if !found {
				return false
			}
		}
		if !Equal(item, b.Items()[at]) {
			return false
		}
	}
	return true
}

// Bool returns v as a boolean: it is one, or is a Cell spelt as programs and spreadsheets write one.
func (v Value) Bool() (value, ok bool) {
	if v.Kind() != Bool && v.Kind() != Cell {
		return false, false
	}
	switch v.text {
	case "true", "True", "TRUE":
		return true, true
	case "false", "False", "FALSE":
		return false, true
	}
	return false, false
}
