//go:build linux

package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"webagent/internal/testkit/testapi"
	"webagent/loop"
)

const firstRelease = "../../testdata/releases/a3cbd47"

func released(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join(firstRelease, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func flagLines(cmd *cobra.Command) []string {
	lines := []string{cmd.CommandPath()}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("%s --%s %s short=%s default=%s path=%v", cmd.CommandPath(), f.Name, f.Value.Type(), f.Shorthand, f.DefValue, takesPath(f)))
	})
	for _, below := range cmd.Commands() {
		lines = append(lines, flagLines(below)...)
	}
	return lines
}

func TestEveryReleasedFlagIsAsItWas(t *testing.T) {
	today := flagLines(rootCommand())
	for line := range strings.Lines(released(t, "flags.txt")) {
		if !slices.Contains(today, strings.TrimSpace(line)) {
			t.Errorf("gone or changed: %s", line)
		}
	}
}

// breaks lists where a JSON document no longer has what an earlier one had. Words for people may change, and maps and enums may grow.
func breaks(at string, before, now any) (found []string) {
	switch before := before.(type) {
	case map[string]any:
		now, _ := now.(map[string]any)
		for name, value := range before {
			if _, isWords := value.(string); !isWords || (name != "description" && name != "summary") {
				found = append(found, breaks(at+"/"+name, value, now[name])...)
			}
		}
		// A new limit or required field would refuse what was accepted.
		for name := range now {
			if _, isSchema := before["type"].(string); isSchema && before[name] == nil && !onlyDescribes(at, name) {
				found = append(found, at+"/"+name+" is new")
			}
		}
	case []any:
		now, _ := now.([]any)
		for _, item := range before {
			if !slices.ContainsFunc(now, func(other any) bool { return breaks("", item, other) == nil }) {
				found = append(found, fmt.Sprint(at, " lacks ", item))
			}
		}
		if strings.HasSuffix(at, "Request/required") && len(now) > len(before) {
			found = append(found, at+" has grown")
		}
	default:
		if !reflect.DeepEqual(before, now) {
			found = append(found, fmt.Sprintf("%s was %v and is %v", at, before, now))
		}
	}
	return found
}

// inReply matches the fields of the schemas that no request has.
var inReply = regexp.MustCompile(`^/components/schemas/(Run|PlanItem|PlanGuidance|FlowResult|FlowStepResult)/properties/`)

// onlyDescribes reports whether a schema's keyword can refuse no request.
func onlyDescribes(at, keyword string) bool {
	return slices.Contains([]string{"description", "examples", "contentMediaType", "contentSchema"}, keyword) || (keyword == "enum" && inReply.MatchString(at))
}

func TestEveryReleasedRouteAndFieldIsAsItWas(t *testing.T) {
	server := newBench(t).serve("--concurrency", "0")
	before := testapi.Decode[any](t, testapi.Reply{Body: released(t, "openapi.json")})
	for _, each := range breaks("", before, testapi.Decode[any](t, server.Expect(http.StatusOK, "GET /openapi.json", nil))) {
		t.Error(each)
	}
}

// withReleasedFiles copies what the release wrote into the bench's folder. Its lessons are made fresh, as they lapse in 90 days.
func (b *bench) withReleasedFiles() *bench {
	if err := os.CopyFS(b.dir, os.DirFS(firstRelease)); err != nil {
		b.t.Fatal(err)
	}
	for _, name := range []string{"home/webagent.db", "eval/memory/default.db"} {
		db, err := sql.Open("sqlite", filepath.Join(b.dir, name))
		if err == nil {
			_, err = db.Exec("UPDATE lessons SET learnt_at = unixepoch() * 1000")
		}
		if err != nil || db.Close() != nil {
			b.t.Fatal(err)
		}
	}
	return b
}

func TestWhatTheReleaseStoredOpensWhole(t *testing.T) {
	b := newBench(t, done, done, done).withReleasedFiles()
	listener, err := net.Listen("tcp", "127.0.0.1:18431") // The stored session and login state name this address.
	if err != nil {
		t.Fatal(err)
	}
	site := &http.Server{Handler: http.FileServer(http.Dir(filepath.Join(b.dir, "site")))}
	go func() { _ = site.Serve(listener) }()
	defer site.Close()
	address := "http://" + listener.Addr().String()

	b.command("test", "save.yaml", "--frozen", "--var", "base="+address).exits(0)
	holds(t, &b.command("observe", address, "--load-state", "state.json").exits(0).stdout, "Cookie: user=kim, theme: dark")
	holds(t, &b.command("diagnose", "events.jsonl").exits(0).stdout, "terminate at step 6")
	holds(t, &b.command("memory", "list").exits(0).stdout, "127.0.0.1:18431", `Had no effect: clicked button "Dead"`)

	b.servesReleasedRuns("runs.json")

	b.command("eval", "compare", "eval", "eval").exits(0)
	resumed := b.command(strings.Fields("eval suite.yaml --out eval --memory --flash --view-tokens 2000 --seed 4 --context-window 9000 --repeats 2 --resume")...).exits(1)
	holds(t, &resumed.stderr, "1 episodes to play, after the 1")
	holds(t, <-b.asked, "Had no effect")

	database := postgres.Database(t)
	db, err := sql.Open("pgx", database)
	if err == nil {
		_, err = db.Exec(released(t, "postgres.sql") + "UPDATE public.lessons SET learnt_at = extract(epoch FROM now()) * 1000;")
	}
	if err != nil || db.Close() != nil {
		t.Fatal(err)
	}
	b.env = append(b.env, "WEBAGENT_DB="+database, "WEBAGENT_KEY="+released(t, "home/key"))
	b.servesReleasedRuns("postgres-runs.json")
}

// servesReleasedRuns takes the file that has the ids of a database's runs.
func (b *bench) servesReleasedRuns(name string) {
	t := b.t
	var stored struct {
		Finished, Queued, Session string
		Request                   testapi.JSON
	}
	if err := json.Unmarshal([]byte(released(t, name)), &stored); err != nil {
		t.Fatal(err)
	}
	b.env = append(b.env, "WEBAGENT_TOKEN=operator")
	server := b.serve()
	server.Token = "operator"
	holds(t, server.Ends(stored.Finished, loop.Succeeded).Answer, "All done")
	holds(t, server.Until(stored.Finished, loop.StepStarted).Text, `button "Save"`)
	server.Ends(stored.Queued, loop.Succeeded) // Its check needs the session's cookie.
	holds(t, <-b.asked, "Save the note.", "Go on.", "${secret.PIN}", `"seed":4`, "!plan_update")
	holds(t, server.Expect(http.StatusOK, "POST /v1/runs", stored.Request, "Idempotency-Key: first").Body, stored.Queued)
	holds(t, server.Expect(http.StatusOK, "GET /v1/memory", nil).Body, "Had no effect")

	server.Token = strings.TrimSpace(b.command("token", "create", "--team", "new").exits(0).stdout.String())
	for _, list := range []string{"runs", "sessions", "memory"} {
		holds(t, server.Expect(http.StatusOK, "GET /v1/"+list, nil).Body, "[]")
	}
}
