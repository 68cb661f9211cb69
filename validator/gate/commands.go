package gate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/evidence/receipt"
)

// defaultTimeout keeps a command that policy gives no cap from hanging the gate.
const defaultTimeout = "1h"

// checkCommands runs the commands that policy requires of this change, or weighs their receipts.
func (g *gate) checkCommands(ctx context.Context) {
	var risk contracts.Risk // none, where no open ticket is in play
	for _, t := range g.inPlay {
		if t.open && t.Risk.AtLeast(risk) {
			risk = t.Risk
		}
	}
	var treeID string
	if g.work != nil && len(g.policy.Commands) > 0 {
		treeID = g.work.ID(func(name string) bool {
			return IsWorkflowFile(name) || slices.Contains(g.Outputs, name) && !exists(g.base, name)
		})
	}
	for _, name := range slices.Sorted(maps.Keys(g.policy.Commands)) {
		required := g.policy.Commands[name]
		if !risk.AtLeast(required.Risk) {
			continue
		}
		path, err := receipt.Path(name)
		behind := slices.IndexFunc(g.ahead, func(file string) bool { return Covered(definitionsOf(required), file) })
		if behind >= 0 {
			err = reports.Problemf(
				at(g.ahead[behind]),
				"the base has changed this file, which defines the command %s, since the branch started",
				name,
			).WithHint(
				"merge the base, or rebase on it",
			)
		}
		g.own.Tally.Checked(commandRan.Rule(), path)
		if err == nil && g.Run && g.Runner != nil {
			err = g.runCommand(ctx, name, required, path, treeID)
		} else if err == nil {
			g.weighReceipt(name, required, path, treeID, cmp.Or(risk, contracts.Low))
		}
		if err != nil {
			g.own.Tally.AddError(
				commandRan.Rule(),
				reports.Unjudged,
				contracts.ProjectFile,
				fmt.Errorf("the command %s: %w", name, err),
			)
		}
	}
}

func (g *gate) commandOf(name string, required contracts.Command) (command receipt.Command, err error) {
	command = receipt.Command{Name: name, Argv: required.Run, Dir: g.Dir, Tests: required.Tests, Output: g.Output}
	command.Caps.Timeout, err = time.ParseDuration(cmp.Or(required.Timeout, defaultTimeout))
	if err != nil {
		return command, err
	}
	command.Caps.CPU, err = time.ParseDuration(cmp.Or(required.CPU, "0s"))
	if err != nil {
		return command, err
	}
	if required.NoFewerTests && required.Tests == "" {
		return command, reports.Problemf(
			reports.Position{},
			"the command %s has no_fewer_tests, and does not say where its results are",
			name,
		).WithHint(
			`add tests: "stdout" or tests: "junit.xml"`,
		)
	}
	memory, err := humanize.ParseBytes(cmp.Or(required.Memory, "0"))
	command.Caps.Memory = int64(memory)
	return command, err
}

func (g *gate) runCommand(ctx context.Context, name string, required contracts.Command, path, treeID string) error {
	command, err := g.commandOf(name, required)
	if err != nil {
		return err
	}
	head, _, err := receipt.Run(ctx, g.Runner, command, treeID)
	if err != nil {
		return err
	}
	receipt.Judge(&g.own.Tally, head, path)
	g.own.Commands = append(g.own.Commands, commandLine(head.Argv))
	content, err := reports.Encode(head)
	// The receipt holds the command's output, which varies, so the report is not bound to it.
	g.evidence = append(g.evidence, file{path, content})
	if err != nil || head.Status != proc.Green || !required.RedOnBase && !required.NoFewerTests {
		return err
	}
	return g.compareWithBase(ctx, command, required, head, path)
}

func commandLine(argv []string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = Quote(word)
	}
	return strings.Join(words, " ")
}

// weighReceipt takes a receipt for this very command and tree as recorded evidence.
func (g *gate) weighReceipt(name string, required contracts.Command, path, treeID string, risk contracts.Risk) {
	again := "run `validator gate --run`, or `validator run " + name
	if required.Tests != "" {
		again += " --tests " + Quote(required.Tests)
	}
	v := reports.Violation{Position: at(path), Key: name, Hint: again + " -- " + commandLine(required.Run) + "`"}
	if !g.files.Has(path) {
		v.Message = "nothing shows that the command ran"
		g.add(g.own, commandRan, reports.Unjudged, v)
		return
	}
	content, err := g.files.ReadFile(tree.Ref{Path: path, Role: reports.RoleReceipt})
	var r *receipt.Receipt
	if err == nil {
		r, err = receipt.Decode(content)
	}
	switch {
	case err != nil:
		v.Message = reports.Violations("", err)[0].Message
	case r.Name != name || !r.IsOf(required.Run):
		v.Expected, v.Observed, v.Message = commandLine(
			required.Run,
		), commandLine(
			r.Argv,
		), "the receipt is of another command"
	case required.Tests != "" && (r.Tests == nil || r.Tests.From != required.Tests):
		v.Message = "the receipt does not count the tests at " + required.Tests
	case r.Tree != treeID || treeID == "":
		v.Field, v.Expected, v.Observed, v.Message = "tree", cmp.Or(
			treeID,
			"a git tree",
		), cmp.Or(
			r.Tree,
			"none",
		), "the command ran on other files than these"
	default:
		receipt.Judge(&g.own.Tally, r, path)
		v.Message, v.Hint = "a receipt is only recorded evidence: "+
			"anyone can write one", "run `validator gate --run`, or "+approve
		if required.RedOnBase || required.NoFewerTests {
			risk, v.Message = "", "a receipt cannot show how the command ran on the base"
		}
		g.doubt(g.own, risk, v)
		return
	}
	g.add(g.own, commandRan, reports.Failed, v)
}
