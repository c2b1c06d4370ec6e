package routes_test

import (
	"net/http"
	"testing"

	"webagent/internal/testkit/testsite"
	"webagent/loop"
)

func TestAidsOverHTTP(t *testing.T) {
	r := onSQLite(t, `click {"ref":"<Dead>"}`, buy, done, `delegate {"subtasks":[{"task":"Buy one"}]}`, buy, done, `verdict {"reason":"Bought","worked":true}`, done)
	site, stop := testsite.Serve(t, buyPage+"<button>Dead</button>"), r.work()
	r.Ends(r.Submit(fields{"task": "Buy", "url": site.URL, "memory": true}), loop.Succeeded)
	stop()
	holds(t, r.Expect(http.StatusOK, "GET /v1/memory?site="+site.URL, nil).Body, "Had no effect", "What then worked")
	holds(t, r.Expect(http.StatusOK, "GET /v1/memory?site=other.test", nil).Body, `"lessons":[]`)

	r.work()
	run := r.Ends(r.Submit(fields{"task": "Buy", "url": site.URL, "memory": true, "delegate": true, "observer": "medium"}), loop.Succeeded)
	holds(t, r.asked(), "Had no effect", "Subtask 1 ended as succeeded")
	if run.Usage.InputTokens != 5000 || len(site.Reports()) != 2 {
		t.Errorf("got %+v and %v", run.Usage, site.Reports())
	}

	holds(t, r.Expect(http.StatusUnprocessableEntity, "POST /v1/runs", fields{"task": "Buy", "observer": "high", "flash": true}).Body, "body.observer")
	holds(t, r.Expect(http.StatusUnprocessableEntity, "DELETE /v1/memory", nil).Body, "all=true")
	holds(t, r.Expect(http.StatusUnprocessableEntity, "DELETE /v1/memory?site=a%20b", nil).Body, "give a host")
	holds(t, r.Expect(http.StatusOK, "DELETE /v1/memory?all=true", nil).Body, `"deleted":1`)
}
