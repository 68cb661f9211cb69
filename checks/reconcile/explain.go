package reconcile

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
)

// An explanation is the likely cause of a difference. Its words hold no value of the data.
// Every difference gets one, so that the counts of causes are exact; cheap tests therefore come first.
type explanation struct {
	// cause groups differences. All that have one cause have one remedy and one unit.
	cause string
	hint  string
	// obvious is set if the cause says no more than the two values do.
	obvious bool
	// nested is set for two lists or objects that differ somewhere within.
	nested bool
	remedy remedy

	measured bool
	gap      data.Decimal
	unit     string
}

// An explainer explains the differences of one pair of records after another.
type explainer struct {
	found []contrast
	// byExpected finds a contrast by the text that it should have had. It is kept only for a pair with many.
	byExpected map[string]*contrast
	dates      expr.DateGuesser
}

// fewContrasts is how many are searched faster than they are put in a map.
const fewContrasts = 16

func (e *explainer) start(found []contrast) {
	e.found = found
	e.byExpected = nil
	if len(found) <= fewContrasts {
		return
	}
	e.byExpected = make(map[string]*contrast, len(found))
	for i := range found {
		e.byExpected[found[i].want.Text()] = &found[i]
	}
}

func (e *explainer) explain(c *contrast, typed bool) explanation {
	expected, observed := c.want, c.got
	if other := e.swappedWith(c); other != nil {
		return explanation{cause: "swapped with " + other.DerivedPath}
	}
	switch {
	case expected.IsEmpty() || observed.IsEmpty():
		return explainEmpty(expected, observed)
	case expected.Kind() >= data.List || observed.Kind() >= data.List:
		return explainNested(expected, observed)
	}
	if why, ok := explainTypes(expected, observed); ok {
		return why
	}
	x, isNumber := expected.Number()
	y, bothAre := observed.Number()
	if isNumber && bothAre {
		tolerable := !typed || !expected.IsText() || !observed.IsText()
		return explainNumbers(x, y, tolerable)
	}
	if why, ok := e.explainTimes(c); ok {
		return why
	}
	return explainText(expected.Text(), observed.Text(), c.numeric)
}

// swappedWith returns the field that has this one's value and has given it its own, or nil.
func (e *explainer) swappedWith(c *contrast) *contrast {
	isSwapped := func(other *contrast) bool {
		return other != nil && other != c && other.flaw == differs &&
			data.Equal(c.want, other.got) && data.Equal(c.got, other.want)
	}
	if e.byExpected != nil {
		if other := e.byExpected[c.got.Text()]; isSwapped(other) {
			return other
		}
		return nil
	}
	for i := range e.found {
		if isSwapped(&e.found[i]) {
			return &e.found[i]
		}
	}
	return nil
}

// nullSpellings are what programs write for null when they mean no harm.
var nullSpellings = []string{"null", "none", "nil", "nan", "nat", "na", "n/a", `\n`, "<na>", "undefined"}

func explainEmpty(expected, observed data.Value) explanation {
	switch {
	case !expected.IsEmpty() && observed.Kind() == data.Null:
		return explanation{cause: "turned to null"}
	case !expected.IsEmpty():
		return explanation{cause: "the value was lost"}
	case slices.Contains(nullSpellings, strings.ToLower(observed.Text())):
		return explanation{
			cause: "null turned to a word",
			hint:  "if that is meant, list it under derived: null_values:",
		}
	case !observed.IsEmpty():
		return explanation{cause: "a value where the source has none"}
	}
	why := explanation{
		cause:  "null, empty text and absent all differ",
		hint:   `to read empty text as null, set null_values: [""] on the mapping`,
		remedy: remedy{transform: "empty_to_null"},
	}
	switch {
	case expected.Kind() == data.Null && observed.IsText():
		why.cause = "null turned to empty text"
		why.hint = `to read empty text as null, set derived: null_values: [""]`
	case expected.IsText() && observed.Kind() == data.Null:
		why.cause = "empty text turned to null"
	}
	return why
}

func explainNested(expected, observed data.Value) explanation {
	switch {
	case isSameJSON(expected, observed):
		return sameJSON
	case expected.Kind() != observed.Kind():
		return differentTypes(expected, observed)
	case expected.Kind() == data.List && expected.Len() == observed.Len() &&
		data.Equal(expr.Sorted(expected), expr.Sorted(observed)):
		return explanation{cause: "the same items in another order", remedy: remedy{transform: "any_order"}}
	default:
		return explanation{cause: "a difference within the " + expected.Kind().String(), obvious: true, nested: true}
	}
}

var sameJSON = explanation{cause: "the same JSON, written another way", remedy: remedy{transform: "parse_json"}}

func isSameJSON(expected, observed data.Value) bool {
	if !expected.IsText() && !observed.IsText() {
		return false
	}
	parsed := []data.Value{expected, observed}
	for i, value := range parsed {
		if value.Kind() >= data.List {
			continue
		}
		if !strings.HasPrefix(value.Text(), "{") && !strings.HasPrefix(value.Text(), "[") {
			return false
		}
		var ok bool
		parsed[i], ok = expr.ParseJSON(value.Text())
		if !ok {
			return false
		}
	}
	return data.Equal(parsed[0], parsed[1])
}

func differentTypes(expected, observed data.Value) explanation {
	name := func(kind data.Kind) string {
		if kind >= data.List {
			return "an " + kind.String()
		}
		return "a " + kind.String()
	}
	return explanation{cause: "the source has " + name(expected.Kind()) + ", and this is " + name(observed.Kind())}
}

// explainTypes explains two values that say the same in two types.
func explainTypes(expected, observed data.Value) (explanation, bool) {
	const hint = "if 1 and 0 stand for true and false, map the field with transform: "
	asBoolean := remedy{transform: "parse_boolean"}
	switch {
	case isBitOf(observed, expected):
		return explanation{
			cause:  "a boolean is not a number",
			hint:   hint + `"boolean_to_integer"`,
			remedy: asBoolean,
		}, true
	case isBitOf(expected, observed):
		return explanation{cause: "a number is not a boolean", hint: hint + `"parse_boolean"`, remedy: asBoolean}, true
	case expected.Text() == observed.Text():
		return differentTypes(expected, observed), true
	}
	return explanation{}, false
}

// isBitOf reports whether bit is the 1 or 0 that stands for a boolean.
func isBitOf(bit, boolean data.Value) bool {
	truth, ok := boolean.Bool()
	return ok && (truth && bit.Text() == "1" || !truth && bit.Text() == "0")
}

// explainText explains two values that are not both numbers in plain spelling, nor both times.
func explainText(want, got string, numeric bool) explanation {
	switch {
	case lostLeadingZeros(want, got):
		return explanation{cause: "leading zeros lost"}
	case strings.TrimSpace(want) == strings.TrimSpace(got):
		return explanation{cause: "only space at the ends differs", remedy: remedy{transform: "trim"}}
	case strings.EqualFold(want, got):
		return explanation{cause: "only letter case differs", remedy: remedy{transform: "to_lowercase"}}
	}
	if !isASCII(want) || !isASCII(got) {
		if why, ok := explainEncoding(want, got); ok {
			return why
		}
	}
	if strings.ContainsAny(want, "0123456789") {
		if why, ok := explainSpeltNumbers(want, got, numeric); ok {
			return why
		}
	}
	switch {
	case startAlike(want, got) && data.FoldName(want) == data.FoldName(got):
		return explanation{cause: "only case or space differs"}
	case strings.HasPrefix(want, got):
		return explanation{cause: "truncated"}
	case isSameJSON(data.NewText(want), data.NewText(got)):
		return sameJSON
	}
	return explanation{cause: "a different value", obvious: true}
}

// startAlike compares the first words of two texts, which spares most of them a closer look.
func startAlike(a, b string) bool {
	firstWord := func(text string) string {
		for word := range strings.FieldsSeq(text) {
			return word
		}
		return ""
	}
	return strings.EqualFold(firstWord(a), firstWord(b))
}

func lostLeadingZeros(want, got string) bool {
	return len(want) > len(got) && want[0] == '0' && want[1] != '.' &&
		strings.TrimLeft(want, "0") == strings.TrimLeft(got, "0")
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

func explainEncoding(want, got string) (explanation, bool) {
	switch {
	case isMojibakeOf(got, want):
		return explanation{
			cause: "mojibake: UTF-8 was read as Latin-1 or windows-1252",
			hint:  "set the encoding of the step that reads the source, or of its connection, to UTF-8",
		}, true
	case isMojibakeOf(want, got):
		return explanation{
			cause: "the source has mojibake, and this does not",
			hint:  "check the encoding that the source is read in",
		}, true
	case lostCharacters(want, got):
		return explanation{
			cause: "characters replaced by question marks",
			hint:  "store the derived data in an encoding that has them, such as UTF-8",
		}, true
	case norm.NFC.String(want) == norm.NFC.String(got):
		return explanation{
			cause:  "the same letters, with their accents composed differently",
			hint:   "write both sides in one Unicode normal form, such as NFC",
			remedy: remedy{transform: "normalize_unicode"},
		}, true
	}
	return explanation{}, false
}

// isMojibakeOf reports whether garbled is what the UTF-8 bytes of text say when each is taken for a character.
func isMojibakeOf(garbled, text string) bool {
	at := 0
	for _, character := range garbled {
		if at == len(text) {
			return false
		}
		asLatin1 := rune(text[at])
		if character != asLatin1 && character != charmap.Windows1252.DecodeByte(text[at]) {
			return false
		}
		at++
	}
	return at == len(text)
}

// lostCharacters reports whether got is want with ? or U+FFFD in place of some characters beyond ASCII.
func lostCharacters(want, got string) bool {
	for _, wanted := range want {
		found, size := utf8.DecodeRuneInString(got)
		replaced := wanted >= utf8.RuneSelf && (found == '?' || found == utf8.RuneError)
		if size == 0 || found != wanted && !replaced {
			return false
		}
		got = got[size:]
	}
	return got == ""
}
