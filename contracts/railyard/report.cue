package railyard

#Verdict:  "pass" | "fail" | "blocked" | "inconclusive" | "human_review_required"
#Severity: "error" | "warn" | "info"
#Status:   "pass" | "fail" | "not_applicable" | "blocked" | "inconclusive"

// The result of one rule.
#Finding: {
	rule_id!:  #Text
	severity!: #Severity
	status!:   #Status
	message!:  #Text
	evidence?: string | null
	...
}

// The protocol report: the only shape that a gate takes.
#Report: {
	validator_role!:   "validator"
	contract_id!:      #Text
	contract_version!: #Text
	overall_verdict!:  #Verdict
	confidence!:       #Confidence
	artifact_summary!: {...}
	findings!: [...#Finding & {evidence!: _}]
	missing_evidence!: [...]
	recommended_next_action!: #Text
	validated_artifacts!: [...#Text]
	commands_run!: [...#Text]
	notes!: string | null
	...
}

// The per-artifact report.
#ArtifactReport: {
	contract_id!:      #Text
	contract_version!: #Text
	results!: [#ArtifactResult, ...#ArtifactResult]
	...
}

// The findings on one artifact.
#ArtifactResult: {
	artifact_path!:   #Text
	artifact_kind!:   #Text
	overall_verdict!: #Verdict
	findings!: [#Finding, ...#Finding]
	...
}

// A report of either shape. Good results do not excuse a broken protocol report.
#AnyReport: {
	validator_role?: _
	results?:        _
	if validator_role != _|_ || results == _|_ {
		#Report
	}
	if validator_role == _|_ && results != _|_ {
		#ArtifactReport
	}
	...
}

// The reference record, which ties a ticket to a report by its hash.
#Record: {
	record_type!:       "railyard.validator_report_reference.v1"
	ticket_id!:         #Text
	validator_role!:    "validator"
	independence!:      "independent"
	producer_identity!: #Text
	report_path!:       #Text
	// The SHA-256 of the report's bytes.
	report_sha256!: =~"^\\s*[0-9a-fA-F]{64}\\s*$"
	created_at!:    #Text
	...
}
