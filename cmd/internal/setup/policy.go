package setup

import (
	"fmt"
	"strings"

	"cuelang.org/go/cue/literal"

	"github.com/validator/validator/internal/lazyregexp"
)

// protected holds the workflows, and what tells or lets a coding agent do things. Each pattern also matches a file
// that init writes, or every report would remark that it matches nothing.
var protected = []string{
	"{.github,.claude,.codex,.cursor}/**",
	"**/{validator.cue,AGENTS.md,CLAUDE.md,GEMINI.md,.cursorrules,.mcp.json,.pre-commit-config.yaml}",
}

var plainLabel = lazyregexp.New(`^[A-Za-z][A-Za-z0-9]*$`)

// Policy returns the text of validator.cue.
func (p Project) Policy() string {
	var text strings.Builder
	text.WriteString("// What a change needs to be accepted. The gate reads this file from the base branch.\n")
	text.WriteString("// Every field: https://github.com/validator/validator/blob/main/docs/gate.md\n")
	text.WriteString("policy: {\n")
	if len(p.Suites) == 0 {
		text.WriteString("\t// Name a command that must be green, such as:\n")
		text.WriteString("\t// commands: tests: run: [\"make\", \"test\"]\n\n")
	} else {
		text.WriteString("\t// The tests must pass. A change that removes, skips or weakens one needs approval.\n")
	}
	for _, suite := range p.Suites {
		label := suite.Name
		if !plainLabel().MatchString(label) {
			label = literal.Label.Quote(label)
		}
		fmt.Fprintf(&text, "\tcommands: %s: {\n\t\trun: %s\n", label, cueList(suite.Run))
		if suite.Tests == "" {
			text.WriteString(
				"\t\t// Have it write JUnit XML and name that file as `tests`, or a weakened test goes unseen.\n",
			)
		} else {
			fmt.Fprintf(&text, "\t\ttests: %s\n", literal.String.Quote(suite.Tests))
		}
		text.WriteString("\t}\n\n")
	}
	if len(p.Checklists) > 0 {
		text.WriteString("\t// A box that a change ticks in these files is a claim, which the gate judges.\n")
		fmt.Fprintf(&text, "\tchecklists: %s\n\n", cueList(p.Checklists))
	}
	text.WriteString("\t// A change to the workflows, or to an agent's instructions or hooks, needs approval.\n")
	text.WriteString("\tprotected: [\n")
	for _, pattern := range protected {
		fmt.Fprintf(&text, "\t\t%s,\n", literal.String.Quote(pattern))
	}
	text.WriteString("\t]\n}\n")
	return text.String()
}

func cueList(texts []string) string {
	var quoted []string
	for _, text := range texts {
		quoted = append(quoted, literal.String.Quote(text))
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
