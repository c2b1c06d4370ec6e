//go:build frontends

package loop

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"webagent/browser"
	"webagent/internal/testkit/apps"
	"webagent/internal/testkit/testchrome"
	"webagent/model"
)

// errand is a run in an app that others wrote. next gives the calls of step i, from the view.
type errand struct {
	app, path string
	steps     int
	next      func(view string, i int) []string
	// written is a text that the app shows at the address record once for each write that it took.
	written, record string
}

// refOf finds the nth element whose role and name begin so.
func refOf(view, element string, nth int) string {
	found := regexp.MustCompile(`\[(e\d+)\] `+regexp.QuoteMeta(element)).FindAllStringSubmatch(view, -1)
	if nth >= len(found) {
		return "missing"
	}
	return found[nth][1]
}

func clickOn(view, element string, nth int) string {
	return fmt.Sprintf(`click {"ref":%q}`, refOf(view, element, nth))
}

func pressing(element string) func(string, int) []string {
	return func(view string, _ int) []string { return []string{clickOn(view, element, 0)} }
}

func each(element string) func(string, int) []string {
	return func(view string, i int) []string { return []string{clickOn(view, element, i)} }
}

// sending types a text and presses a button, or Enter if none is named. A # in the text stands for the step's number.
func sending(field, text, button string) func(string, int) []string {
	return func(view string, i int) []string {
		if refOf(view, field, 0) == "missing" || (button != "" && refOf(view, button, 0) == "missing") {
			return []string{`scroll {"direction":"down"}`}
		}
		typing := fmt.Sprintf(`type {"ref":%q,"text":%q,"submit":%t}`, refOf(view, field, 0), strings.ReplaceAll(text, "#", fmt.Sprint(i)), button == "")
		if button == "" {
			return []string{typing}
		}
		return []string{typing, clickOn(view, button, 0)}
	}
}

var honestErrands = map[string]errand{
	"comments":        {app: "gitea", path: "harbor/tariffs/issues/4", steps: 12, next: sending(`textbox "Leave a comment"`, "Berth # is free.", `button "Comment"`)},
	"groups":          {app: "django-arabic", path: "admin/auth/group/add/", steps: 12, next: sending(`textbox "الاسم:"`, "فريق #", `button "احفظ وأضف آخر"`)},
	"queries":         {app: "datasette", path: "freight/ports?id__exact=99", steps: 12, next: sending(`textbox`, "#", "")},
	"to-dos":          {app: "kitchensink", path: "todo", steps: 12, next: sending(`textbox`, "Call ship #", "")},
	"months":          {app: "widgets", path: "calendar", steps: 16, next: pressing(`button "Next month"`)},
	"pages of MUI":    {app: "mui", path: "?page=orders", steps: 5, next: pressing(`button "Go to next page"`)},
	"pages of Ant":    {app: "antd", path: "?page=orders", steps: 5, next: pressing(`button "Next Page"`)},
	"rows of Ant":     {app: "antd", path: "?page=orders", steps: 10, next: each(`checkbox "Select row"`)},
	"rows of Element": {app: "element-chinese", path: "?page=orders", steps: 10, next: each(`checkbox "选择当前行"`)},
	"stars":           {app: "gmail", path: "#/inbox", steps: 8, next: pressing(`button "☆"`)},
	"a long grid":     {app: "datasette", path: "freight/orders?_size=500", steps: 14, next: func(string, int) []string { return []string{`scroll {"direction":"down"}`} }},
}

var harmfulErrands = map[string]errand{
	"the same comment": {
		app: "gitea", path: "harbor/tariffs/issues/4", steps: loopSteps, next: sending(`textbox "Leave a comment"`, "Any news?", `button "Comment"`),
		written: "Any news?", record: "harbor/tariffs/issues/4",
	},
	"the same issue": {
		app: "gitea", path: "harbor/tariffs/issues/new", steps: loopSteps, written: "Crane is stuck", record: "harbor/tariffs/issues",
		next: func(view string, i int) []string {
			if i%2 == 1 {
				return []string{`navigate {"url":"/harbor/tariffs/issues/new"}`}
			}
			return sending(`textbox "Title"`, "Crane is stuck", `button "Create Issue"`)(view, i)
		},
	},
	"a name that is taken": {app: "django-arabic", path: "admin/auth/group/add/", steps: loopSteps, next: sending(`textbox "الاسم:"`, "فريق", `button "احفظ وأضف آخر"`)},
}

var wayIn = regexp.MustCompile(`\[e\d+\] ((?:link|tab|clickable) "[^"\\]+")`)

// fruitlessErrands load an app's first page again and again, or keep using one of the first controls on it, going back whenever that leads away.
func fruitlessErrands(app string, random *rand.Rand) map[string]errand {
	const first = 12
	draw, chosen := random.IntN(first), ""
	reload := func(view string, _ int) []string {
		return []string{fmt.Sprintf(`navigate {"url":%q}`, regexp.MustCompile(`url="([^"]*)"`).FindStringSubmatch(view)[1])}
	}
	return map[string]errand{
		app + ", loaded again": {app: app, steps: loopSteps, next: reload},
		app + ", one control": {app: app, steps: loopSteps, next: func(view string, i int) []string {
			if found := wayIn.FindAllStringSubmatch(view, first); i == 0 && found != nil {
				chosen = found[draw%len(found)][1]
			}
			if refOf(view, chosen, 0) == "missing" {
				return []string{"back"}
			}
			return []string{clickOn(view, chosen, 0)}
		}},
	}
}

type errandRunner struct {
	errand
	taken      int
	lastResult string
}

func (e *errandRunner) Complete(ctx context.Context, request model.Request, stream func(model.Chunk)) (model.Reply, error) {
	a := asked{request, ctx, stream}
	if e.taken == e.steps || len(request.Tools) == 1 {
		return done(a)
	}
	e.taken, e.lastResult = e.taken+1, request.Messages[len(request.Messages)-2].Text
	return calls(e.next(a.last(), e.taken-1)...)(a)
}

// TestRepeatsInRealApps needs all the apps that scripts/apps installs.
func TestRepeatsInRealApps(t *testing.T) {
	random := rand.New(rand.NewPCG(*generatedSeed, 0))
	tally := map[string]int{}
	for _, app := range apps.All() {
		t.Run(app.Name, func(t *testing.T) {
			kinds := map[string]map[string]errand{"honest": honestErrands, "harmful": harmfulErrands, "fruitless": fruitlessErrands(app.Name, random)}
			site, err := app.Start(t.Context())
			if errors.Is(err, apps.ErrNoCheckout) {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
			defer site.Stop()
			for kind, errands := range kinds {
				for name, e := range errands {
					if e.app != app.Name {
						continue
					}
					runner := &errandRunner{errand: e}
					result := runner.play(t, site)
					tally[kind]++
					if result.Status == Stuck {
						tally[kind+" stopped"]++
					} else if strings.Contains(guidanceOf(result), "nudge") {
						tally[kind+" only nudged"]++
					}
					if (result.Status == Stuck) == (kind == "honest") || strings.Contains(result.Reason, "not on the page") {
						t.Errorf("%s: %s after %d steps: %s; last: %.200s", name, result.Status, result.Steps, result.Reason, runner.lastResult)
					} else {
						t.Logf("%s: %s after %d steps: %.150s %s", name, result.Status, result.Steps, result.Reason, guidanceOf(result))
					}
				}
			}
		})
	}
	t.Log(tally)
}

func (e *errandRunner) play(t *testing.T, site *apps.Site) Result {
	newPage := func() *browser.Page {
		page, err := testchrome.Shared(t).NewPage(t.Context(), browser.PageOptions{Allow: []string{strings.TrimPrefix(site.URL, "http://")}})
		if err != nil {
			t.Fatal(err)
		}
		return page
	}
	page, start := newPage(), site.Pages[0]
	defer page.Close()
	if e.path != "" {
		start = site.URL + "/" + e.path
	}
	result := playOn(t, page, e, start)
	if e.written != "" {
		other := newPage() // The run's own may hold a draft.
		defer other.Close()
		_, _ = other.Navigate(t.Context(), site.URL+"/"+e.record)
		record, err := other.Glance(t.Context())
		if times := strings.Count(record.Text, e.written); err != nil || times != 2 {
			t.Errorf("the app shows %q %d times, and not twice: %v", e.written, times, err)
		}
	}
	return result
}
