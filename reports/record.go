package reports

import "time"

// A Record ties a ticket to the bytes of a report. It is Railyard's railyard.validator_report_reference.v1.
type Record struct {
	Type          string `json:"record_type"`
	TicketID      string `json:"ticket_id"`
	ValidatorRole string `json:"validator_role"`
	Independence  string `json:"independence"`
	Producer      string `json:"producer_identity"`
	// ReportPath is relative to the project root.
	ReportPath   string `json:"report_path"`
	ReportSHA256 string `json:"report_sha256"`
	CreatedAt    string `json:"created_at"`
}

// NewRecord returns the record of a stored report.
func NewRecord(ticketID, producer, reportPath string, report []byte, created time.Time) *Record {
	return &Record{
		Type:          "railyard.validator_report_reference.v1",
		TicketID:      ticketID,
		ValidatorRole: "validator",
		Independence:  "independent",
		Producer:      producer,
		ReportPath:    reportPath,
		ReportSHA256:  Digest(report),
		CreatedAt:     created.UTC().Format(time.RFC3339),
	}
}
