package flow

import (
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
)

// changing is a page that a test can replace between runs.
type changing struct{ atomic.Value }

func newChanging(t *testing.T, html string, replies ...string) (*rig, *changing) {
	page := &changing{}
	page.Store(html)
	return newRig(t, func(*http.Request) string { return page.Load().(string) }, replies...), page
}

func rows(names ...string) (html string) {
	for _, name := range names {
		html += `<tr><td>` + name + `<td><button onclick="report('` + name + `'); closest('tr').remove()">Remove</button>`
	}
	return "<table>" + html + "</table><button>Idle</button>"
}

const patientless = "timeout: 200ms\n" + start

func TestARecordingFollowsRowsAndVariables(t *testing.T) {
	r, page := newChanging(t, rows("Mug", "Pen", "Cup"), `click {"ref":"e999"}`, `click {"ref":"<Idle>"}`, `click {"ref":"<Pen/Remove>"}`, done)
	r.options.Vars["thing"] = "Pen"
	holds(t, r.passes(patientless+"- ai: remove the ${thing}"), "recorded")
	recorded := r.read("a.lock")
	holds(t, recorded, "version: 2", `- click: {role: button, name: Remove, row: "${thing}"}`, "!Idle", "!e999", "!Pen")

	page.Store(rows("Cup", "Pen lid", "Mug", "Pen"))
	holds(t, r.ends(Passed), "replayed")
	r.options.Vars["thing"], r.options.Frozen = "Cup", true
	r.ends(Passed)
	for _, misfit := range []string{rows("Mug"), rows("Cup holder"), rows("Cup", "Cup")} {
		page.Store(misfit)
		holds(t, r.ends(Failed), "a.yaml:4: the recording no longer fits at a.lock:", "--frozen allows no model")
	}
	r.reported("Pen", "Pen", "Cup")
	if r.read("a.lock") != recorded {
		t.Errorf("a replay changed the lock:\n%s", r.read("a.lock"))
	}
}

func TestEditsInPlaceAndHeldKeysAreRecordedAndReplayed(t *testing.T) {
	r := newRig(t, `<textarea aria-label=Note>Open at 9.</textarea><select multiple aria-label=Days><option selected>Mon<option selected>Tue</select>
		<div role=button onpointerdown="from = event.x; setPointerCapture(event.pointerId)" onpointerup="moved = textContent = event.x - from">Handle</div>
		<button onclick="report([$('textarea').value, $('select').value, moved, event.shiftKey]); this.after('Saved')">Save</button>`,
		`type {"ref":"<Note>","replace":"9","text":"10"}`, `type {"ref":"<Note>","append":true,"text":" Ring."}`, `select {"ref":"<Days>","option":"Mon","deselect":true}`,
		`drag {"ref":"<Handle>","dx":-30}`, `click {"ref":"<Save>","hold":["Shift"]}`, done)
	r.passes(start + "- ai: change the hours")
	holds(t, r.read("a.lock"), "replace:", "append: true", "deselect: true", "dx: -30", "Shift")
	r.options.Frozen = true
	r.ends(Passed)
	r.reported("Open at 10. Ring.,Tue,-30,true", "Open at 10. Ring.,Tue,-30,true")
}

const form = `<input aria-label=Name onchange="report(value)"><p></p><button onclick="$('p').textContent = 'Sent'">Send</button>`

func TestHealingGoesOnWhereTheReplayStopped(t *testing.T) {
	r, page := newChanging(t, form, `type {"ref":"<Name>","text":"Tester"}`, `click {"ref":"<Send>"}`, done)
	r.passes(patientless + "- ai: send the form\n- expect: Sent")
	recorded := r.read("a.lock")

	page.Store(strings.ReplaceAll(strings.ReplaceAll(form, ">Send<", ">Submit<"), "'Sent'", "'Error'"))
	r.model.Add(`click {"ref":"<Submit>"}`, done)
	r.ends(Failed)
	if r.read("a.lock") != recorded {
		t.Error("a flow that failed saved its repair")
	}

	page.Store(strings.ReplaceAll(form, ">Send<", ">Submit<"))
	r.model.Add(`click {"ref":"<Submit>"}`, done)
	holds(t, r.ends(Healed), "old: [click: {role: button, name: Send}, effect: {appeared: Sent}] new: [click: {role: button, name: Submit}, effect: {appeared: Sent}]")
	holds(t, r.read("a.lock"), "value: Tester", "Submit", "!name: Send")
	r.ends(Passed)
	r.reported("Tester", "Tester", "Tester", "Tester")
}

func TestEditingAStepDiscardsItsRecording(t *testing.T) {
	r := newRig(t, form, `click {"ref":"<Send>"}`, done, `type {"ref":"<Name>","text":"${secret.FLOW_TEST_PASSWORD}"}`, done)
	r.passes(start + "- ai: send it")
	r.options.Frozen = true
	r.fails(start+"- ai: type ${secret.FLOW_TEST_PASSWORD}", "has no recording")
	r.options.Frozen = false
	r.ends(Passed)
	holds(t, r.read("a.lock"), `value: "${secret.FLOW_TEST_PASSWORD}"`, "!Send", "!"+password)
}

func TestARecordingThatIgnoresAVariableServesOnlyItsValue(t *testing.T) {
	r := newRig(t, form, `type {"ref":"<Name>","text":"NO"}`, done)
	r.options.Vars["country"] = "Norway"
	r.passes(start + "- ai: type the code of ${country}")
	r.options.Frozen = true
	r.ends(Passed)
	r.options.Vars["country"] = "Peru"
	holds(t, r.ends(Failed), "has no recording for its text and variables")
}

func TestTheModelsWordIsMarkedAndCanFailAFlow(t *testing.T) {
	no := `done {"success":false,"answer":"It is red"}`
	r := newRig(t, form, done, no, no, `click {"ref":"<Send>"}`, done, `done {"success":true,"answer":"42"}`, "401")
	holds(t, r.passes(start+"- expect: {ai: it is blue}"), "judged by the model")
	holds(t, r.ends(Failed), "It is red")
	r.fails(start+"- ai: paint it", "the model could not do it")
	holds(t, r.passes(start+"- ai: send it\n  record: false\n- extract: {ai: the total, into: total}"), `total is "42"`)
	holds(t, r.ends(Errored), "OPENAI_API_KEY")
	if r.read("a.lock") != "" {
		t.Errorf("there is a lock:\n%s", r.read("a.lock"))
	}
}

func TestALockOfVersionOneStillReplays(t *testing.T) {
	stored, err := os.ReadFile("testdata/version1.lock")
	if err != nil {
		t.Fatal(err)
	}
	r := newRig(t, form+rows("Mug", "Pen"))
	r.options.Vars["thing"] = "Pen"
	saved := "\ufeff" + strings.ReplaceAll(string(stored), "\n", "\r\n")
	r.write("a.lock", saved).passes(start + "- ai: send the form\n- ai: remove the ${thing}")
	r.reported("Tester", "Pen")
	if r.read("a.lock") != saved {
		t.Error("the lock was rewritten")
	}
}

func TestARecordingKeepsAllThatItsInstructionMentions(t *testing.T) {
	const button = `<button onclick="report('hit'); this.remove()">Remove</button>`
	table := func(rows ...string) string {
		return "<table><tr><td>" + strings.ReplaceAll(strings.Join(rows, "|"+button+"<tr><td>"), "|", "<td>") + "<td>" + button + "</table>"
	}
	for instruction, c := range map[string]struct{ after, recorded, changed string }{
		"remove the Green cup":   {"cup", "<div><div>Green cup</div>" + button + "</div>", "<div><div>Red plate</div>" + button + "</div>"},
		"remove the mug":         {"ml", `<li>Blue mug, 300 ml <a href=# onclick="report('hit'); this.remove()">Remove</a>`, `<li>Red plate <a href=# onclick="report('hit')">Remove</a>`},
		"drop Kim's pending one": {"Pending", table("Kim Ray|Pending", "Lee|Shipped"), table("Kim Ray|Shipped", "Lee|Pending")},
		"drop Kim from Staging":  {"Kim", "<h2>Staging</h2>" + table("Kim") + "<h2>Live</h2>" + table("Lee"), "<h2>Staging</h2>" + table("Lee") + "<h2>Live</h2>" + table("Kim")},
		"drop invoice 1001":      {"Acme", table("#1001|Acme"), table("#1007|Acme")},
		"drop Ann Ray":           {"Ray", table("Ann|Lee", "Bo|Ray", "Ann|Ray"), table("Ann|Lee", "Bo|Ray", "Ann|Cole")},
	} {
		t.Run(instruction, func(t *testing.T) {
			r, page := newChanging(t, c.recorded, `click {"ref":"<`+c.after+`/Remove>"}`, done)
			r.passes(patientless + "- ai: " + instruction)
			r.options.Frozen = true
			r.ends(Passed)
			page.Store(c.changed)
			r.ends(Failed)
			r.reported("hit", "hit")
		})
	}
}

func TestAYesIsReplayedOnlyToTheSameQuestion(t *testing.T) {
	const asks = `<button onclick="report(confirm('Delete 1 draft?'))">Delete</button>`
	r, page := newChanging(t, asks, `click {"ref":"<Delete>"}`, `dialog {"accept":true}`, done)
	r.passes(patientless + "- ai: delete the draft")
	r.options.Frozen = true
	r.ends(Passed)
	page.Store(strings.ReplaceAll(asks, "1 draft", "all posts"))
	holds(t, r.ends(Failed), `it says "Delete all posts?"`)
}

func TestRoundsThatWereAlikeServeAnother(t *testing.T) {
	r := newRig(t, notepad, `click {"ref":"<More>"}`, done, `click {"ref":"<More>"}`, done)
	r.options.Vars["n"] = "3"
	r.passes(start + `- repeat: {until: "Guests: ${n}", max: 5, steps: [ai: add a guest]}`)
	r.options.Vars["n"], r.options.Frozen = "5", true
	r.ends(Passed)
}

func TestAValueThatTheInstructionHasTooIsPinned(t *testing.T) {
	steps := []step{{Fill: &fill{target: target{Row: []phrase{{Words: "Room ${n}"}}}, Value: "${n}"}}}
	if values := map[string]string{"n": "2"}; pinsFor(steps, values, "in Room 2 set guests to ${n}") == nil || pinsFor(steps, values, "fill Room ${n}") != nil {
		t.Error("the wrong one is pinned")
	}
}
