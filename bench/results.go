package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
)

// invalidEvery says that each hundredth result file breaks its schema.
const invalidEvery = 100

// An object is a JSON object. It is a map, so that a fault can drop, add or retype a field.
type object = map[string]any

// resultFaults holds the ways in which a result is invalid, used in turn.
var resultFaults = []func(object){
	func(result object) { result["ticket_id"] = "ticket 7" },
	func(result object) { result["runner_status"] = "finished" },
	func(result object) { delete(result, "summary") },
	func(result object) { result["extra"] = true },
	func(result object) { result["validation"] = []object{{"command": "make", "exit_code": "0"}} },
}

func resultFile(number int) string { return fmt.Sprintf("results/%05d.json", number) }

// writeResults writes the small nested documents that peers/result.cue describes.
func writeResults(dir string, seed uint64, count int) error {
	random := rand.New(rand.NewPCG(seed, 0))
	for number := 1; number <= count; number++ {
		result := newResult(random, number)
		if number%invalidEvery == 0 {
			resultFaults[number/invalidEvery%len(resultFaults)](result)
		}
		text, err := json.MarshalIndent(result, "", "  ")
		if err != nil {
			return err
		}
		if err := writeFile(dir, resultFile(number), string(text)+"\n"); err != nil {
			return err
		}
	}
	return nil
}

func newResult(random *rand.Rand, number int) object {
	between := func(low, high int) int { return low + random.IntN(high-low+1) }
	path := func() string { return "internal/" + pick(random, words) + "/" + pick(random, words) + ".go" }

	changed := []string{}
	for range between(0, 6) {
		changed = append(changed, path())
	}
	var validation, evidence []object
	for range between(1, 3) {
		command := "go test ./internal/" + pick(random, words) + "/..."
		validation = append(validation, object{"command": command, "exit_code": between(0, 1)})
	}
	for range between(1, 4) {
		item := object{"kind": pick(random, []string{"file", "log", "test"}), "ref": path()}
		if between(0, 1) == 1 {
			item["note"] = prose(random, between(3, 10))
		}
		evidence = append(evidence, item)
	}
	return object{
		"ticket_id":     fmt.Sprintf("TASK-%05d", number),
		"runner_status": pick(random, []string{"done", "partial", "blocked", "invalid"}),
		"summary":       prose(random, between(8, 30)),
		"changed_files": changed,
		"validation":    validation,
		"confidence":    pick(random, []string{"low", "medium", "high"}),
		"evidence":      evidence,
		"runner_trace": object{
			"runner":      fmt.Sprint("runner-", between(1, 8)),
			"attempt":     between(1, 3),
			"duration_ms": between(100, 600_000),
		},
	}
}
