package csv

import (
	"slices"
	"strings"
	"testing"

	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

func FuzzFindMarks(f *testing.F) {
	f.Add("a,b\n\"c,d\",é\r\n", byte(','), byte('\n'))
	f.Add(strings.Repeat(",", windowBytes), byte(','), byte('\r'))
	f.Add(strings.Repeat("\x00\xac\xa2\x8a,-\t", 100), byte('\t'), byte('\n'))
	f.Fuzz(func(t *testing.T, text string, separator, eol byte) {
		text = text[:min(len(text), windowBytes)]
		blocks := append([]byte(text), make([]byte, -len(text)&(blockBytes-1))...)
		var want []uint16
		for at, char := range blocks {
			if char == separator || char == eol || char == '"' {
				want = append(want, uint16(at))
			}
		}
		room := new(markRoom)
		if got := room[:findMarks(blocks, separator, eol, room)]; !slices.Equal(got, want) {
			t.Errorf("findMarks gave %v, want %v", got, want)
		}
		if got := room[:findMarksPortably(blocks, separator, eol, room)]; !slices.Equal(got, want) {
			t.Errorf("findMarksPortably gave %v, want %v", got, want)
		}
	})
}

// Whatever row the cutter takes, the scanner must read as the same cells, on one line.
func FuzzRegularRows(f *testing.F) {
	const rows = "a,b,c\n\"a,b\",,\"\"\r\n\"a\"\"b\",c,d\n\"a\nb\",c,d\n,,\na,b\n" +
		"a,b,c,d\na\"b,c,d\r\r\n\"a\"b,c,d\na,b,c"
	for width := range byte(4) {
		f.Add(rows, width, false, false)
		f.Add(rows, width, true, width%2 == 0)
	}
	f.Add(strings.Repeat("one,\"two, too\",three\n", 2*windowBytes/20), byte(2), false, false)
	f.Fuzz(func(t *testing.T, text string, extraColumns byte, unquoted, endsInCR bool) {
		d := dialect{separator: ',', eol: '\n'}
		if unquoted {
			d.quoting = reports.QuotingNone
		}
		if endsInCR {
			d.eol = '\r'
		}
		cutter := regularCutter{dialect: d, width: 1 + int(extraColumns%4)}
		buffer := []byte(text + strings.Repeat(",\n", stream.ChunkSlack/2))
		scanner := rowScanner{dialect: d, text: text}
		cells := make([]string, cutter.width)
		for scanner.more() {
			cutter.moveTo(scanner.at, text, buffer)
			count, next := cutter.cut(scanner.at, cells, 1, 1)
			scanner.values = nil
			scanner.line = 0
			err := scanner.row()
			var want []string
			for _, cell := range scanner.values {
				want = append(want, cell.Text())
			}
			if count > 0 && (err != nil || !slices.Equal(cells, want) || next != scanner.at || scanner.line != 1) {
				t.Fatalf("cut %q up to %d, and scanned %q up to %d: %v", cells, next, want, scanner.at, err)
			}
			if err != nil {
				return
			}
		}
	})
}

func FuzzCutPlainRows(f *testing.F) {
	oddRows := []string{"", "\n", ",\n", ",\r\n", "a,\r\n", "a,b\r\r\n", "\"a\",b\n", "a\n", "a,b,c\n", "\r\n"}
	for _, odd := range oddRows {
		f.Add("a,b\n,c\r\n"+odd+"d,\n", byte(1), false)
		f.Add("a\nb\r\n"+odd+"c\n", byte(0), false)
		f.Add("a,b\r"+odd+"c,d\r", byte(1), true)
	}
	f.Fuzz(func(t *testing.T, text string, extraColumns byte, endsInCR bool) {
		cutter := &regularCutter{dialect: dialect{separator: ',', eol: '\n'}, width: 1 + int(extraColumns%4)}
		if endsInCR {
			cutter.eol = '\r'
		}
		cutter.moveTo(0, text, []byte(text+strings.Repeat(" ", stream.ChunkSlack)))
		stride := len(cutter.marks) / cutter.width
		cellsOf := func(cut func(*regularCutter, int, []uint16, []string, int) int) (taken []string) {
			cells := make([]string, stride*cutter.width)
			rows := cut(cutter, 0, cutter.marks, cells, stride)
			for column := range cutter.width {
				taken = append(taken, cells[column*stride:][:rows]...)
			}
			return taken
		}
		if got, want := cellsOf(cutPlainRows), cellsOf(cutPlainRowsPortably); !slices.Equal(got, want) {
			t.Errorf("cut %q, and %q in plain Go", got, want)
		}
	})
}
