package gate

import (
	"strings"
	"testing"

	"github.com/validator/validator/contracts"
)

func TestTheFilesThatDefineACommandAreProtected(t *testing.T) {
	for command, want := range map[string]string{
		"bash|-euo|pipefail|t": "t", "bash|-o|pipefail|-c|sh t.sh": "t.sh", "timeout|60|sh|t": "t", "env|CI=1|./t": "t", "env|CI=1|make": "Makefile",
		"sh|-c|CI=1 ./ci/t": "ci/t", "sh|-c|cd sub && sh t": "sub/t", "sh|-c|cd sub&&make": "sub/Makefile", "python3|-W|error|t.py": "t.py",
		"/bin/sh|t": "t", "make|-C|sub|test": "sub/Makefile", "make|-f|ci/rules": "ci/rules", "npm|test": "package.json",
	} {
		if patterns := definitionsOf(contracts.Command{Run: strings.Split(command, "|")}); !Covered(patterns, want) {
			t.Errorf("%s: %q do not cover %s", command, patterns, want)
		}
	}
	// What a command is pointed at is the work, and no term.
	for _, command := range []string{"go|test|./...", "go|test|./src", "python|-m|pytest|src", "sh|t.sh|src", "sh|-c|go vet ./src && ./t src"} {
		if patterns := definitionsOf(contracts.Command{
			Run: strings.Split(command, "|"),
		}); Covered(
			patterns,
			"src/main.go",
		) {
			t.Errorf("%s: %q cover the source", command, patterns)
		}
	}
}
