package flow

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"webagent/internal/testkit/testsite"
)

func serving(page *atomic.Value) http.HandlerFunc {
	return func(w http.ResponseWriter, q *http.Request) { answering(200, page.Load().(string))(w, q) }
}

func TestAReplayWithoutItsEffectFails(t *testing.T) {
	const button = `<p id=p></p><button onclick="%s">Save</button>`
	for name, c := range map[string]struct{ sound, broken, stored, says string }{
		"a silent write":    {"fetch('/notes/17', {method: 'PUT'})", "", "sends: \"PUT /notes/:id", "expected it to send PUT /notes/:id"},
		"a refused write":   {"fetch('/notes/17', {method: 'PUT'})", "fetch('/notes/18', {method: 'PUT'})", "PUT /notes/:id", "the site did not take it"},
		"a message":         {"p.textContent = 'Saved'", "p.textContent = 'Not yet'", "appeared: Saved", `expected "Saved" to have appeared`},
		"a count":           {"p.textContent = '2 notes'", "", "changes: true", "expected the page to change"},
		"an address":        {"history.pushState(0, '', '/notes/17')", "history.pushState(0, '', '/notes/new')", "/notes/:id", "expected the URL"},
		"a cancelled write": {"fetch('/notes/17', {method: 'PUT'})", "fetch('/notes/17', {method: 'PUT', signal: AbortSignal.abort()})", "PUT /notes/:id", "PUT /notes/:id"},
		"one of two writes": {"fetch('/notes/17', {method: 'PUT'})", "for (const n of [17, 18]) fetch('/notes/' + n, {method: 'PUT'})", "PUT /notes/:id", "answered 500"},
	} {
		t.Run(name, func(t *testing.T) {
			var page atomic.Value
			page.Store(fmt.Sprintf(button, c.sound))
			r := newRig(t, testsite.Pages{"/": serving(&page), "/notes/17": "", "/notes/18": answering(500, "")}, `click {"ref":"<Save>"}`, done)
			r.passes(flowOf(2, "300ms", "ai: save it"))
			holds(t, r.read("a.lock"), c.stored)
			r.options.Frozen = true
			r.ends(Passed)
			page.Store(fmt.Sprintf(button, c.broken))
			holds(t, r.ends(Failed), "did not have its effect", c.says)
		})
	}
}

func TestAModelThatDoesNothingHealsNoLostEffect(t *testing.T) {
	r := newRig(t, "<button>Save</button>", done)
	const lock = "{version: 2, recordings: [{ai: save, strict: true, steps: [{click: Save, effect: {appeared: Saved}}]}]}"
	r.write("a.lock", lock).fails(flowOf(2, "0s", "ai: save"), "found nothing more to do")
	holds(t, r.read("a.lock"), lock)
}

func TestALockOfVersion1ReplaysAsItDidAndIsLeftAlone(t *testing.T) {
	r := newRig(t, `<input aria-label=Code maxlength=2><table><tr><td><b>Mary</b> Ann<td><button onclick="report('gone')">Delete</button></table>`)
	const lock = "version: 1\nrecordings: [{ai: go, steps: [{fill: {role: textbox, name: Code, value: ABC}}, {click: {role: button, name: Delete, row: Ann}}]}]"
	holds(t, r.write("a.lock", lock).passes(flowOf(2, "0s", "ai: go")), "!version 2")
	r.reported("gone")
	holds(t, r.read("a.lock"), lock)
}

func TestARecordingKeepsTheCaretAndLeavesOutWhatChanges(t *testing.T) {
	const html = `<html lang=de><a href=#a onclick="report('mail')">Post <span>%d</span></a> <a href=#b onclick="report('card')">Kran vor %[1]d Minuten</a>
		<a href=#c>Seite <span>1</span></a> <a href=#d onclick="report('two')">Seite <span>2</span></a>
		<ul><li><time>1 h</time> <button>Öffnen</button> <div>Test</div><li><time>%[1]d min</time> <button onclick="report('run')">Öffnen</button> <div>Bau</div></ul>
		<button onclick="localStorage.theme = 'dark'">Merken</button>
		<input aria-label=Menge value=50><button onclick="report(document.querySelector('input').value)">Senden</button>`
	r, page := newChanging(t, fmt.Sprintf(html, 3), `click {"ref":"<Post 3>"}`, `click {"ref":"<Kran vor 3 Minuten>"}`, `click {"ref":"<Seite 2>"}`, `click {"ref":"<Öffnen>"}`,
		`click {"ref":"<Merken>"}`, `click {"ref":"<Menge>"}`, `press {"key":"Home"}`, `press {"key":"1"}`, `click {"ref":"<Senden>"}`, done)
	r.passes(flowOf(2, "5s", "ai: do the rounds"))
	holds(t, r.read("a.lock"), "like: Post}", "like: Kran}", "name: Seite 2", "row: Bau}", "Merken", "press: Home")
	page.Store(fmt.Sprintf(html, 14))
	r.options.Frozen = true
	r.ends(Passed)
	r.reported(strings.Fields(strings.Repeat("mail card two run 150 ", 2))...)
}

func TestARowWithACountIsKnownByItsWordsAndNotItsPlace(t *testing.T) {
	r, page := newChanging(t, rows("Home (5)", "Work (3)"), `click {"ref":"<Remove>"}`, done)
	r.passes(flowOf(2, "5s", "ai: delete the second list"))
	holds(t, r.read("a.lock"), "{like: Work}", "!nth")
	page.Store(rows("Work (12)", "Work trips (3)", "Home (1)"))
	r.options.Frozen = true
	r.ends(Passed)
	r.reported("Work (3)", "Work (12)")
}
