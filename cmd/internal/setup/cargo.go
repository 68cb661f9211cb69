package setup

import (
	"path"
	"slices"
	"strings"
)

// cargoSuites finds each workspace, and each crate that no workspace holds. GitHub's runners come with Rust.
func cargoSuites(l listing) []Suite {
	var suites []Suite
	for _, dir := range outermost(l.foldersWith("Cargo.toml")) {
		manifest := path.Join(dir, "Cargo.toml")
		run := []string{"cargo", "test", "--no-fail-fast"}
		if strings.Contains(l.text(manifest), "[workspace") {
			run = append(run, "--workspace")
		}
		suite := Suite{
			Runner: "cargo test",
			Dir:    dir,
			Run:    slices.Concat(run, unlessRoot(dir, "--manifest-path="+manifest)),
			Tests:  "stdout",
			Leaves: []string{anchored(dir, "target/")},
		}
		if !l.has(path.Join(dir, "Cargo.lock")) {
			suite.Leaves = append(suite.Leaves, anchored(dir, "Cargo.lock"))
		}
		suites = append(suites, suite)
	}
	return suites
}
