package jsonform

import (
	"errors"
	"net/netip"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/net/idna"

	"github.com/validator/validator/checks/schema/internal/pattern"
)

// standardFormats are those that JSON Schema defines. All of them are checked.
var standardFormats = strings.Fields(`date-time date time duration email idn-email hostname idn-hostname ipv4 ipv6
	uri uri-reference iri iri-reference uri-template uuid json-pointer relative-json-pointer regex`)

// ownFormats are those that the library lacks, or checks more loosely than their RFC.
var ownFormats = map[string]func(text string) bool{
	"uri":           addressGrammar{absolute: true}.matcher(),
	"uri-reference": addressGrammar{}.matcher(),
	"iri":           addressGrammar{absolute: true, international: true}.matcher(),
	"iri-reference": addressGrammar{international: true}.matcher(),
	"uri-template":  matcherOf(uriTemplate),
	"ipv4":          isIPv4,
	"email":         func(text string) bool { return isASCII(text) && isEmail(text) },
	"idn-email":     isEmail,
	"hostname":      func(text string) bool { return isASCII(text) && isHostname(text) },
	"idn-hostname":  isHostname,
}

var errFormat = errors.New("the text is not in this format")

func registerFormats(compiler *jsonschema.Compiler) {
	for name, holds := range ownFormats {
		compiler.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(v any) error {
			if text, isText := v.(string); isText && !holds(text) {
				return errFormat
			}
			return nil
		}})
	}
}

// formatTest returns the test of a format that the library has compiled.
func formatTest(format *jsonschema.Format) func(text string) bool {
	if holds := ownFormats[format.Name]; holds != nil {
		return holds
	}
	return func(text string) bool { return format.Validate(text) == nil }
}

// matcherOf returns a test that a whole text matches an expression, which is compiled on first use.
func matcherOf(expression string) func(text string) bool {
	compiled := sync.OnceValue(func() *pattern.Pattern {
		return pattern.New(regexp.MustCompile(`\A(?:` + expression + `)\z`))
	})
	return func(text string) bool {
		matches, _ := compiled().Match(text) // RE2 never gives up
		return matches
	}
}

// The pieces of RFC 3986, 3987 and 6570.
const (
	percentEscape = `%[0-9A-Fa-f]{2}`
	plainInURI    = `A-Za-z0-9\-._~!$&'()*+,;=`
	plainInIRI    = `\xA0-\x{D7FF}\x{F900}-\x{FDCF}\x{FDF0}-\x{FFEF}\x{10000}-\x{EFFFD}`
	privateUse    = `\x{E000}-\x{F8FF}\x{F0000}-\x{10FFFD}`

	templateLetter   = `(?:\w|` + percentEscape + `)`
	templateVariable = templateLetter + `(?:\.?` + templateLetter + `)*(?::[1-9]\d{0,3}|\*)?`
	uriTemplate      = `(?:[` + plainInURI + plainInIRI + privateUse + `:/?#\[\]@]|` + percentEscape +
		`|\{[+#./;?&=,!@|]?` + templateVariable + `(?:,` + templateVariable + `)*\})*`
)

// An addressGrammar is one of the four forms of RFC 3986 and RFC 3987.
type addressGrammar struct{ absolute, international bool }

func (g addressGrammar) matcher() func(text string) bool {
	plain := plainInURI
	inQuery := ""
	if g.international {
		plain = plainInURI + plainInIRI
		inQuery = privateUse
	}
	run := func(more string) string { return `(?:[` + plain + more + `]|` + percentEscape + `)` }
	host := `(?:\[[0-9A-Fa-f:.]+\]|\[[vV][0-9A-Fa-f]+\.[` + plainInURI + `:]+\]|` + run("") + `*)`
	authority := `//(?:` + run(":") + `*@)?` + host + `(?::\d*)?`
	segments := `(?:/` + run(":@") + `*)*`
	rooted := authority + segments + `|/(?:` + run(":@") + `+` + segments + `)?`
	start := `[A-Za-z][A-Za-z0-9+.\-]*:(?:` + rooted + `|` + run(":@") + `+` + segments + `)?`
	if !g.absolute {
		start += `|(?:` + rooted + `|` + run("@") + `+` + segments + `)?`
	}
	matches := matcherOf(`(?:` + start + `)(?:\?` + run(":@/?"+inQuery) + `*)?(?:#` + run(":@/?") + `*)?`)
	return func(text string) bool {
		if !matches(text) {
			return false
		}
		// The grammar allows brackets around the host alone.
		_, literal, bracketed := strings.Cut(text, "[")
		literal, _, _ = strings.Cut(literal, "]")
		return !bracketed || literal[0] == 'v' || literal[0] == 'V' || isIPv6(literal)
	}
}

func isIPv4(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && address.Is4()
}

func isIPv6(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && address.Is6() && address.Zone() == ""
}

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

// The lengths that RFC 1035 and RFC 5321 allow, in bytes.
const (
	longestLabel    = 63
	longestHostname = 253
	longestMailbox  = 64
)

const (
	label = `[A-Za-z0-9](?:[A-Za-z0-9-]*[A-Za-z0-9])?`
	atom  = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~\\-\\x{80}-\\x{10FFFF}]+"
)

var (
	hasLabels = matcherOf(label + `(?:\.` + label + `)*`)
	isMailbox = matcherOf(atom + `(?:\.` + atom + `)*|"(?:[^"\\\x00-\x1F\x7F]|\\[ -~])*"`)
)

func isHostname(text string) bool {
	if !isASCII(text) || strings.Contains(text, "xn--") || strings.Contains(text, "XN--") {
		var err error
		text, err = idna.Registration.ToASCII(strings.ToLower(text))
		if err != nil {
			return false
		}
	}
	for part := range strings.SplitSeq(text, ".") {
		if len(part) > longestLabel {
			return false
		}
	}
	return len(text) <= longestHostname && hasLabels(text)
}

func isEmail(text string) bool {
	at := strings.LastIndexByte(text, '@')
	if at < 0 || at > longestMailbox || !isMailbox(text[:at]) {
		return false
	}
	domain := text[at+1:]
	literal, bracketed := strings.CutPrefix(domain, "[")
	if !bracketed {
		return isHostname(domain)
	}
	literal, closed := strings.CutSuffix(literal, "]")
	if address, ok := strings.CutPrefix(literal, "IPv6:"); ok {
		return closed && isIPv6(address)
	}
	return closed && isIPv4(literal)
}
