package gate

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/atomicfile"
	"github.com/validator/validator/internal/shell"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/evidence/receipt"
	"github.com/validator/validator/validator/internal/ticket"
)

// keepReceipt stores a receipt. It holds the command's output, which varies, so the report is not bound to it.
// Unless something needs it in the project, it stays in git's own folder, where nobody commits it by accident.
func (r commandRun) keepReceipt(ran *receipt.Receipt) error {
	content, err := reports.Encode(ran)
	if err != nil {
		return err
	}
	if r.needsReceiptInProject() {
		r.out.files = append(r.out.files, evidence.File{
			Path:    r.receiptPath,
			Role:    reports.RoleReceipt,
			Content: content,
		})
	} else if folder, err := r.change.Repo.PrivateDir(); err == nil {
		// It only spares a later run without --run a block, so a folder that cannot be written is no fault.
		_ = atomicfile.Write(folder, r.privateReceiptPath(), content)
	}
	return nil
}

// needsReceiptInProject reports whether a result cites the receipt, or policy takes receipts as evidence.
func (r commandRun) needsReceiptInProject() bool {
	isCited := slices.ContainsFunc(r.tickets.inPlay, func(t *entry) bool {
		return t.result != nil && slices.ContainsFunc(t.result.Evidence, func(entry string) bool {
			return slices.Contains(ticket.CitedFiles(entry), r.receiptPath)
		})
	})
	takesReceipts := r.policy.Assurance[cmp.Or(r.risk(), contracts.Low)] == reports.Recorded
	return isCited || takesReceipts || r.options.KeepsEvidence || !r.change.InGit()
}

// privateReceiptPath returns the receipt's path from git's own folder.
func (r commandRun) privateReceiptPath() string {
	return path.Join("validator", r.change.Repo.Prefix(), path.Base(r.receiptPath))
}

// findReceipt returns the command's receipt: the project's or, if that is not of this tree, the one that the
// last local run kept. With neither, the error is fs.ErrNotExist.
func (r commandRun) findReceipt() (*receipt.Receipt, error) {
	var own *receipt.Receipt
	content, err := r.judge.Files.ReadFile(tree.Ref{Path: r.receiptPath, Role: reports.RoleReceipt})
	if err == nil {
		own, err = receipt.Decode(content)
	}
	if own != nil && own.Tree == r.treeID || !r.change.InGit() {
		return own, err
	}
	if kept := r.readPrivateReceipt(); kept != nil && (kept.Tree == r.treeID || errors.Is(err, fs.ErrNotExist)) {
		return kept, nil
	}
	return own, err
}

func (r commandRun) readPrivateReceipt() *receipt.Receipt {
	folder, err := r.change.Repo.PrivateDir()
	if err != nil {
		return nil
	}
	content, _ := os.ReadFile(filepath.Join(folder, filepath.FromSlash(r.privateReceiptPath())))
	kept, _ := receipt.Decode(content) // one that cannot be read is as good as none
	return kept
}

// weighReceipt takes a receipt for this very command and tree as recorded evidence.
func (r commandRun) weighReceipt() {
	ran, err := r.findReceipt()
	if v, unusable := r.receiptFault(ran, err); unusable {
		outcome := reports.Failed
		if errors.Is(err, fs.ErrNotExist) {
			outcome = reports.OutcomeBlocked
		}
		r.out.own.Tally.Add(commandRan.Rule(), outcome, v)
		r.outcome.Detail = v.Message
		return
	}
	if r.judgeReceipt(ran) {
		r.outcome.Detail = "only a receipt says that it passed"
	}
	v := reports.Violation{
		Position: at(r.receiptPath),
		Key:      r.name,
		Message:  "a receipt is only recorded evidence: anyone can write one",
		Hint:     "run `validator gate --run`, or " + evidence.ApprovalHint,
	}
	split := r.change.SplitTests(r.command, nil)
	if r.comparesTests(split) || r.needsRed(split) || r.command.Coverage != nil {
		v.Message = "a receipt cannot show how the command ran on the base, or which lines it ran"
		r.out.own.Tally.Add(evidence.AssuredRule(), reports.Review, v)
		return
	}
	evidence.WeighRecorded(r.out.own, r.policy, cmp.Or(r.risk(), contracts.Low), v)
}

// receiptFault says why a receipt is not of this command on this tree.
func (r commandRun) receiptFault(ran *receipt.Receipt, err error) (reports.Violation, bool) {
	argv := []string{"validator", "run", r.name}
	if r.command.Tests != "" {
		argv = append(argv, "--tests", r.command.Tests)
	}
	again := shell.Join(slices.Concat(argv, []string{"--"}, r.command.Run))
	v := reports.Violation{
		Position: at(r.receiptPath),
		Key:      r.name,
		Hint:     "run `validator gate --run`, or `" + again + "`",
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		v.Message = "nothing shows that the command ran"
	case err != nil:
		v.Message = reports.Violations("", err)[0].Message
	case ran.Name != r.name || !ran.IsOf(r.command.Run):
		v.Expected, v.Observed = shell.Join(r.command.Run), shell.Join(ran.Argv)
		v.Message = "the receipt is of another command"
	case r.command.Tests != "" && (ran.Tests == nil || ran.Tests.From != r.command.Tests):
		v.Message = "the receipt does not count the tests at " + r.command.Tests
	case ran.Tree != r.treeID || r.treeID == "":
		v.Field = "tree"
		v.Expected, v.Observed = cmp.Or(r.treeID, "a git tree"), cmp.Or(ran.Tree, "none")
		v.Message = "the command ran on other files than these"
	}
	return v, v.Message != ""
}
