package validator_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

// wrongData is a project in which every run that judges anything must fail.
var wrongData = fstest.MapFS{
	"s.csv":     {Data: []byte("id,amount\n1,5\n2,6\n")},
	"d.csv":     {Data: []byte("id,amount\n1,5\n2,7\n")},
	"good.json": {Data: []byte(`{"id": 1}`)},
	"pair.cue":  {Data: []byte(`source: path: "s.csv", derived: path: "d.csv", record_key: ["id"]`)},
	"shape.cue": {Data: []byte(`schema: id!: int`)},
}

var goodRequest = reports.Request{Contract: "shape.cue", Paths: []string{"good.json"}}

func TestRequestThatCannotBeFollowedInFullIsBlocked(t *testing.T) {
	failing := reports.Request{Contract: "pair.cue"}
	nested := goodRequest
	nested.Also = []reports.Request{failing}
	for name, edit := range map[string]func(*reports.Request){
		"a shard of none":        func(r *reports.Request) { r.Shard = reports.Shard{Index: 2} },
		"a shard past the last":  func(r *reports.Request) { r.Shard = reports.Shard{Index: 3, Count: 2} },
		"a negative shard":       func(r *reports.Request) { r.Shard = reports.Shard{Index: -1, Count: -1} },
		"a nested also":          func(r *reports.Request) { r.Also = []reports.Request{nested} },
		"an empty also":          func(r *reports.Request) { r.Also = []reports.Request{{}} },
		"also, for the project":  func(r *reports.Request) { *r = reports.Request{Also: []reports.Request{failing}} },
		"a key and a contract":   func(r *reports.Request) { r.Key = []string{"id"} },
		"ignore and a contract":  func(r *reports.Request) { r.Ignore = []string{"id"} },
		"paths and derived data": func(r *reports.Request) { r.Derived = []string{"d.csv"} },
		"a workflow too":         func(r *reports.Request) { r.Workflow = "railyard" },
		"an unused setting":      func(r *reports.Request) { r.Zone = "UTC" },
	} {
		request := goodRequest
		edit(&request)
		report, err := validator.Run(t.Context(), request, validator.Options{Files: wrongData})
		if err != nil || report.Verdict != reports.Blocked {
			t.Errorf("%s: got %s, %v", name, report.Verdict, err)
		}
	}
}

// FuzzStoredRequest edits the request of a report, as a forger would. No request that names the wrong data may pass.
func FuzzStoredRequest(f *testing.F) {
	for _, seed := range []string{
		`{"contract":"pair.cue"}`,
		`{"contract":"pair.cue","shard":{"index":2,"count":0}}`,
		`{"contract":"pair.cue","shard":{"index":1,"count":1},"key":["id"],"ignore":["amount"]}`,
		`{"contract":"shape.cue","paths":["good.json"],"also":[{"contract":"pair.cue"}]}`,
		`{"contract":"shape.cue","paths":["good.json"],"also":[{"input":"x","also":[{"contract":"pair.cue"}]}]}`,
		`{"workflow":"railyard","also":[{"contract":"pair.cue","zone":"UTC"}]}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var request reports.Request
		if json.Unmarshal([]byte(text), &request) != nil {
			return
		}
		report, err := validator.Run(t.Context(), request, validator.Options{Files: wrongData})
		if err != nil || namesWrongData(request) && report.Verdict == reports.Pass {
			t.Errorf("%s: got %s, %v", text, report.Verdict, err)
		}
	})
}

func namesWrongData(r reports.Request) bool {
	return r.Contract == "pair.cue" || slices.ContainsFunc(r.Also, namesWrongData)
}
