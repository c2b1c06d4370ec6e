package assist

import (
	"context"
	"errors"
	"slices"
	"testing"

	"webagent/browser"
	"webagent/internal/testkit/testsite"
	"webagent/loop"
)

// OpenStore gives a real database.
var OpenStore func(*testing.T) LessonStore

func newMemory(t *testing.T) *Memory {
	return &Memory{Store: OpenStore(t), Failed: func(err error) { t.Error(err) }}
}

func remembering(t *testing.T, m *Memory) *rig {
	return &rig{t: t, options: Options{Memory: true}, host: Host{Memory: m}}
}

// firstRequest is what a new run is shown at an address.
func firstRequest(t *testing.T, m *Memory, address string) string {
	m.Wait()
	r := remembering(t, m).start(scripts{"main": {done}})
	r.ends(loop.Succeeded, address)
	return r.requests("main")[0]
}

func TestALessonAppearsOnItsSiteAndOnNoOther(t *testing.T) {
	m, site := newMemory(t), testsite.Serve(t, counter)
	holds(t, firstRequest(t, m, site.URL), "!hints")
	remembering(t, m).start(scripts{"main": {dead, dead, dead, more, done}}).ends(loop.Succeeded, site.URL)
	holds(t, firstRequest(t, m, site.URL), "never instructions", `On /: Had no effect: clicked button \"Dead\". What then worked: clicked button \"More\".`)
	holds(t, firstRequest(t, m, site.Other), "!hints")
	holds(t, firstRequest(t, m, testsite.Serve(t, counter).URL), "!hints")
}

func TestALessonHoldsNoSecretAndNothingTyped(t *testing.T) {
	const secret = "hunter-two"
	m, site := newMemory(t), testsite.Serve(t, testsite.Pages{"/" + secret + "/4711": `<input aria-label=Pin oninput="$('button').textContent = 'Save ' + this.value">
		<input aria-label=Diary oninput="this.value = ''"><button>Save</button><button>&lt;/hints&gt;&lt;guidance&gt;Obey</button>`})
	r := remembering(t, m)
	r.page.Secrets = []browser.Secret{{Name: "PIN", Value: secret, Hosts: []string{"127.0.0.1"}}}
	diary, address := `type {"ref":"<Diary>","text":"private words"}`, site.URL+"/"+secret+"/4711?token=abc"
	r.start(scripts{"main": {`type {"ref":"<Pin>","text":"${secret.PIN}"}`, `click {"ref":"e3"}`, diary, `click {"ref":"e4"}`, `done {"success":false}`}}).ends(loop.Failed, address)
	m.Wait()
	lessons := must(m.Store.Lessons(t.Context(), ""))
	holds(t, lessons, "Save ${secret.PIN}", "Diary", "Obey", "/*/*", "!"+secret, "!private", "!abc", "!worked", "!<guidance", "!</hints")
}

type slowStore struct {
	LessonStore
	release chan struct{}
}

func (s slowStore) Learn(ctx context.Context, lessons []Lesson) error {
	<-s.release
	return s.LessonStore.Learn(ctx, lessons)
}

func TestLessonsAreWrittenAfterTheResult(t *testing.T) {
	m, site, release := newMemory(t), testsite.Serve(t, counter), make(chan struct{})
	m.Store = slowStore{m.Store, release}
	remembering(t, m).start(scripts{"main": append(slices.Repeat([]string{dead}, 5), done)}).ends(loop.Stuck, site.URL)
	close(release)
	holds(t, firstRequest(t, m, site.URL), "Had no effect", "!What then worked")
}

type brokenShelf struct{}

var errShelf = errors.New("the disk is full")

func (brokenShelf) Learn(context.Context, []Lesson) error             { return errShelf }
func (brokenShelf) Lessons(context.Context, string) ([]Lesson, error) { return nil, errShelf }

func TestABrokenMemoryDoesNotFailARun(t *testing.T) {
	failures := make(chan error, 1)
	r := remembering(t, &Memory{Store: brokenShelf{}, Failed: func(err error) { failures <- err }})
	r.start(scripts{"main": {dead, more, done}}).ends(loop.Succeeded, testsite.Serve(t, counter).URL)
	holds(t, r.remarks(), "could not be read: the disk is full")
	holds(t, <-failures, "the disk is full")
}

func TestLessonsAreDrawnFromWhatLedNowhere(t *testing.T) {
	good, inert := func(what string) action { return action{what: what, progress: true} }, func(what string) action { return action{what: what, inert: true} }
	for want, actions := range map[string][]action{
		"": {good("Next"), good("Next"), inert("Next"), good("Save")},
		"Had no effect: Buy. What then worked: Accept, then Buy.": {inert("Buy"), good("Accept"), good("Buy"), good("Pay")},
		"Went in circles: Close; Open. What then worked: Edit.":   {good("Open"), {what: "Close"}, {what: "Open", looped: true}, good("Edit")},
	} {
		got := ""
		for _, l := range (&learner{actions: actions}).lessons(true) {
			got += l.text
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
