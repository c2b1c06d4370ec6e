package routes_test

import (
	"testing"

	"webagent/internal/testkit/testsite"
	"webagent/loop"
)

func TestAScriptNeverMeetsASessionsSecretsOrApprovals(t *testing.T) {
	const plant = `script {"code":"document.body.append('Planted')"}`
	r := onSQLite(t, plant, done, plant, done, done)
	r.work()
	site, session := testsite.Serve(t, `Here`), r.Session()
	r.Ends(r.Submit(fields{"task": "Plant.", "url": site.URL, "session_id": session, "allow_script": true}), loop.Succeeded)
	holds(t, r.asked(), "Ran the script")

	r.Ends(r.Submit(fields{"task": "Again.", "session_id": session, "approve": []string{"Pay"}}), loop.Succeeded)
	holds(t, r.asked(), "has been restarted", "There is no tool")

	secrets := fields{"PIN": fields{"value": "open-sesame"}}
	r.Ends(r.Submit(fields{"task": "Keep.", "url": site.URL, "session_id": session, "secrets": secrets}), loop.Succeeded)
	for name, value := range (fields{"session_id": session, "secrets": secrets, "approve": []string{"Pay"}}) {
		holds(t, r.Expect(422, "POST /v1/runs", fields{"task": "Read.", "url": site.URL, "allow_script": true, name: value}).Body, "body.allow_script", "a script could")
	}
	holds(t, r.Expect(422, "POST /v1/runs", fields{"task": "Read.", "profile": "mine"}).Body, "body.profile")
}
