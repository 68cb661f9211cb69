package receipt

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/tests"
)

const (
	// shortestSecret keeps values such as 1 and "on" from being masked wherever they occur.
	shortestSecret = 4
	// shortWord is the length below which a secret is masked only where it is not a part of a longer word.
	shortWord = 8
	// longestURL is how far into a URL credentials are looked for.
	longestURL = 4 << 10
)

var (
	// secretName matches the name of a variable or a flag whose value is likely a secret.
	secretName = lazyregexp.New(`(?i)token($|[^i])|secret|passw(or)?d|passphrase|credential|webhook|` +
		`(api|access|private)[-_]?key|_(key|pass|pwd|pat|auth)$|authorization`)
	// harmlessName matches a name that says where a secret is, or how many there are.
	harmlessName = lazyregexp.New(`(?i)[-_](file|path|dir|stdin|name|type|tokens)$`)
	// assignment matches name=value in a command line or a connection string.
	assignment = lazyregexp.New(`([\w-]+)=('[^']*'|"[^"]*"|[^\s;&'"=]+=*(?:$|[\s;&'"]))`)
	// bearer matches the credential in an Authorization header.
	bearer = lazyregexp.New(`\b(?:Bearer|Basic) ([\w.~+/=-]{8,})`)
	// addressPassword matches the password of a value that is one address, even if it is not escaped.
	addressPassword = lazyregexp.New(`^(?:[\w+.:-]+://)?[^\s/:@]*:([^\s/]\S*)@[^\s@]+$`)

	// urlCredentials holds patterns whose first group is a credential in a URL: a password, a token in place
	// of a user, or a parameter.
	urlCredentials = []*regexp.Regexp{
		regexp.MustCompile(`://[^\s/:@]*:([^\s/"]+)@`),
		regexp.MustCompile(`://([^\s/:@"]{20,})(?::[^\s/"]*)?@`),
		regexp.MustCompile(`(?i)[?&;][\w-]*(?:token|secret|password|pwd|signature|sig|api_?key)=([^\s&;#"']+)`),
	}
)

// secrets holds the values that must not reach a receipt or a log.
type secrets []string

// findSecrets gathers the values of secret-looking variables and flags, and the passwords inside other values.
func findSecrets(env, argv []string) secrets {
	var found secrets
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		if isSecretName(name) {
			found.add(value)
		}
		found.addFrom(value)
	}
	for i, word := range argv {
		found.addFrom(word)
		isFlag := strings.HasPrefix(word, "--") && !strings.Contains(word, "=")
		if isFlag && isSecretName(word) && i+1 < len(argv) && !strings.HasPrefix(argv[i+1], "-") {
			found.add(argv[i+1])
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func isSecretName(name string) bool {
	return secretName().MatchString(name) && !harmlessName().MatchString(name)
}

// addFrom adds the secrets that are a part of a text.
func (s *secrets) addFrom(text string) {
	for _, match := range assignment().FindAllStringSubmatch(text, -1) {
		if isSecretName(match[1]) && !strings.HasPrefix(strings.TrimPrefix(match[2], `"`), "$") {
			s.add(strings.Trim(match[2], `'";&`))
		}
	}
	for _, match := range bearer().FindAllStringSubmatch(text, -1) {
		s.add(match[1])
	}
	if match := addressPassword().FindStringSubmatch(text); match != nil {
		s.add(match[1])
		decoded, _ := url.PathUnescape(match[1]) // empty unless it is escaped properly
		s.add(decoded)
	}
}

// add adds a value as programs print it. Output is masked by lines, so each line of the value is a secret.
func (s *secrets) add(value string) {
	for _, line := range strings.FieldsFunc(value, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		_, notBoolean := strconv.ParseBool(line)
		if len(line) >= shortestSecret && notBoolean != nil {
			quoted := strconv.Quote(line)
			*s = append(*s, line, url.QueryEscape(line), quoted[1:len(quoted)-1])
		}
	}
}

// A span is the part of a text from start up to end.
type span struct{ start, end int }

// spans returns the parts of a text that are secret, in order and with those that overlap joined.
func (s secrets) spans(text string) []span {
	var found []span
	for _, secret := range s {
		found = append(found, occurrences(text, secret)...)
	}
	found = append(found, credentialsInURLs(text)...)
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var joined []span
	for _, next := range found {
		if last := len(joined) - 1; last >= 0 && next.start < joined[last].end {
			joined[last].end = max(joined[last].end, next.end)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

func credentialsInURLs(text string) []span {
	var found []span
	for _, scheme := range occurrences(text, "://") {
		address := text[scheme.start:min(len(text), scheme.start+longestURL)]
		if end := strings.IndexAny(address, " \t\r\n\""); end >= 0 {
			address = address[:end]
		}
		for _, pattern := range urlCredentials {
			for _, match := range pattern.FindAllStringSubmatchIndex(address, -1) {
				found = append(found, span{scheme.start + match[2], scheme.start + match[3]})
			}
		}
	}
	return found
}

func occurrences(text, secret string) []span {
	var found []span
	for from := 0; ; {
		offset := strings.Index(text[from:], secret)
		if offset < 0 {
			return found
		}
		at := span{from + offset, from + offset + len(secret)}
		insideWord := isLetterAt(text, at.start-1) || isLetterAt(text, at.end)
		if len(secret) >= shortWord || !isPlainWord(secret) || !insideWord {
			found = append(found, at)
		}
		from = at.end
	}
}

func isLetterAt(text string, index int) bool {
	return index >= 0 && index < len(text) && isPlainWord(strings.ToLower(text[index:index+1]))
}

// isPlainWord reports whether a value is lower-case letters only, as the password of a test database often is.
func isPlainWord(value string) bool { return strings.Trim(value, "abcdefghijklmnopqrstuvwxyz") == "" }

// mask returns a text with each secret replaced.
func (s secrets) mask(text string) string {
	var masked strings.Builder
	done := 0
	for _, secret := range s.spans(text) {
		masked.WriteString(text[done:secret.start])
		masked.WriteString(reports.Redacted)
		done = secret.end
	}
	return masked.String() + text[done:]
}

// safeCut returns a place at or near the wanted one where text can be cut and each part masked by itself.
func (s secrets) safeCut(text string, wanted int) int {
	// A credential is recognised only together with the start of its URL.
	if start := strings.LastIndex(text[:wanted+len("://")], "://"); start > 0 && start > wanted-longestURL {
		wanted = start
	}
	for _, secret := range s.spans(text) {
		if secret.start < wanted && wanted < secret.end {
			return secret.end
		}
	}
	return wanted
}

// maskNames masks the secrets in the names of tests, which may hold a test's parameters. A short plain word is
// left, or a database with the password "postgres" would rename every test about PostgreSQL.
func (s secrets) maskNames(results []tests.Result) {
	const longestWord = 12
	unusual := slices.DeleteFunc(slices.Clone(s), func(secret string) bool {
		return isPlainWord(secret) && len(secret) <= longestWord
	})
	for i := range results {
		result := &results[i]
		name := unusual.mask(result.Name)
		result.ID = strings.TrimSuffix(result.ID, result.Name) + name
		result.Name = name
	}
}
