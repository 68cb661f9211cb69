package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/validator/validator/reports"
)

// mappedOrders returns the shape of a reconciliation with eleven mappings.
func mappedOrders(f format, rows order) shape {
	name := fmt.Sprint("peers mapped ", f.extension, " ", rows)
	return shape{name: name, data: orders, format: f, order: rows, contract: ordersContract}
}

// copiedOrders returns the shape of two tables with the same columns. No key repeats, as under a primary key.
func copiedOrders(f format, rows order) shape {
	name := fmt.Sprint("peers copied ", f.extension, " ", rows)
	return shape{name: name, data: orderCopies, format: f, order: rows, faults: fewUnique, flags: "--key id"}
}

// beside returns a trial of the validator on a shape and of one peer, which runs in the same folder.
func (b *bench) beside(s shape, peer tool) (trial, error) {
	t, err := s.reconcile(b)
	if err != nil {
		return trial{}, err
	}
	peer.timed.dir = t.tools[0].timed.dir
	t.tools = append(t.tools, peer)
	return t, nil
}

// duckDB returns the command that runs SQL over views of the source and derived files with an extension.
func (b *bench) duckDB(extension, sql string) command {
	views := b.peerFile("duckdb-read-" + strings.TrimPrefix(extension, ".") + ".sql")
	return command{
		argv: []string{"duckdb", "-csv", "-c", ".read '" + views + "'", "-c", sql},
		env:  []string{"SOURCE=source" + extension, "DERIVED=derived" + extension},
	}
}

func (b *bench) duckDBPeer(extension string, wanted target) tool {
	timed := b.duckDB(extension, ".read '"+b.peerFile("duckdb-reconcile.sql")+"'")
	// These are the missing, orphaned and repeated keys, and then the wrong values of each field.
	timed.check = says(0, "%[1]d,%[1]d,%[1]d,0,0,0,0,0,0,0,0,0,%[1]d", planted)
	return tool{name: "DuckDB", target: wanted, comparesMemory: true, timed: timed}
}

func besideDuckDB(f format, rows order, wanted target) func(*bench) (trial, error) {
	return func(b *bench) (trial, error) {
		return b.beside(mappedOrders(f, rows), b.duckDBPeer(f.extension, wanted))
	}
}

// parquetBesideDuckDB has DuckDB write the files, so that they are not as our own library would lay them out.
func parquetBesideDuckDB(wanted target) func(*bench) (trial, error) {
	return func(b *bench) (trial, error) {
		csvDir, _, err := b.generate(mappedOrders(csvFormat, shuffled))
		if err != nil {
			return trial{}, err
		}
		s := mappedOrders(parquetFormat, shuffled)
		_, _, err = b.generated(s.name, func(dir string) (size, error) {
			const copyBoth = "COPY source TO '%[1]s/source.parquet'; COPY derived TO '%[1]s/derived.parquet'"
			convert := b.duckDB(csvFormat.extension, fmt.Sprintf(copyBoth, strings.ReplaceAll(dir, "'", "''")))
			convert.dir = csvDir
			convert.check = succeeds
			_, err := b.execute(convert)
			return size{}, err
		})
		if err != nil {
			return trial{}, err
		}
		return b.beside(s, b.duckDBPeer(parquetFormat.extension, wanted))
	}
}

func besideQsvDiff(rows order, wanted target) func(*bench) (trial, error) {
	// A wrong row is listed as removed and as added.
	listsEachFault := func(a answer) error {
		removed := regexp.MustCompile(`(?m)^-,`).FindAllString(a.output, -1)
		added := regexp.MustCompile(`(?m)^\+,`).FindAllString(a.output, -1)
		return errors.Join(same("rows removed", len(removed), 2*planted), same("rows added", len(added), 2*planted))
	}
	return func(b *bench) (trial, error) {
		timed := command{argv: []string{"qsv", "diff", "-k", "0", "source.csv", "derived.csv"}, check: listsEachFault}
		return b.beside(copiedOrders(csvFormat, rows), tool{name: "qsv diff", target: wanted, timed: timed})
	}
}

// joinFindsEachFault tests the missing, orphaned and mismatched rows that peers/join.sql counts.
var joinFindsEachFault = says(0, "%[1]d|%[1]d|%[1]d", planted)

func besideSQLite(wanted target) func(*bench) (trial, error) {
	const attach = "ATTACH 'derived.db' AS other"
	return func(b *bench) (trial, error) {
		timed := command{
			argv:  []string{"sqlite3", "-readonly", "source.db", attach, ".read '" + b.peerFile("join.sql") + "'"},
			check: joinFindsEachFault,
		}
		return b.beside(copiedOrders(keyedSQLiteFormat, inOrder), tool{name: "sqlite3", target: wanted, timed: timed})
	}
}

// besidePostgres has the validator read two databases, while psql asks for a join inside the first.
func besidePostgres(rows order, wanted target) func(*bench) (trial, error) {
	return func(b *bench) (trial, error) {
		dir, _, err := b.generate(copiedOrders(csvFormat, rows))
		if err != nil {
			return trial{}, err
		}
		host := &testHost{ctx: b.ctx}
		source := postgresTable{file: filepath.Join(dir, "source.csv"), columns: orderCopies.source, keyed: true}
		derived := postgresTable{file: filepath.Join(dir, "derived.csv"), columns: orderCopies.derived, keyed: true}
		first, err := host.newDatabase(source, derived)
		if err != nil {
			return trial{release: host.release}, err
		}
		second, err := host.newDatabase(derived)

		args := []string{"reconcile", "pg:FIRST#source", "pg:SECOND#derived", "--key", "id"}
		ours := b.judge(dir, args, reports.Fail, counts(fewUnique.counts(b.rows)))
		ours.env = []string{"FIRST=" + first, "SECOND=" + second}
		join := command{
			argv:  []string{"psql", "--no-psqlrc", "--no-align", "--tuples-only", "-f", b.peerFile("join.sql"), first},
			check: joinFindsEachFault,
		}
		return trial{release: host.release, tools: []tool{
			{name: "validator", timed: ours},
			{name: "a join in the server", target: wanted, timed: join},
		}}, err
	}
}
