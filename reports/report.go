// Package reports defines the Validation Report: findings, verdicts, the
// tallies that they are assembled from, and the record that points at a report.
package reports

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Format is the version of the report's JSON shape.
const Format = 1

// Kind says which job wrote a report.
type Kind string

// The kinds of report.
const (
	KindContract  Kind = "contract"       // named contracts applied to artifacts
	KindShape     Kind = "artifact_shape" // a project's files checked for their shape
	KindMerged    Kind = "merged"         // the reports of several contracts combined
	KindGate      Kind = "gate"
	KindVerify    Kind = "verify"
	KindProof     Kind = "proof"
	KindCommand   Kind = "command"
	KindReadiness Kind = "readiness"
	KindCriteria  Kind = "criteria" // what the gate found of one ticket's criteria
)

// A Report is the result of every judging command. Its first twelve fields are
// Railyard's protocol report. It holds no time, host or absolute project path.
type Report struct {
	ValidatorRole         string             `json:"validator_role"`
	ContractID            string             `json:"contract_id"`
	ContractVersion       string             `json:"contract_version"`
	Verdict               Verdict            `json:"overall_verdict"`
	Confidence            string             `json:"confidence"`
	ArtifactSummary       map[string]Summary `json:"artifact_summary"`
	Findings              []Finding          `json:"findings"`
	MissingEvidence       []MissingEvidence  `json:"missing_evidence"`
	RecommendedNextAction string             `json:"recommended_next_action"`
	ValidatedArtifacts    []string           `json:"validated_artifacts"`
	CommandsRun           []string           `json:"commands_run"`
	Notes                 *string            `json:"notes"` // one note a line

	ReportFormat     int    `json:"report_format"`
	ValidatorVersion string `json:"validator_version"`
	Kind             Kind   `json:"validation_kind"`
	// Independent is false for a report that can never satisfy a gate.
	Independent bool `json:"independent_validator_evidence"`
	// Request is what was asked for, so that the report can be replayed.
	Request *Request `json:"request,omitzero"`
	// WhatToFix is a short list to hand back to whoever did the work.
	WhatToFix []string `json:"what_to_fix,omitempty"`
	// Counts adds up the counts of all Reconciliations.
	Counts          *Counts          `json:"counts,omitzero"`
	Reconciliations []Reconciliation `json:"reconciliations,omitempty"`
	// TablesLeftOut lists the tables of a migration that are in none of the Reconciliations.
	TablesLeftOut []TableLeftOut `json:"tables_left_out,omitempty"`
	Gate          *Gate          `json:"gate,omitzero"`
	// Criteria lists those of the tickets that a report of readiness or of criteria is about.
	Criteria   []Criterion `json:"criteria,omitempty"`
	Bindings   []Binding   `json:"bindings"`
	Results    []Result    `json:"results"`
	References []Reference `json:"references,omitempty"`
	// ShardParts holds a shard's unjudged tallies, for merging.
	ShardParts []ShardPart `json:"shard_parts,omitempty"`
}

// A Summary describes one artifact that was read.
type Summary struct {
	Kind    string   `json:"kind"`
	Status  string   `json:"status"` // "read" or "blocked"
	Records *int     `json:"records,omitzero"`
	Fields  []string `json:"fields,omitempty"`
	Skipped
	TopLevelFields []string `json:"top_level_fields,omitempty"`
	JSONType       string   `json:"json_type,omitempty"`
	Error          string   `json:"error,omitempty"`
	// Hint names a setting that a table may need, such as footer_rows for a row of totals.
	Hint string `json:"hint,omitempty"`
}

// MissingEvidence names something that a verdict needed and lacked.
type MissingEvidence struct {
	Expected string `json:"expected"`
	Impact   string `json:"impact"`
}

// A Result holds the findings on one artifact.
type Result struct {
	ArtifactPath string    `json:"artifact_path"`
	ArtifactKind string    `json:"artifact_kind"`
	Verdict      Verdict   `json:"overall_verdict"`
	Findings     []Finding `json:"findings"`
}

// A Role says why a file was read.
type Role string

// The roles of bindings.
const (
	RoleInput    Role = "input"
	RoleContract Role = "contract"
	RoleImport   Role = "import" // a CUE package or JSON Schema that a contract uses
	RolePolicy   Role = "policy"
	RoleSource   Role = "source"
	RoleDerived  Role = "derived"
	RoleEvidence Role = "evidence"
	RoleArtifact Role = "artifact"
	RoleRecord   Role = "record"
	RoleReport   Role = "report"
	RoleReceipt  Role = "receipt"
)

// A Binding ties a report to the bytes of one file, or the rows of one database table.
type Binding struct {
	Path   string `json:"path"`
	Role   Role   `json:"role"`
	SHA256 string `json:"sha256,omitempty"`
	// Checksum stands in place of SHA256 for rows that a server has joined. It starts with the name of its method.
	// It is not cryptographic: it shows a change that was made by accident, and no more.
	Checksum string `json:"checksum,omitempty"`
	// Piped is set for standard input or a pipe. No one can read that again, so the report cannot be replayed.
	Piped bool `json:"piped,omitzero"`
}

// Fingerprint returns the binding's SHA-256 or its checksum.
func (b Binding) Fingerprint() string { return cmp.Or(b.SHA256, b.Checksum) }

// A Subject is what a binding is of. Only the fingerprints of one subject can be compared.
type Subject struct {
	Path       string
	ByChecksum bool
}

// Subject returns what the binding is of.
func (b Binding) Subject() Subject { return Subject{Path: b.Path, ByChecksum: b.Checksum != ""} }

// Digest returns the SHA-256 of content in lower-case hex.
func Digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Encode returns the stored form of a report, record or receipt: the same bytes for the same value.
// They are safe to print to a terminal or a CI log.
func Encode[T any](value *T) ([]byte, error) {
	var content bytes.Buffer // grows with less copying than Marshal's own
	options := json.JoinOptions(json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err := json.MarshalWrite(&content, value, options); err != nil {
		return nil, fmt.Errorf("encode %T: %w", value, err)
	}
	return append(inertJSON(content.Bytes()), '\n'), nil
}

// Decode reads a report that this program wrote.
func Decode(content []byte) (*Report, error) {
	var report Report
	if err := json.Unmarshal(content, &report); err != nil {
		return nil, Problemf(Position{}, "not a validation report: %s", JSONFault(err))
	}
	switch {
	case report.ReportFormat < 1:
		return nil, Problemf(Position{}, "not a report that validator wrote: it has no report_format").
			WithHint("write one with `validator check --output FILE`")
	case report.ReportFormat > Format:
		const message = "report format %d is newer than this release reads (%d)"
		return nil, Problemf(Position{}, message, report.ReportFormat, Format).WithHint("upgrade validator")
	}
	return &report, nil
}

// Revealed returns a copy of the report with the database values that a stored
// report hides. It is for the user's own terminal only.
func (r *Report) Revealed() *Report {
	revealed := *r
	revealed.Findings = revealFindings(r.Findings)
	revealed.Results = slices.Clone(r.Results)
	for i := range revealed.Results {
		revealed.Results[i].Findings = revealFindings(r.Results[i].Findings)
	}
	revealed.Reconciliations = slices.Clone(r.Reconciliations)
	for i, reconciliation := range r.Reconciliations {
		revealed.Reconciliations[i] = reconciliation.revealed()
	}
	return &revealed
}

func revealFindings(findings []Finding) []Finding {
	findings = slices.Clone(findings)
	for i := range findings {
		findings[i].Violations = revealViolations(findings[i].Violations)
	}
	return findings
}

func revealViolations(violations []Violation) []Violation {
	violations = slices.Clone(violations)
	for i, v := range violations {
		if v.Private != nil {
			violations[i] = *v.Private
		}
	}
	return violations
}
