package parquet_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
)

// Small pages end at other rows in each column, and in the middle of batches.
func TestColumnsStayInStepAcrossPages(t *testing.T) {
	type row struct {
		Plain *string `parquet:"plain,optional,plain"`
		Coded *string `parquet:"coded,optional,dict"`
		Count *int64  `parquet:"count,optional,dict"`
		Flag  bool    `parquet:"flag"`
		List  []int32 `parquet:"list,list"`
	}
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([]row, 3000)
	var want []string
	for i := range rows {
		plain, coded, count := "null", "null", "null"
		if random.IntN(3) > 0 {
			rows[i].Plain = new(strings.Repeat("é", random.IntN(20)))
			plain = `"` + *rows[i].Plain + `"`
		}
		if random.IntN(3) > 0 {
			rows[i].Coded = new(fmt.Sprint("code ", random.IntN(9)))
			coded = `"` + *rows[i].Coded + `"`
		}
		if random.IntN(3) > 0 {
			rows[i].Count = new([]int64{0, -7, int64(i), math.MaxInt64, math.MinInt64}[random.IntN(4+i/2000)])
			count = fmt.Sprint(*rows[i].Count)
		}
		rows[i].Flag = random.IntN(2) == 0
		for range random.IntN(4) {
			rows[i].List = append(rows[i].List, int32(i))
		}
		list := strings.ReplaceAll(fmt.Sprint(rows[i].List), " ", ",")
		const record = `{"plain":%s,"coded":%s,"count":%s,"flag":%v,"list":%s}`
		want = append(want, fmt.Sprintf(record, plain, coded, count, rows[i].Flag, list))
	}
	for version := 1; version <= 2; version++ {
		file := parquetFile(t, rows,
			parquet.PageBufferSize(300), parquet.MaxRowsPerRowGroup(1000), parquet.DataPageVersion(version))
		got, err := sourcetest.ScanFile(t, "f.parquet", file, source.Options{}, nil)
		sourcetest.WantJSON(t, got.Records, err, strings.Join(want, " "))
	}
}

func TestTextThatIsNotUTF8(t *testing.T) {
	type row struct {
		Plain string `parquet:"plain,plain"`
		Coded string `parquet:"coded,dict"`
	}
	badlyCoded := parquetFile(t, []row{{"a", "b"}, {"c", "\xff"}, {"d", "e"}})
	skipCoded := source.Options{Unread: func(*data.Shape, []bool) []bool { return []bool{false, true} }}
	sourcetest.RunScan(t, "f.parquet", []sourcetest.ScanCase{
		{
			Name:  "a character that two values share",
			Text:  parquetFile(t, []row{{"a", "b"}, {"\xc3", "b"}, {"\xa9", "b"}}),
			Fault: `f.parquet:2: the column "plain" holds text that is not valid UTF-8`,
		},
		{Name: "an entry of a dictionary", Text: badlyCoded, Fault: `f.parquet:2: the column "coded"`},
		{
			Name:  "the first by row",
			Text:  parquetFile(t, []row{{"a", "\xff"}, {"\xff", "b"}}),
			Fault: `f.parquet:1: the column "coded"`,
		},
		{
			Name:    "in a column that is not read",
			Text:    badlyCoded,
			Options: skipCoded,
			Want:    `{"plain":"a","coded":null} {"plain":"c","coded":null} {"plain":"d","coded":null}`,
		},
	})
}

// A batch with no null is handed over as entries of a dictionary, and each row group has its own.
func TestRowsAreLookedUpInTheirOwnDictionary(t *testing.T) {
	type row struct {
		Code  string `parquet:"code,dict"`
		Count *int64 `parquet:"count,optional,dict"`
	}
	rows := make([]row, 9000)
	var want []string
	for i := range rows {
		rows[i].Code = fmt.Sprint("code ", i/500+i%3)
		count := "null"
		if i%2500 > 0 {
			rows[i].Count = new([]int64{int64(i / 700), -7, math.MinInt64}[i%(2+i/6000)])
			count = fmt.Sprint(*rows[i].Count)
		}
		want = append(want, fmt.Sprintf(`{"code":"%s","count":%s}`, rows[i].Code, count))
	}
	file := parquetFile(t, rows, parquet.MaxRowsPerRowGroup(3000))
	got, err := sourcetest.ScanFile(t, "f.parquet", file, source.Options{}, nil)
	sourcetest.WantJSON(t, got.Records, err, strings.Join(want, " "))
}
