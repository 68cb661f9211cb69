package receipt

import (
	"flag"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/reports"
)

func TestMask(t *testing.T) {
	hidden := findSecrets(
		[]string{
			"NPM_TOKEN=npm_c4nary", "STRIPE_KEY=sk/live+1", "DB_PASSWORD=root", "USE_TOKEN=true", "MAX_TOKENS=4096",
			"DATABASE_URL=postgres://bob:p%40ss/w0rd@db/shop", "DSN=host=db password=in-a-dsn sslmode=off",
			"PRIVATE_KEY=first line\nsecond line", "TOKEN_FILE=/run/token", "PWD=/home/bob", "GIT_AUTHOR_NAME=Robert",
		},
		[]string{"tool", "--api-key", "flag-value", "--token=joined-value", "sh -c 'SECRET=inline-value run'"},
	)
	for text, want := range map[string]string{
		"using npm_c4nary.":                      "using (hidden).",
		"sk/live+1 sk%2Flive%2B1":                "(hidden) (hidden)",
		"root chroot":                            "(hidden) chroot",
		"p@ss/w0rd in-a-dsn second line":         "(hidden) (hidden) (hidden)",
		"flag-value joined-value inline-value":   "(hidden) (hidden) (hidden)",
		"redis://:unknown@cache:6379":            "redis://:(hidden)@cache:6379",
		"https://ghp_0123456789abcdefghij@host/": "https://(hidden)@host/",
		"https://host/a?b=1&access_token=xyz&c=": "https://host/a?b=1&access_token=(hidden)&c=",
	} {
		same(t, hidden.mask(text), want)
	}
	const harmless = "true 4096 /run/token /home/bob Robert ssh://git@host:22/a http://localhost:3000/@vite"
	same(t, hidden.mask(harmless), harmless)
}

// A secret is masked wherever the writes, the tail or the length of a line cut it.
func TestNoCutShowsASecret(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		check(t, seed.Set("1"))
	}
	secretTexts := []string{"QZQZ-KJKJ-QZQZ", "https://bob:QZKJQZKJ@host/"}
	rapid.Check(t, func(r *rapid.T) {
		around := func(length int) *rapid.Generator[int] { return rapid.IntRange(max(0, length-30), length+30) }
		before := rapid.OneOf(around(0), around(longLine), around(longLine-heldBack)).Draw(r, "before")
		after := rapid.OneOf(around(0), around(tailBytes), around(heldBack)).Draw(r, "after")
		secret := rapid.SampledFrom(secretTexts).Draw(r, "secret")
		output := strings.Repeat(".", before) + secret + strings.Repeat(".", after)
		cut := rapid.OneOf(rapid.IntRange(before, before+len(secret)), rapid.Just(len(output))).Draw(r, "cut")

		var echo strings.Builder
		ran := runWith(t, Command{Env: []string{"API_TOKEN=" + secretTexts[0]}, Output: &echo}, func(c proc.Command) {
			_, _ = io.WriteString(c.Output, output[:cut])
			_, _ = io.WriteString(c.Output, output[cut:])
		})
		if strings.ContainsAny(echo.String()+ran.Output.Tail, "QZKJ") {
			r.Fatalf("a part of the secret shows: %s", strings.Trim(echo.String(), "."))
		}
		if ran.Output.SHA256 != reports.Digest([]byte(echo.String())) {
			r.Fatal("the digest is not that of the masked log")
		}
	})
}

func TestTestsAndArgvAreMasked(t *testing.T) {
	var echo strings.Builder
	command := Command{
		Argv:   []string{"--db", "postgres://bob:QZKJ1@db/shop"},
		Env:    []string{"API_TOKEN=QZ&KJ2", "POSTGRES_PASSWORD=postgres"},
		Tests:  Stdout,
		Output: &echo,
	}
	ran := runWith(t, command, func(c proc.Command) {
		// The second secret lies where the message is clipped.
		message := "QZKJ1 " + strings.Repeat(".", 1988) + "QZ&amp;KJ2 and more"
		_, _ = io.WriteString(c.Stdout, `<testsuite><testcase name="test_postgres[QZ&amp;KJ2]">`+
			`<failure>`+message+`</failure></testcase></testsuite>`)
	})
	stored, err := reports.Encode(ran)
	check(t, err)
	same(t, strings.Contains(string(stored)+echo.String(), "QZ"), false)
	same(t, ran.Tests.Failures[0].ID, "test_postgres[(hidden)]")
	same(t, ran.IsOf([]string{"make", "test", "--db", "postgres://bob:QZKJ1@db/shop"}), true)
	same(t, ran.IsOf([]string{"make", "test", "--db", "postgres://bob:QZKJ1@db/other"}), false)
}
