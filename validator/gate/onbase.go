package gate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/evidence/receipt"
)

// compareWithBase applies red_on_base and no_fewer_tests to a command that is green on the change.
func (g *gate) compareWithBase(
	ctx context.Context,
	command receipt.Command,
	required contracts.Command,
	head *receipt.Receipt,
	receiptPath string,
) error {
	g.own.Tally.Checked(commandOnBase.Rule(), receiptPath)
	refuse := func(outcome reports.Outcome, v reports.Violation) {
		v.Position, v.Key = at(receiptPath), command.Name
		g.add(g.own, commandOnBase, outcome, v)
	}
	anyRed := false
	if required.RedOnBase {
		base, err := g.runOnBase(ctx, command, required.TestFiles)
		if err != nil {
			return err
		}
		anyRed = base.Status == proc.Red
		if !anyRed {
			refuse(reports.Failed, reports.Violation{
				Message: "the command is green on the base too, so it does not show that the change fixes anything",
				Hint: "add a test that fails without the change; policy's test_files says which of " +
					"the change's files the base is run with",
			})
		}
	}
	if required.NoFewerTests {
		base, err := g.runOnBase(ctx, command, nil)
		if err != nil {
			return err
		}
		anyRed = anyRed || base.Status == proc.Red
		switch ran, before := head.Tests.Passed+head.Tests.Failed, base.Tests.Passed+base.Tests.Failed; {
		case base.Tests.Unreadable != "":
			refuse(reports.Unjudged, reports.Violation{
				Message: "the tests on the base cannot be counted: " + base.Tests.Unreadable,
				Hint:    freshExport,
			})
		case ran < before:
			refuse(reports.Failed, reports.Violation{
				Field:    "tests run",
				Expected: fmt.Sprint("at least ", before),
				Observed: fmt.Sprint(ran),
			})
		}
	}
	if !anyRed {
		return nil
	}
	// Red says something of the base only if the change is green under the same conditions.
	control, err := g.runOnBase(ctx, command, []string{"."})
	if err == nil && control.Status != proc.Green {
		refuse(reports.Unjudged, reports.Violation{
			Message: "in a temporary folder the command is red with the change too, so " +
				"its result on the base says nothing",
			Hint: freshExport,
		})
	}
	return err
}

const freshExport = "make the command work in a fresh export of the repository, which has no ignored files and no .git"

// runOnBase runs a command on the merge base, with those of the change's files that match patterns.
func (g *gate) runOnBase(ctx context.Context, command receipt.Command, patterns []string) (*receipt.Receipt, error) {
	if g.repository == nil {
		return nil, reports.Problemf(
			reports.Position{},
			"outside git there is no base to run %s on",
			command.Name,
		).WithHint(
			"run the gate in the project's git repository",
		)
	}
	folder, err := os.MkdirTemp("", "validator-base-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	command.Dir, err = g.repository.Export(g.forkID, folder)
	if err != nil {
		return nil, err
	}
	if err := g.copyChanges(command.Dir, patterns); err != nil {
		return nil, err
	}
	ran, _, err := receipt.Run(ctx, g.Runner, command, "")
	if err == nil && ran.Status != proc.Green && ran.Status != proc.Red {
		return nil, reports.Problemf(
			reports.Position{},
			"on the base the command %s did not start, or did not finish within its caps",
			command.Name,
		).WithHint(
			freshExport,
		)
	}
	return ran, err
}

func (g *gate) copyChanges(dir string, patterns []string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name := range g.changed {
		if Covered(patterns, name) {
			err = errors.Join(err, root.RemoveAll(name))
		}
	}
	for name := range g.changed {
		if info, gone := fs.Lstat(g.view, name); gone == nil && !info.IsDir() && Covered(patterns, name) {
			err = errors.Join(err, root.MkdirAll(path.Dir(name), 0o777), g.copyFile(root, name, info.Mode()))
		}
	}
	return err
}

func (g *gate) copyFile(root *os.Root, name string, mode fs.FileMode) error {
	if target, err := fs.ReadLink(g.view, name); err == nil {
		return root.Symlink(target, name)
	}
	content, err := fs.ReadFile(g.view, name)
	if err != nil {
		return err
	}
	return root.WriteFile(name, content, mode.Perm())
}
