package reports

import "fmt"

// A Part is what one contract made of its artifacts, before budgets, the
// warning policy and the verdict are judged. Assemble turns parts into a Report.
type Part struct {
	PartFacts
	Tally Tally
}

// PartFacts is all of a Part but its tally.
type PartFacts struct {
	ContractID       string             `json:"contract_id"`
	ContractVersion  string             `json:"contract_version"`
	WarningsAsErrors bool               `json:"warnings_as_errors,omitzero"`
	Artifacts        map[string]Summary `json:"artifacts,omitempty"`
	Reconciliation   *Reconciliation    `json:"reconciliation,omitzero"`
	TablesLeftOut    []TableLeftOut     `json:"tables_left_out,omitempty"`
	References       []Reference        `json:"references,omitempty"`
	Notes            []string           `json:"notes,omitempty"`
	Commands         []string           `json:"commands,omitempty"`
}

// NewPart returns an empty part for a contract.
func NewPart(contractID, version string) *Part {
	return &Part{PartFacts: PartFacts{ContractID: contractID, ContractVersion: version}}
}

// Read records that an artifact was read and judged.
func (p *Part) Read(path string, summary Summary) {
	summary.Status = "read"
	p.describe(path, summary)
}

// Unreadable records that an artifact could not be read, as a blocked finding of rule.
func (p *Part) Unreadable(rule Rule, path, kind string, err error) {
	p.Unread(path, kind, err)
	p.Tally.AddError(rule, OutcomeBlocked, path, err)
}

// Unread records that an artifact could not be read, for a caller that tallies the error itself.
func (p *Part) Unread(path, kind string, err error) {
	p.describe(path, Summary{Kind: kind, Status: "blocked", Error: Violations(path, err)[0].Message})
}

func (p *Part) describe(path string, summary Summary) {
	if p.Artifacts == nil {
		p.Artifacts = map[string]Summary{}
	}
	p.Artifacts[path] = summary
}

// Absorb moves the findings, notes and artifacts of another part into p.
func (p *Part) Absorb(other *Part) {
	p.Tally.Absorb(&other.Tally)
	p.Notes = append(p.Notes, other.Notes...)
	for path, summary := range other.Artifacts {
		p.describe(path, summary)
	}
}

// Notef adds a note.
func (p *Part) Notef(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// Verdict returns the verdict of the part alone.
func (p *Part) Verdict() Verdict {
	return Judge(byRule(p.settled()))
}

// WarningPolicy is the rule that warnings_as_errors fails.
var WarningPolicy = Rule{
	ID:       "warning_policy",
	Severity: Error,
	Title:    "no warning is left where the contract treats warnings as errors",
	Fix:      "fix the warnings that this report lists",
}

// settled returns the part's entries with its budget and warning policy applied.
func (p *Part) settled() []Entry {
	entries := p.Tally.Entries()
	entries = append(entries, p.Reconciliation.staleEntries(entries)...)
	var policy Tally
	for i, entry := range entries {
		switch {
		case p.Reconciliation.excuses(entry):
			entries[i].Outcome = Passed
			entries[i].Rule.Title = fmt.Sprintf("the mismatched records (%d) are within the budget of %d",
				p.Reconciliation.Counts.Mismatched, p.Reconciliation.AllowedMismatches)
		case p.WarningsAsErrors && entry.Outcome == Failed && entry.Rule.Severity == Warn:
			policy.Add(WarningPolicy, Failed, Violation{
				Position: Position{Path: entry.Artifact},
				Message:  "the warning " + entry.Rule.ID + " counts as an error",
			})
		}
	}
	return append(entries, policy.Entries()...)
}
