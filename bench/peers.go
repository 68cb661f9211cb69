package main

import (
	"embed"
	"os"
	"path/filepath"
)

// peerScripts holds what the peers run, and the schemas that they share with the validator.
//
//go:embed peers
var peerScripts embed.FS

// peerJobs lists the jobs that other tools do too. Each target is the peer's wall time over the validator's.
var peerJobs = []job{
	{"reconcile CSV", besideDuckDB(csvFormat, inOrder, target{must: 2.5, goal: 4})},
	{"reconcile CSV, shuffled", besideDuckDB(csvFormat, shuffled, target{must: 2, goal: 3})},
	{"reconcile JSON Lines", besideDuckDB(linesFormat, inOrder, target{must: 1.8, goal: 3})},
	{"reconcile JSON Lines, shuffled", besideDuckDB(linesFormat, shuffled, target{must: 1.8, goal: 3})},
	{"reconcile Parquet, shuffled", parquetBesideDuckDB(target{must: 1.3, goal: 2})},
	{"same columns", besideQsvDiff(inOrder, target{must: 3.5, goal: 5})},
	{"same columns, shuffled", besideQsvDiff(shuffled, target{must: 3.5, goal: 5})},
	{"SQLite", besideSQLite(target{must: 0.8, goal: 1.5})},
	// Tables that lie in key order let the server merge them, at less than it costs to send them.
	{"PostgreSQL", besidePostgres(inOrder, target{goal: 1})},
	{"PostgreSQL, shuffled", besidePostgres(shuffled, target{must: 1, goal: 1.5})},
	{"schema on JSON Lines", schemaOnLines},
	{"schema on CSV", schemaOnCSV},
	{"many small files", smallFiles},
	{"one small file", oneFile},
}

// unpackPeerScripts writes the peers' scripts to the scratch folder, in place of those of an earlier run.
func (b *bench) unpackPeerScripts() error {
	if err := os.RemoveAll(b.peerFile("")); err != nil {
		return err
	}
	return os.CopyFS(b.scratch, peerScripts)
}

func (b *bench) peerFile(name string) string { return filepath.Join(b.scratch, "peers", name) }
