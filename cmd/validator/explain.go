package main

import (
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/validator"
	"github.com/validator/validator/validator/gate"
	"github.com/validator/validator/validator/prove"
	"github.com/validator/validator/validator/status"
)

// A family is the checks that one kind of run reports.
type family struct {
	title  string
	checks []*checks.Check
}

func families() []family {
	return []family{
		{"Contracts", validator.Checks()},
		{"The gate, verify and run", gate.Checks()},
		{"Prove", prove.Checks()},
		{"Ready and status", status.Checks()},
	}
}

func allChecks() (all []*checks.Check) {
	for _, f := range families() {
		all = append(all, f.checks...)
	}
	return all
}

func explainCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "explain [RULE]",
		Short: "Say what a rule checks and how to fix it, or list them all",
		Example: `  validator explain
  validator explain record_identity_preservation`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, check := range allChecks() {
				ids = append(ids, cobra.CompletionWithDesc(check.ID, check.Title))
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.printf("%s", checkList())
			}
			check, hint := validator.Explain(args[0], allChecks())
			if check == nil {
				const unknown = "no built-in check is named %q; a rule of your own is explained by its contract"
				return usagef(unknown, args[0]).WithHint(hint)
			}
			return a.printf("%s\n\n%s", check.ID, check.Explanation())
		},
	}
}

func (f family) sorted() []*checks.Check {
	return slices.SortedFunc(slices.Values(f.checks), func(a, b *checks.Check) int {
		return strings.Compare(a.ID, b.ID)
	})
}

func checkList() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, f := range families() {
		_, _ = table.Write([]byte(f.title + "\n")) // a Builder takes any write
		for _, check := range f.sorted() {
			_, _ = table.Write([]byte("  " + check.ID + "\t" + check.Title + "\n"))
		}
	}
	_ = table.Flush()
	return text.String()
}
