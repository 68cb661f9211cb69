package gate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/engine"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/ticket"
)

// What messages call each kind of term.
const (
	policyTerm    = "the policy"
	sourceTerm    = "the source data of an open ticket"
	acceptedTerm  = "a list of accepted differences"
	protectedTerm = "a protected file"
)

func termName(role reports.Role) string {
	switch role {
	case reports.RoleContract:
		return "a contract"
	case reports.RoleInput:
		return "a validator input"
	case reports.RoleImport:
		return "a file that a contract imports"
	default:
		return policyTerm
	}
}

// A termsReview asks for approval of each term that the change touches, once.
type termsReview struct {
	*subject
	out *ledger
	// files holds the terms that are under review.
	files map[string]bool
}

// checkTerms asks for approval of every term that the change edits, whether or not it claims
// any work, and of every term that the claimed work is judged by and the base lacks.
// It returns the files that are under review.
func checkTerms(s *subject, out *ledger, proofs []proof, claims []claim) map[string]bool {
	r := &termsReview{subject: s, out: out, files: map[string]bool{}}
	if !s.change.InGit() {
		return r.files
	}
	out.own.Tally.Checked(evidence.TermsRule(), ".")
	if len(s.change.Edits) > 0 {
		// Tickets and checklists come first, since reading them finds the contracts that they name.
		r.checkTickets()
		r.checkChecklistSources()
		r.requireKept(contracts.ProjectFile, policyTerm)
		r.checkProtected()
		r.checkContracts()
		r.checkWorkflowsKept()
	}
	for _, p := range proofs {
		r.checkRun(p.run, p.ticket.open)
	}
	for _, c := range claims {
		for _, run := range c.contracts {
			r.checkRun(run, true)
		}
	}
	r.checkClosedTickets()
	r.reportIdlePatterns()
	return r.files
}

func (r *termsReview) requireApproval(v reports.Violation) {
	r.out.own.Tally.Add(evidence.TermsRule(), reports.Review, v)
}

// requireKept asks for approval if the change has added, edited or deleted a file that is a term.
func (r *termsReview) requireKept(name, what string) { r.requireKeptWithHint(name, what, "") }

func (r *termsReview) requireKeptWithHint(name, what, hint string) {
	edit := r.change.EditOf(name)
	if edit == change.Kept || r.files[name] || edit == change.Edited && r.onlyTicks(name) {
		return
	}
	r.files[name] = true
	v := reports.Violation{Position: at(name), Message: what + " was " + string(edit), Hint: hint}
	switch edit {
	case change.Added:
		v.Message = what + " is not in " + r.baseName()
		v.Hint = cmp.Or(hint, "land it in a change of its own first, or "+evidence.ApprovalHint)
	case change.Edited:
		difference := r.change.FirstDifference(name)
		v.Line = difference.Line
		holdsData := what == sourceTerm || what == acceptedTerm // it may hold values that a contract hides
		if difference.Line > 0 && !holdsData {
			v.Expected, v.Observed = orNothing(difference.Before), orNothing(difference.After)
		}
	}
	r.requireApproval(v)
	r.out.lookAt(v.Position, "%s", v.Message)
}

// onlyTicks reports whether an edit of a ticket or a checklist does no more than tick or clear its boxes.
func (r *termsReview) onlyTicks(name string) bool {
	if r.format.IDOf(name) == "" && !glob.CoversAny(r.base.Policy().Checklists, name) {
		return false
	}
	before, hasBefore := change.Text(r.change.Before, name)
	after, hasAfter := change.Text(r.change.After, name)
	return hasBefore && hasAfter && path.Ext(name) == ".md" && ticket.DiffersOnlyInTicks(before, after)
}

func orNothing(text string) string { return cmp.Or(text, "(nothing)") }

// requireKeptAt is requireKept for each changed file at some locations.
func (r *termsReview) requireKeptAt(locations []string, what string) {
	for _, location := range locations {
		for _, name := range r.change.Touched(location) {
			r.requireKept(name, what)
		}
	}
}

// checkProtected covers the files that the base's policy lists, and those that define its commands.
func (r *termsReview) checkProtected() {
	policy := r.base.Policy()
	r.requireKeptAt(policy.Protected, protectedTerm)
	for _, name := range policy.CommandNames() {
		definition := r.change.DefinitionOf(policy.Commands[name])
		for _, file := range definition.Arguments {
			r.requireKeptWithHint(file, protectedTerm, "the command "+name+" names this file: "+evidence.ApprovalHint+
				"; if it is the work and not the check, list it under the command's `work` in "+contracts.ProjectFile)
		}
		r.requireKeptAt(definition.Files, protectedTerm)
		for _, script := range r.change.EditedScripts(definition) {
			v := reports.Violation{
				Position: script.At,
				Field:    script.Name,
				Message:  "what the command " + name + " runs was edited",
			}
			if r.change.MayQuote(script.At.Path) {
				v.Expected, v.Observed = orNothing(script.Before), orNothing(script.After)
			}
			r.requireApproval(v)
			r.out.lookAt(script.At, "%s, which the command %s runs, was edited", script.Name, name)
		}
	}
	r.checkTestPackages(policy)
}

// checkTestPackages asks for approval where the base's tests would get another package under an old name.
func (r *termsReview) checkTestPackages(policy contracts.Policy) {
	seen := map[change.PackageSwap]bool{}
	for _, name := range policy.CommandNames() {
		command := policy.Commands[name]
		if !command.ComparesTests(true) {
			continue
		}
		for _, swap := range r.change.SwappedPackages(command) {
			if seen[swap] {
				continue
			}
			seen[swap] = true
			// The new source is not quoted, since an address may hold a token.
			message := swap.Name + ", which the base's tests may use, now comes from another folder, address or package"
			r.requireApproval(reports.Violation{Position: swap.At, Message: message})
			r.out.lookAt(swap.At, "%s", message)
		}
	}
}

// checkContracts covers each contract and input that the base names, and what those import.
func (r *termsReview) checkContracts() {
	for _, binding := range r.base.Terms() {
		r.requireKept(binding.Path, termName(binding.Role))
		if binding.Role == reports.RoleImport && path.Ext(binding.Path) == ".cue" {
			packageFiles := []string{path.Join(path.Dir(binding.Path), "*.cue"), "cue.mod/**/*.cue"}
			r.requireKeptAt(packageFiles, "a file of a package that a contract imports")
		}
	}
	r.requireKeptAt(r.base.Accepted(), acceptedTerm)
}

// checkChecklistSources covers the contracts that the open boxes of the base's checklists name, and their sources.
func (r *termsReview) checkChecklistSources() {
	files := r.filesOf(r.change.Before)
	for _, name := range checklistsOf(files, r.base.Policy()) {
		boxes, _ := ticket.ReadChecklist(files, name) // one that cannot be read has no box to tick
		open := slices.DeleteFunc(boxes, func(c ticket.Criterion) bool { return c.Ticked })
		r.requireKeptAt(r.base.SourcesOf(open), sourceTerm)
	}
}

// checkWorkflowsKept asks for approval where the change removes all signs of a workflow, and with them its checks.
func (r *termsReview) checkWorkflowsKept() {
	for _, before := range r.base.Project.Jobs {
		contract := before.Terms().Contract
		stays := slices.ContainsFunc(r.now.Project.Jobs, func(job engine.Job) bool {
			return job.Terms().Contract.Path == contract.Path
		})
		if stays || len(contract.Detect) == 0 {
			continue
		}
		for _, artifact := range before.Artifacts() {
			r.requireKept(artifact.Path, "the state of the workflow "+contract.ID)
		}
	}
}

// checkRun covers the terms of a run that judges claimed work. A closed ticket runs on whatever source is there now.
func (r *termsReview) checkRun(run *evidence.Run, withSources bool) {
	if run == nil {
		return
	}
	for _, binding := range run.Report.Bindings {
		switch binding.Role {
		case reports.RoleContract, reports.RoleImport, reports.RoleInput:
			r.requireKept(binding.Path, termName(binding.Role))
		case reports.RoleSource:
			if file := source.ParseLocation(binding.Path).File; withSources && file != "" {
				r.requireKept(r.judge.Files.Reveal(tree.Ref{Path: file}), sourceTerm)
			}
		}
	}
}

// reportIdlePatterns names the patterns for protected files that match none. A typing mistake would protect nothing.
func (r *termsReview) reportIdlePatterns() {
	patterns := slices.Clone(r.policy.Protected)
	for _, name := range r.policy.CommandNames() {
		patterns = append(patterns, r.policy.Commands[name].DefinedBy...)
	}
	base := r.filesOf(r.change.Before)
	idle := slices.DeleteFunc(patterns, func(pattern string) bool {
		if change.Exists(r.change.Before, path.Clean(pattern)) || r.change.Touches(pattern) {
			return true
		}
		names, _ := base.Glob(tree.Ref{Path: pattern}) // a commit can always be listed
		return len(names) > 0
	})
	if len(idle) > 0 {
		r.out.notChecked(at(contracts.ProjectFile), "protected, and matching no file: %s", strings.Join(idle, ", "))
	}
}
