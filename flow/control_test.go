package flow

import (
	"context"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"webagent/internal/testkit/testsite"
)

const notepad = `<input aria-label=Note onkeydown="event.key == 'Enter' && report(value)"><p>Guests: <b>1</b></p><button onclick="$('b').textContent++">More</button>`

func note(text string) string { return `fill: {label: Note, value: "` + text + `", submit: true}` }

func TestBranchesAndRepeats(t *testing.T) {
	r := newRig(t, notepad)
	r.passes(start + `
- repeat: {until: {text: "Guests: 3"}, max: 2, steps: [click: More]}
- if: {text: "Guests: 3"}
  then: [` + note("three") + `]
  else: [` + note("other") + `]
- if: {visible: Cookies}
  else: [` + note("no banner") + `]`)
	r.reported("three", "no banner")
	r.fails(start+`- repeat: {until: {text: "Guests: 4"}, max: 2, steps: [click: More]}`, "a.yaml:3: reached the max of 2 rounds", `"Guests: 3"`)
}

func TestAnUnclearConditionFails(t *testing.T) {
	newRig(t, basket).fails(start+"- if: {visible: Remove}\n  else: [click: Remove all]", "has 2 matches")
}

func TestForEachReadsListsAndSpreadsheets(t *testing.T) {
	r := newRig(t, notepad)
	r.write("people.csv", "\ufeffName;Price\r\n\r\nMug;1,50\r\n;\r\n\"Pen; ${base}\";007\r\n").passes(start + `
- for_each: {in: [a, b], steps: [` + note("${item}") + `]}
- for_each: {csv: people.csv, as: row, steps: [` + note("${row.name}=${row.price}") + `]}`)
	r.reported("a", "b", "Mug=1,50", "Pen; ${base}=007")
	r.fails(start+"- for_each: {in: [More, Less], steps: [{click: '${item}', timeout: 0s}]}", `In item 2 of 2: item="Less"`)
}

func TestSubflowsStayOutOfFolderRuns(t *testing.T) {
	r := newRig(t, notepad).write("parts/say.yaml", "vars: {word: default}\nsteps:\n- "+note("${word}"))
	r.passes(start + "- run: parts/say.yaml\n- run: parts/say.yaml\n  with: {word: given}")
	r.reported("default", "given")
	r.write("parts/say.yaml", "steps:\n- expect: {text: Nothing, timeout: 0s}").fails(start+"- run: parts/say.yaml", "say.yaml:2: ", "In the subflow run at a.yaml:3")
}

func TestEveryTeardownStepRuns(t *testing.T) {
	r := newRig(t, notepad)
	r.fails(quick+"click: Nothing, "+note("never")+"],\n teardown: [click: Neither, "+note("cleaned")+"]}", "a.yaml:2: ", "a.yaml:3: ")
	r.reported("cleaned")
}

func TestTeardownOutlastsACancel(t *testing.T) {
	r := newRig(t, notepad).write("a.yaml", start+"- expect: {text: Never, timeout: 1h}\nteardown:\n- "+note("cleaned"))
	ctx, cancel := context.WithCancel(t.Context())
	r.options.OnStep = func(_, step string) {
		if strings.HasPrefix(step, "expect") {
			cancel()
		}
	}
	suite, _ := Load(r.dir)
	if results, err := suite.Run(ctx, r.options); err != nil || results[0].Status != Skipped {
		t.Errorf("got %+v, %v", results, err)
	}
	r.reported("cleaned")
}

func TestOneLoginServesASuite(t *testing.T) {
	r := newRig(t, testsite.Pages{
		"/":     `<button onclick="document.cookie = 'user=tester'; localStorage.token = 't1'; report('login')">Sign in</button><p>Account 17</p>`,
		"/home": `<script>document.write(document.cookie + ' ' + localStorage.token)</script>`,
	})
	r.options.Parallel = 3
	home := "steps:\n- goto: /home\n- expect: user=tester t1\n- goto: /\n- expect: Account ${account}"
	r.write("a.yaml", "needs: z.yaml\n"+home, "b.yaml", "needs: {any: [y.yaml, z.yaml]}\n"+home, "c.yaml", "needs: [y.yaml, z.yaml]\n"+home,
		"d.yaml", start+"- goto: /home\n- expect: {no_text: tester}", "y.yaml", quick+"click: Single sign-on]}",
		"z.yaml", start+"- click: Sign in\n- extract: {css: p, pattern: '\\d+', into: account}")
	holds(t, r.ends(Passed, Passed, Failed, Passed, Skipped, Passed), "it needs y.yaml, which did not pass")
	r.reported("login")
}

func TestAPassOnARetryIsFlaky(t *testing.T) {
	var visits atomic.Int32
	r := newRig(t, func(*http.Request) string { return map[bool]string{true: "Ready", false: "Busy"}[visits.Add(1) == 2] })
	r.options.Retries = 2
	r.write("a.yaml", quick+"expect: Ready]}").ends(Flaky)
	r.ends(Failed)
	if visits.Load() != 5 {
		t.Errorf("%d visits", visits.Load())
	}
}

func TestSelectionKeepsWhatIsNeeded(t *testing.T) {
	r := newRig(t, "").write("a.yaml", "tags: Smoke\nneeds: c.yaml\nsteps: [back]", "b.yml", "name: Refunds\ntags: [slow]\nsteps: [back]", "c.yaml", "steps: [back]", "_draft.yaml", "?")
	suite, err := Load(r.dir)
	if err != nil {
		t.Fatal(err)
	}
	for want, selection := range map[string]Selection{
		"c.yaml a.yaml ": {Tags: []string{"smoke"}}, "b.yml ": {Names: []string{"REFUND"}}, "c.yaml b.yml ": {Shard: 1, Shards: 2},
		"c.yaml ": {SkipTags: []string{"slow", "smoke"}}, "": {Tags: []string{"none"}},
	} {
		got := ""
		if chosen, err := suite.Select(selection); err == nil {
			for _, path := range chosen.Files() {
				got += filepath.Base(path) + " "
			}
		}
		if got != want {
			t.Errorf("%+v gave %q, want %q", selection, got, want)
		}
	}
}

func TestASubflowsAddressesAreRelativeToItsOwn(t *testing.T) {
	r := newRig(t, testsite.Pages{"/": "Home", "/admin/": "Admin", "/admin/users": "Staff", "/users": "Customers"})
	r.write("sub.yaml", "url: /admin/\nsteps: [goto: users, expect: Staff]").passes(start + "- run: sub.yaml\n- goto: users\n- expect: Customers")
}
