package flow

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"webagent/internal/testkit/testsite"
)

func (r *rig) mutate(text string) (verdicts []string, err error) {
	suite, err := Load(r.write("a.yaml", text).dir)
	if err != nil {
		r.t.Fatal(err)
	}
	mutations, err := suite.Mutate(r.t.Context(), r.options, func(Mutation, int) {})
	for _, m := range mutations {
		verdicts = append(verdicts, fmt.Sprint(m.Kind, map[bool]string{true: " failed", false: " passed"}[m.Failure != nil], map[bool]string{false: " unapplied"}[m.Applied]))
	}
	return verdicts, err
}

func notebook() testsite.Pages {
	var note atomic.Value
	return testsite.Pages{
		"/reset": http.HandlerFunc(func(w http.ResponseWriter, q *http.Request) {
			note.Store("")
			http.Redirect(w, q, "/", http.StatusFound)
		}),
		"/save": http.HandlerFunc(func(w http.ResponseWriter, q *http.Request) {
			note.Store(q.FormValue("row"))
			answering(200, "Saved 1 note")(w, q)
		}),
		"/": http.HandlerFunc(func(w http.ResponseWriter, q *http.Request) {
			answering(200, fmt.Sprintf(`<nav><a href=/>Home</a> <a href=/b>Help</a></nav><p>Chosen: %s<form method=post action=/save><table>
				<tr><td>Ann<td><button name=row value=first>Pick</button><tr><td>Bob<td><button name=row value=second>Pick</button></table></form>`, note.Load()))(w, q)
		}),
	}
}

func TestMutationTellsAWeakFlowFromAStrongOne(t *testing.T) {
	const pick = "timeout: 200ms\nurl: ${base}/reset\nsteps:\n  - click: {name: Pick, row: Ann}\n"
	for text, unnoticed := range map[string][]string{
		pick + "  - expect: Saved 1 note": {"renamed target passed", "swapped rows passed", "dropped write passed"},
		"version: 2\n" + pick + "  - expect: Saved 1 note\n  - goto: /\n  - expect: 'Chosen: first'": {},
	} {
		t.Run(fmt.Sprint(len(unnoticed)), func(t *testing.T) {
			verdicts, err := newRig(t, notebook()).mutate(text)
			holds(t, fmt.Sprint(verdicts, err), "dropped handler failed", "look-alike failed", "server error failed", "changed digit failed changed digit failed",
				"harmless passed harmless passed harmless passed harmless passed] <nil>", "!unapplied")
			passed := slices.DeleteFunc(verdicts, func(each string) bool {
				return !strings.HasSuffix(each, "passed") || strings.HasPrefix(each, "harmless")
			})
			if !slices.Equal(passed, unnoticed) {
				t.Errorf("unnoticed: %q", passed)
			}
		})
	}
}

func TestAFlowThatPassesOnlyOnceIsNotMutated(t *testing.T) {
	var visits atomic.Int64
	r := newRig(t, testsite.Pages{"/": http.HandlerFunc(func(w http.ResponseWriter, q *http.Request) {
		answering(200, fmt.Sprint("Visit ", visits.Add(1)))(w, q)
	})})
	verdicts, err := r.mutate(flowOf(2, "0s", "expect: Visit 1"))
	holds(t, fmt.Sprint(verdicts, err), "[] ", "does not pass a second time")
}
