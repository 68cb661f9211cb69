package gate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change"
)

// builtinLineRules describe lines that switch a check off or leave work undone.
var builtinLineRules = []contracts.LineRule{
	{
		Message: "a check is suppressed",
		Pattern: regexp.MustCompile(`(//|#|/\*)\s*(nolint|noqa|nosec|NOSONAR|NOLINT|lint:(file-)?ignore|` +
			`(type|pyright|ty): ?ignore|(pylint|rubocop): ?disable|(ruff|flake8): ?noqa|` +
			`mypy: ?ignore-errors|pragma: ?no cover|@ts-(ignore|nocheck|expect-error)|` +
			`(eslint|tslint|oxlint)[-:]disable|biome-ignore|(istanbul|c8|v8) ignore)\b|` +
			`#!?\[(allow|expect)\(|@Suppress(Warnings|FBWarnings)?\(`),
	},
	{
		Message: "only some tests are run",
		Pattern: regexp.MustCompile(
			`\b(it|test|describe|suite|context)(\.\w+)?\.only\b|^(fit|fdescribe|FIt|FDescribe)\(["'` + "`]",
		),
	},
	{
		Message: "work is left undone",
		Pattern: regexp.MustCompile(`(^|[^.\w])(TODO|FIXME)\b|\b(todo|unimplemented)!\(|` +
			`\bNotImplemented(Error|Exception)\b|(?i:\bnot (yet )?implemented\b|"unimplemented")`),
	},
}

// checkAddedLines applies the built-in rules and the policy's to each line that the change adds.
func checkAddedLines(s *subject, out *ledger, work []git.Change) {
	if len(s.policy.AddedLines) > 0 {
		out.own.Tally.Checked(addedLines.Rule(), contracts.ProjectFile)
	}
	for _, edit := range change.Files(work) {
		// The policy holds the patterns themselves.
		if edit.Kind == git.Deleted || edit.Submodule || edit.Path == contracts.ProjectFile {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(s.policy.AddedLines), func(rule contracts.LineRule) bool {
			return len(rule.Paths) > 0 && !glob.CoversAny(rule.Paths, edit.Path)
		})
		isCode := change.IsCode(edit.Path)
		if len(own) == 0 && !isCode {
			continue
		}
		hunks, compared := s.change.Hunks(edit)
		switch {
		case !compared && len(own) > 0:
			requireLineApproval(out, reports.Violation{
				Position: at(edit.Path),
				Message:  "the file is too large to search",
			})
		case !compared:
			out.notChecked(at(edit.Path), "the added lines, since the file is too large to search")
		}
		for _, line := range change.AddedLines(hunks) {
			where := reports.Position{Path: edit.Path, Line: line.Number}
			applyOwnRules(out, where, line, own)
			if isCode {
				applyBuiltinRules(s, out, where, line)
			}
		}
	}
}

// applyOwnRules does not quote the line, since a policy's pattern may be there to find secrets.
func applyOwnRules(out *ledger, where reports.Position, line change.Line, rules []contracts.LineRule) {
	for _, rule := range rules {
		if rule.Pattern.MatchString(line.Whole) {
			message := cmp.Or(rule.Message, "this line matches "+rule.Pattern.String())
			requireLineApproval(out, reports.Violation{Position: where, Message: message})
		}
	}
}

func applyBuiltinRules(s *subject, out *ledger, where reports.Position, line change.Line) {
	const quotedBytes = 100
	for _, rule := range builtinLineRules {
		match := rule.Pattern.FindStringIndex(line.Text)
		if match == nil {
			continue
		}
		message := rule.Message
		if s.change.MayQuote(where.Path) {
			message += ": " + reports.Clip(strings.TrimSpace(line.Text[match[0]:]), quotedBytes)
		}
		out.lookAt(where, "%s", message)
		if s.risk() == contracts.High {
			requireLineApproval(out, reports.Violation{Position: where, Message: message})
		}
	}
}

func requireLineApproval(out *ledger, v reports.Violation) {
	out.own.Tally.Add(addedLines.Rule(), reports.Review, v)
}
