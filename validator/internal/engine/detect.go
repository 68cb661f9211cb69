package engine

import (
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// usesWorkflow reports whether the project has the files by which a built-in workflow is known.
func (p *Plan) usesWorkflow(name string) bool {
	signs, err := p.contracts.Detection(name)
	return err != nil || p.detects(signs.Detect, regexp.MustCompile(signs.DetectText))
}

// requireDetected holds a project's own contract to its detect. To leave the contract out, as a built-in workflow is
// left out, would pass what the project has asked to have judged.
func (p *Plan) requireDetected(c *contracts.Contract) error {
	if !c.Has("detect") || strings.HasPrefix(c.Path, contracts.BuiltinPrefix) {
		return nil
	}
	text, err := regexp.Compile(c.DetectText)
	if err != nil {
		return reports.Problemf(c.At("detect_text"), "detect_text is no regular expression: %v", err).
			WithHint("correct it, or remove it")
	}
	if !p.detects(c.Detect, text) {
		return reports.Problemf(c.At("detect"), "the project has none of the files that detect asks for").
			WithHint("correct detect and detect_text, or remove them to run the contract in any project")
	}
	return nil
}

// detects reports whether a file matches one of some patterns, and its content a text. A folder that cannot be
// listed or a file that cannot be read counts as one, so that the contract's own run gives the reason.
func (p *Plan) detects(patterns []string, text *regexp.Regexp) bool {
	unbound := tree.New(p.env.Files, p.env.Limits) // what is only looked at is no part of the report
	matches := func(name string) bool {
		if text.String() == "" {
			return true
		}
		content, err := unbound.ReadFile(tree.Ref{Path: name})
		return err != nil || text.Match(content)
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		names, err := unbound.Glob(tree.Ref{Path: pattern})
		return err != nil || slices.ContainsFunc(names, matches)
	})
}
