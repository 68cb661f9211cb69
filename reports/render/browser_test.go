package render

import (
	"bytes"
	"context"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/reports"
)

// driver frames the untouched page, so that the page's own policy holds while the probe inspects it.
const driver = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><pre id="seen"></pre>
<script>
function probe(frame) {
  const page = frame.contentDocument;
  const say = (...words) => { seen.textContent += words.join(" ") + "\n"; };
  const shown = (selector) => [...page.querySelectorAll(selector)]
    .filter((e) => e.checkVisibility()).map((e) => e.textContent);
  try { steps(page, say, shown); } catch (error) { say(error); }
}
</script><script src="/steps.js"></script><iframe src="/report" width="1100" onload="probe(this)"></iframe>`

// inBrowser opens a report in headless Chromium, runs steps on it and returns what they said.
func inBrowser(t *testing.T, report *reports.Report, steps string) string {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skip("chromium is not on PATH")
	}
	files := map[string]string{
		"/":         driver,
		"/steps.js": "function steps(page, say, shown) {" + steps + "}",
		"/report":   written(t, "html", report),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		content, ok := files[r.URL.Path]
		if !ok {
			t.Errorf("the page asked for %s", r.URL)
		}
		_, _ = io.WriteString(w, content)
	}))
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	var log bytes.Buffer
	command := exec.CommandContext(ctx, chromium, append(args, server.URL)...)
	command.Stderr = &log
	command.WaitDelay = time.Minute
	dom, err := command.Output()
	seen := regexp.MustCompile(`(?s)<pre id="seen">(.*?)</pre>`).FindSubmatch(dom)
	if err != nil || seen == nil {
		t.Fatalf("chromium: %v\n%s%s", err, dom, &log)
	}
	return html.UnescapeString(string(seen[1]))
}

func TestPageFilters(t *testing.T) {
	got := inBrowser(t, failingMigration(), `
		say("styled:", page.defaultView.getComputedStyle(page.querySelector("main")).display);
		say("marked:", shown("mark").slice(0, 6));
		const filter = page.getElementById("filter");
		say("filter shown:", filter.checkVisibility());
		for (const words of ["ZIP", "sign 1713", "completeness", "nowhere", ""]) {
			filter.value = words;
			filter.dispatchEvent(new Event("input"));
			const keys = shown(".finding td:nth-child(2)").slice(0, 4);
			say(words + ":", shown(".finding").length, keys, "(" + shown("output") + ")");
		}`)
	want := `styled: grid
marked: -,,0,,ë,Ã«
filter shown: true
ZIP: 1 ORD-1079,ORD-1352 (2 of 10 listed rows)
sign 1713: 1 ORD-1713 (1 of 10 listed rows)
completeness: 1 ORD-2249,ORD-2250,ORD-TEST (3 of 10 listed rows)
nowhere: 0  (0 of 10 listed rows)
: 2 ORD-2249,ORD-2250,ORD-TEST,ORD-1018 ()
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPageShowsTablesAndCauses(t *testing.T) {
	got := inBrowser(t, wholeMigration(), `
		say(shown(".tables code"), shown(".tables .badge"));
		say(shown(".causes b"), shown(".causes td.count").join(" "));
		say(shown(".causes pre"), page.defaultView.getComputedStyle(page.querySelector(".causes pre")).userSelect);
		say("fits:", page.documentElement.scrollWidth <= page.documentElement.clientWidth);`)
	want := `orders,refunds,schema_migrations,customers fail,lost,skipped,pass
shifted by +1 hour,rounded,scaled by 10 129,000 4,200 3
tables: orders: compare: price: tolerance: absolute: 0.005 all
fits: true
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPageKeepsHostileTextAsText(t *testing.T) {
	got := inBrowser(t, hostileReports(markup + "##[\u202e")[0], `
		say(page.querySelectorAll("evil, img").length, page.scripts.length, page.title.slice(0, 7));
		say(shown(".finding .observed"));
		const script = page.createElement("script");
		script.textContent = "document.title = 'ran'";
		page.body.append(script);
		say("another script ran:", page.title === "ran");`)
	if diff := cmp.Diff("0 1 BLOCKED\n"+markup+`##[\u202e`+"\nanother script ran: false\n", got); diff != "" {
		t.Error(diff)
	}
}
