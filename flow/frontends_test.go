//go:build frontends

package flow

// These tests run flows on apps that others wrote. scripts/frontends installs them and runs this file.

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"testing"

	"webagent/internal/testkit/testsite"
)

const todoFolder = "../.tools/frontends/node_modules/todomvc/examples/vanillajs"

// onApp is a rig with one of the flows in testdata, for an app that sabotage may stand in front of.
func onApp(t *testing.T, name string, sabotage func(w http.ResponseWriter, r *http.Request) (answered bool)) *rig {
	r, app := newRig(t, ""), http.FileServer(http.Dir(todoFolder))
	if name == "django" {
		target, _ := url.Parse(testsite.Django(t))
		app = httputil.NewSingleHostReverseProxy(target)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, q *http.Request) {
		if sabotage == nil || !sabotage(w, q) {
			app.ServeHTTP(w, q)
		}
	}))
	t.Cleanup(server.Close)
	text, err := os.ReadFile("../testdata/frontends/flows/" + name + ".yaml")
	r.options.Vars[name] = server.URL
	if err != nil {
		t.Fatal(err)
	}
	return r.write("a.yaml", string(text))
}

func TestFrontendFlowsPassThirtyTimes(t *testing.T) {
	for _, name := range []string{"todomvc", "django"} {
		t.Run(name, func(t *testing.T) {
			r := onApp(t, name, nil)
			for range 30 {
				r.ends(Passed)
			}
		})
	}
}

func TestFrontendBrokenTodoMVCFailsAtTheRightLine(t *testing.T) {
	for line, patch := range map[int]string{
		8:  `app.Template.prototype.itemCounter = n => n + 1 + ' items left'`,
		10: `app.Controller.prototype.toggleComplete = () => {}`,
		12: `app.Controller.prototype.showActive = app.Controller.prototype.showAll`,
		15: `app.Controller.prototype.editItemSave = app.Controller.prototype.editItemCancel`,
		18: `app.Controller.prototype.removeItem = () => {}`,
		21: `app.Controller.prototype.removeCompletedItems = () => {}`,
	} {
		t.Run(fmt.Sprint(line), func(t *testing.T) {
			r := onApp(t, "todomvc", func(w http.ResponseWriter, q *http.Request) bool {
				if q.URL.Path == "/js/app.js" {
					script, _ := os.ReadFile(todoFolder + q.URL.Path)
					fmt.Fprintf(w, "%s;\n%s", patch, script)
				}
				return q.URL.Path == "/js/app.js"
			})
			holds(t, r.ends(Failed), fmt.Sprintf("[a.yaml:%d: expected", line))
		})
	}
}

func TestFrontendBrokenDjangoFailsAtTheRightLine(t *testing.T) {
	// Each of these requests is sent back to the list, with nothing done.
	for line, lost := range map[int]string{7: "POST .*/login/", 12: "POST .*/add/", 14: `GET .*\?q=`, 18: "POST .*/change/", 22: "POST .*/delete/"} {
		t.Run(fmt.Sprint(line), func(t *testing.T) {
			r := onApp(t, "django", func(w http.ResponseWriter, q *http.Request) bool {
				hit := regexp.MustCompile(lost).MatchString(q.Method + " " + q.RequestURI)
				if hit {
					http.Redirect(w, q, "/admin/auth/group/", http.StatusFound)
				}
				return hit
			})
			holds(t, r.ends(Failed), fmt.Sprintf("[a.yaml:%d: ", line))
		})
	}
}
