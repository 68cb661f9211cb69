package coverage

import (
	"bufio"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// goBlock matches "file:line.column,line.column statements count".
var goBlock = regexp.MustCompile(`^(.+):(\d+)\.(\d+),(\d+)\.(\d+) (\d+) (\d+)$`)

// A block is a run of statements that always run together.
type block struct {
	file        string
	first, last int
	// columns tells apart the blocks that share their lines.
	columns string
}

// readGoProfile reads what `go test -coverprofile` writes. Under -coverpkg a block is listed once for each package.
func readGoProfile(content io.Reader) (*listing, error) {
	listed := &listing{isGo: true}
	blocks := map[block]bool{}
	lines := bufio.NewScanner(content)
	for number := 1; lines.Scan(); number++ {
		line := strings.TrimSpace(lines.Text())
		if line == "" || strings.HasPrefix(line, "mode: ") {
			continue
		}
		match := goBlock.FindStringSubmatch(line)
		if match == nil {
			return nil, malformed(number, "a Go profile")
		}
		first, _ := strconv.Atoi(match[2]) // too many digits give the largest number
		last, _ := strconv.Atoi(match[4])
		if first > last || last > lastLine {
			return nil, malformed(number, "a Go profile")
		}
		listed.file(match[1])
		if statements, count := match[6], match[7]; statements != "0" {
			found := block{file: match[1], first: first, last: last, columns: match[3] + "," + match[5]}
			blocks[found] = blocks[found] || count != "0"
		}
	}
	for found, ran := range blocks {
		file := listed.file(found.file)
		for line := found.first; line <= found.last; line++ {
			file.note(line, ran)
		}
	}
	return listed, lines.Err()
}
