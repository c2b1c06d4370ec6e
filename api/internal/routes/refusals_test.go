package routes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"webagent/api/internal/routes"
	"webagent/api/internal/store"
	"webagent/internal/safety/hosts"
	"webagent/internal/testkit/testapi"
)

func TestAProblemNamesItsFieldAndEchoesNoSecret(t *testing.T) {
	r := onSQLite(t)
	strict := r.serve(routes.Config{})
	for field, more := range map[string]string{
		"task":           `"task": " "`,
		"max_steps":      `"max_steps": "planted"`,
		"retries":        `"retries": 1.0`,
		"TASK":           `"TASK": "planted"`,
		"max_time":       `"max_time": "planted"`,
		"base_url":       `"base_url": "http://planted.test"`,
		"downloads":      `"downloads": "/planted"`,
		"url":            `"url": "file:///planted"`,
		"allow":          `"allow": ["a.test/planted"]`,
		"schema":         `"schema": {"$ref": "file:///planted"}`,
		"expect[1]":      `"expect": ["a", {"txt": "planted"}]`,
		"files[0]":       `"files": ["/planted"]`,
		"viewport":       `"viewport": "planted"`,
		"time_zone":      `"time_zone": "../planted"`,
		"headers":        `"headers": [{"name": "A", "value": "planted\n"}]`,
		"load_state":     `"load_state": {"cookies": [{"value": "planted"}]}`,
		"loop_repeats":   `"loop_repeats": 1`,
		"session_id":     `"session_id": "planted\u0000"`,
		"secrets.B":      `"secrets": {"B": "planted"}`,
		"secrets":        `"secrets": {"B": {"value": "planted", "hosts": ["planted/"  , "/planted"]}}`,
		"webhook.url":    `"webhook": {"url": "http://localhost/planted", "secret": "planted"}`,
		"webhook.secret": `"webhook": {"url": "https://hooks.test", "secret": "planted"}`,
	} {
		reply := strict.Expect(422, "POST /v1/runs", `{"task": "a", "url": "shop.test", "secrets": {"A": {"value": "planted"}}, `+more+`}`)
		holds(t, fmt.Sprint(reply), `"location":"body.`+field+`"`, `"status":422`, "application/problem+json", "!planted")
	}
	holds(t, strict.Expect(400, "POST /v1/runs", `{"secrets": {"A": {"value": planted}}}`).Body, "not JSON", "!planted", "!'p'")
	holds(t, strict.Expect(422, "POST /v1/runs", fields{"task": ""}).Body, "task: it is empty")
	holds(t, strict.Expect(422, "GET /v1/runs?state=queued", nil).Body, "query.state")
	holds(t, strict.Expect(422, "POST /v1/runs?wait=NaN", fields{"task": "a"}).Body, "query.wait")
	holds(t, strict.Expect(405, "PUT /v1/runs", nil).Body, "POST")
	holds(t, r.Expect(200, "GET /v1/runs", nil).Body, `"runs":[]`)
}

func TestAFlowReachesNoFileOrVariableOfTheServer(t *testing.T) {
	r := onSQLite(t)
	path := filepath.Join(t.TempDir(), "planted.yaml")
	if err := os.WriteFile(path, []byte("steps:\n  - back: true\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"steps: [run: " + path + "]":                                "was not given",
		"steps: [for_each: {csv: " + path + ", steps: [click: A]}]": "was not given",
		"steps: [upload: {label: A, file: " + path + "}]":           "no file named",
		"files: [" + path + "]\nsteps: [click: A]":                  "no file named",
		"needs: [" + path + "]\nsteps: [click: A]":                  "runs alone",
		`steps: [click: "${env.PATH}"]`:                             "no environment",
		"vars: {a: \"${env.PATH}\"}\nsteps: [click: A]":             "no environment",
		`steps: [fill: {label: A, value: "${secret.PATH}"}]`:        "is not given",
	} {
		holds(t, r.Expect(422, "POST /v1/flows", fields{"flow": "url: shop.test\n" + text}).Body, "flow.yaml:", want, "!"+os.Getenv("PATH"))
	}
}

func TestLimits(t *testing.T) {
	r := onSQLite(t)
	small := r.serve(routes.Config{MaxQueued: 2})
	holds(t, small.Expect(413, "POST /v1/runs", fields{"task": strings.Repeat("a", 2<<20)}).Body, "2 MiB")
	holds(t, small.Expect(422, "POST /v1/runs", fields{"task": strings.Repeat("a", 16001)}).Body, "body.task", "16000")
	small.Upload(422, "..", "a")
	small.Expect(415, "POST /v1/uploads", "a")
	first := testapi.Decode[store.Run](t, small.Expect(201, "POST /v1/runs", "\uFEFF{\r\n\"task\": \"a\", \"max_time\": \"5m\"}", "Idempotency-Key: k", "Content-Type: application/x-www-form-urlencoded"))
	small.Submit(fields{"task": strings.Repeat("語", 16000)})
	holds(t, small.Expect(429, "POST /v1/runs", fields{"task": "a"}).Header, "Retry-After:[5]")
	holds(t, small.Expect(200, "POST /v1/runs", fields{"task": "a", "max_time": 300}, "Idempotency-Key: k").Body, first.ID)
	holds(t, small.Expect(422, "POST /v1/runs", fields{"task": "b"}, "Idempotency-Key: k").Body, "Idempotency-Key")
	holds(t, small.Expect(200, "GET /metrics", nil).Body, `webagent_runs{status="queued"} 2`, `code="429",route="POST /v1/runs"`)
	small.Expect(200, "POST /v1/runs/"+first.ID+"/cancel", nil)
	holds(t, small.Expect(200, "GET /v1/runs?status=stuck&status=cancelled", nil).Body, first.ID)
	large := fields{"value": strings.Repeat("a", 4000), "hosts": []string{"shop.test"}}
	holds(t, small.Expect(422, "POST /v1/runs", fields{"task": "a", "secrets": fields{"A": large, "B": large, "C": large}}).Body, "8 KiB")
	holds(t, small.Expect(422, "POST /v1/runs", `{"task": "a", "schema": `+strings.Repeat(`{"items":`, 70)+"{}"+strings.Repeat("}", 71)).Body, "64 levels")
	traced := small.Expect(201, "POST /v1/runs", fields{"task": "a"}, "Traceparent: 00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01")
	holds(t, traced.Body, `"trace_id":"0af7651916cd43dd8448eb211c80319c"`)
	holds(t, r.log, `"trace_id":"0af7651916cd43dd8448eb211c80319c"`)
}

func TestWhoIsServed(t *testing.T) {
	r := onSQLite(t)
	for header, status := range map[string]int{
		"Origin: " + r.URL: 200, "Host: LOCALHOST:1": 200, "Host: [::1]": 200,
		"Origin: http://shop.test": 403, "Origin: null": 403, "Origin: http://127.0.0.1:1": 403, "Host: shop.test": 403, "Host: localhost.shop.test": 403,
	} {
		r.Expect(status, "GET /v1/runs", nil, header)
	}
	guarded := r.serve(routes.Config{Token: "token"})
	guarded.Expect(200, "GET /v1/runs", nil, "Host: agent.test", "Authorization: bearer token")
	for _, guarded.Token = range []string{"", "tokens"} {
		for path, status := range map[string]int{"/v1/runs": 401, "/metrics": 401, "/v1/files/a": 401, "/healthz": 200, "/openapi.json": 200} {
			guarded.Expect(status, "GET "+path, nil)
		}
	}
	for address, want := range map[string]bool{"127.0.0.2:80": true, "[::1]:80": true, ":80": false, "0.0.0.0:80": false, "[::]:80": false, "10.0.0.1:80": false} {
		if hosts.IsLoopback(address) != want {
			t.Errorf("%s: want %t", address, want)
		}
	}
}
