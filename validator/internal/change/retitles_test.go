package change_test

import (
	"strings"
	"testing"

	"github.com/validator/validator/contracts"
)

func TestOnlyATestWithTheSameTextIsRetitled(t *testing.T) {
	base := files{
		"a_test.go": "func TestSum(t *testing.T) {\n\tt.Parallel()\n\n\tt.Run(\"of two\", func(t *testing.T) {\n" +
			"\t\tcheck(t, 3)\n\t})\n\trows := []row{\n\t\t{\"zero\", 0},\n\t}\n}\n\nfunc TestOther(t *testing.T) {}\n",
		"test_a.py": "def test_sum(\n    shop,\n):\n    assert shop.sum == 3\n\ndef test_other():\n    pass\n",
		"a.test.js": "describe('cart', () => {\n  it('adds', () => one());\n  it('adds up', () => two());\n});\n",
	}
	for _, test := range []struct {
		file     string
		replaced []string
		name     string
		want     string
	}{
		{"a_test.go", []string{"TestSum", "TestTotal"}, "TestSum/of_two", "TestTotal/of_two"},
		{"a_test.go", []string{"of two", "of a pair"}, "TestSum/of_two", "TestSum/of_a_pair"},
		{"test_a.py", []string{"test_sum", "test_total", "pass", "assert 1"}, "test_sum[1]", "test_total[1]"},
		{"a.test.js", []string{"cart", "basket"}, "cart > adds", "basket > adds"},
		{"a.test.js", []string{"'adds'", "'sums'"}, "cart adds", "cart sums"},

		{"a_test.go", []string{"TestSum", "TestTotal", "3", "4"}, "TestSum/of_two", ""},
		{"a_test.go", []string{"TestSum", "TestTotal"}, "TestSummary", ""},
		{"a_test.go", []string{"zero", "none"}, "TestSum/zero", ""}, // the name of a row may be its input
		{"test_a.py", []string{"test_sum", "test_total", "== 3", ""}, "test_sum", ""},
		{"a.test.js", []string{"'adds", "'sums", "two()", "{}"}, "cart adds up", ""},
	} {
		c := open(t, base, files{test.file: strings.NewReplacer(test.replaced...).Replace(base[test.file])})
		retitles := c.Retitles(c.SplitTests(contracts.Command{Tests: "stdout"}, nil))
		if got := strings.Join(retitles.NewNames(test.name), ", "); got != test.want {
			t.Errorf("with %q, %s is now %q, want %q", test.replaced, test.name, got, test.want)
		}
	}
}
