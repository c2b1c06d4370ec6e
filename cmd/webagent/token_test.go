//go:build linux

package main

import (
	"net/http"
	"strings"
	"testing"

	"webagent/internal/testkit/testapi"
)

func TestTokensTeamsAndTheKeyFromTheCommandLine(t *testing.T) {
	b := newBench(t)
	create := func(args ...string) *process { return b.command(append([]string{"token", "create"}, args...)...) }
	holds(t, &create().exits(2).stderr, "--team")
	holds(t, &create("--team", "a b").exits(2).stderr, "a team's name")
	holds(t, &create("--team", "qa", "--allow", "a.test/path").exits(2).stderr, "has a path")
	holds(t, &b.command("team", "set", "qa", "--max-running", "1").exits(2).stderr, "no team qa")
	secret := strings.TrimSpace(create("--team", "QA", "--name", "Kim", "--allow", "a.test", "--approve", "Pay").exits(0).stdout.String())
	holds(t, &create("--team", "qa").exits(0).stderr, `--allow a.test --approve "Pay"`)
	holds(t, &b.command("team", "set", "qa", "--approve", "", "--max-queued", "5").exits(0).stdout, "--allow a.test --max-queued 5")
	holds(t, &b.command("token", "list").exits(0).stdout, "tok_", "qa", "Kim", "!"+secret)

	b.env = append(b.env, "WEBAGENT_NEW_KEY=the next key for the tests")
	b.command("key", "rotate").exits(0)
	holds(t, &b.command("team", "list").exits(3).stderr, "another key")
	b.env = append(b.env, "WEBAGENT_KEY=the next key for the tests")
	server := b.serve("--concurrency", "0")
	server.Token = secret
	server.Submit(testapi.JSON{"task": "Look.", "url": "a.test"})
	holds(t, strings.Fields(b.command("team", "usage").exits(0).stdout.String()), "qa 1 0")
	holds(t, b.read("home/webagent.db")+b.read("home/webagent.db-wal"), "!"+secret)
	b.command("token", "revoke", secret).exits(0)
	server.Expect(http.StatusUnauthorized, "GET /v1/runs", nil)
	holds(t, &b.command("token", "revoke", "tok_none").exits(2).stderr, "token list")
}
