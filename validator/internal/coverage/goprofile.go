package coverage

import (
	"bufio"
	"go/scanner"
	"go/token"
	"io"
	"maps"
	"os"
	"strconv"
	"strings"

	"github.com/validator/validator/internal/lazyregexp"
)

// goBlock matches "file:line.column,line.column statements count".
var goBlock = lazyregexp.New(`^(.+):(\d+)\.(\d+),(\d+)\.(\d+) (\d+) (\d+)$`)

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
		match := goBlock().FindStringSubmatch(line)
		if match == nil {
			return nil, malformed(number, "a Go profile")
		}
		first, _ := strconv.Atoi(match[2]) // too many digits give the largest number
		last, _ := strconv.Atoi(match[4])
		if first > last || last > lastLine {
			return nil, malformed(number, "a Go profile")
		}
		listed.file(match[1])
		statements, count := match[6], match[7]
		if statements != "0" {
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

// dropLinesWithoutCode takes out the blank lines, comments and closing brackets that a block spans, so that
// a comment in code that no test runs is not an uncovered line. A file that cannot be read keeps them.
func dropLinesWithoutCode(lines Lines, name string) {
	source, err := os.ReadFile(name)
	if err != nil {
		return
	}
	file := token.NewFileSet().AddFile(name, -1, len(source))
	var tokens scanner.Scanner
	tokens.Init(file, source, nil, 0)
	hasCode := map[int]bool{}
	for {
		switch position, kind, _ := tokens.Scan(); kind {
		case token.EOF:
			maps.DeleteFunc(lines, func(line int, _ bool) bool { return !hasCode[line] })
			return
		case token.RBRACE, token.RPAREN, token.COMMA, token.SEMICOLON:
		default:
			hasCode[file.PositionFor(position, false).Line] = true
		}
	}
}
