package hook

import (
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/internal/atomicfile"
)

// A memory is what the hook keeps from one stop to the next.
type memory struct {
	// Work is the id of the files at the last stop.
	Work string `json:"work"`
	// Blocks counts the stops in a row that were refused.
	Blocks int `json:"blocks"`
}

// recall returns the zero memory if the file is missing or damaged: the gate then runs once more.
func recall(file string) memory {
	var m memory
	content, err := os.ReadFile(file)
	if err != nil || json.Unmarshal(content, &m) != nil {
		return memory{}
	}
	return m
}

func (m memory) store(file string) error {
	content, err := json.Marshal(m)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Dir(file), filepath.Base(file), content)
}
