package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// MaxShards is the size of the largest job matrix that GitHub runs.
const MaxShards = 256

// isForProject reports whether a request names no contract or data of its own, and so stands for the project's.
func isForProject(r reports.Request) bool {
	return r.Input == "" && r.Contract == "" && r.Schema == "" && len(r.Source)+len(r.Derived) == 0
}

// ValidateRequest refuses a request that cannot be followed in full. Requests also come from stored reports,
// which anyone can edit, so no field may be out of range or be passed over.
func ValidateRequest(r reports.Request) error {
	if err := validateShard(r.Shard); err != nil {
		return err
	}
	if len(r.Also) > 0 && isForProject(r) {
		return requestProblem("a request for the whole project cannot have `also`", "name a contract or an input first")
	}
	for _, also := range r.Also {
		if len(also.Also) > 0 || also.Shard != (reports.Shard{}) || isForProject(also) {
			return requestProblem(
				"an entry of `also` names one contract or input, with no `also` or `shard` of its own",
				"list every run in the one `also` of the request",
			)
		}
		if err := validateFields(also); err != nil {
			return err
		}
	}
	return validateFields(r)
}

func validateShard(shard reports.Shard) error {
	if shard == (reports.Shard{}) || 1 <= shard.Index && shard.Index <= shard.Count && shard.Count <= MaxShards {
		return nil
	}
	return requestProblem(fmt.Sprintf("there is no shard %d of %d", shard.Index, shard.Count),
		fmt.Sprintf("write I/N, with I from 1 to N and N at most %d", MaxShards))
}

// validateFields refuses fields that cannot go together.
func validateFields(r reports.Request) error {
	hasSides := len(r.Source)+len(r.Derived) > 0
	tolerance, toleranceIsNumber := data.ParseNumber(r.Tolerance)
	mapsFields := len(r.Key)+len(r.Map)+len(r.Ignore) > 0 || r.Keyless
	switch {
	case slices.Contains(slices.Concat(r.Paths, r.Source, r.Derived), ""):
		return requestProblem("a path is empty", "if it comes from a variable, check that the variable is set")
	case r.Schema != "" && (r.Contract != "" || r.Input != "" || len(r.Paths) == 0):
		return requestProblem("--schema takes a list of files, and no --contract or --input",
			"run validator check --schema FILE PATH..., or write json_schema in the contract")
	case r.Schema == "" && len(r.SchemaRefs) > 0:
		return requestProblem("--schema-ref needs --schema", "in a contract, write json_schema_refs")
	case r.Input != "" && (hasSides || len(r.Paths) > 0):
		return requestProblem("an input file names its own artifacts, so it takes no paths", "list them in the input")
	case hasSides && len(r.Paths) > 0:
		return requestProblem("a list of files cannot go with a source or a derived data set", "name one or the other")
	case r.Workflow != "" && !isForProject(r):
		return requestProblem(
			"--workflow cannot go with --contract, --input or data sets",
			"run them one after the other",
		)
	case mapsFields && (r.Contract != "" || r.Input != ""):
		return requestProblem("--key, --keyless, --map and --ignore cannot go with --contract",
			"state them in the contract: record_key, keyless, field_mappings and ignore")
	case mapsFields && !hasSides:
		return requestProblem("--key, --keyless, --map and --ignore need a source and a derived data set", "name both")
	case r.Keyless && len(r.Key) > 0:
		return requestProblem("--key cannot go with --keyless", "give one of them")
	case r.Tolerance != "" && (!toleranceIsNumber || tolerance.Sign() < 0):
		return requestProblem("the tolerance is not a number of zero or more", "write it as 0.005 or 1e-9")
	case r.Tolerance != "" && r.Keyless:
		return requestProblem("--tolerance cannot go with --keyless", "name the key with --key")
	case !slices.Contains([]string{"", ".", ","}, r.Decimal):
		return requestProblem("the decimal mark is neither a point nor a comma", `write "." or ","`)
	}
	return cmp.Or(r.Storage.Check(), r.DerivedStorage.Check())
}

func requestProblem(message, hint string) error {
	return reports.Problemf(reports.Position{}, "%s", message).WithHint(hint)
}
