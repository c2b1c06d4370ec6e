package evals

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"testing"

	"webagent/browser"
	"webagent/internal/testkit/testchrome"
	"webagent/internal/testkit/testsite"
	"webagent/internal/text/render"
)

func TestTheCameraKeepsTheLastStepsAndCoversSecrets(t *testing.T) {
	t.Parallel()
	chrome := testchrome.Own(t)
	picture := func(pin string, steps int) screenshots {
		page, err := chrome.NewPage(t.Context(), browser.PageOptions{Secrets: []browser.Secret{{Name: "PIN", Value: pin, Hosts: []string{"127.0.0.1"}}}})
		if err == nil {
			_, err = page.Navigate(t.Context(), testsite.Serve(t, "<pre>Your PIN is "+pin+"</pre>").URL)
		}
		if err != nil {
			t.Fatal(err)
		}
		c := &camera{page: page, taken: screenshots{}}
		for range steps {
			c.beforeStep(t.Context())
		}
		return c.finish(t.Context())
	}
	taken := picture("13572468", 7)
	holds(t, slices.Sorted(maps.Keys(taken)), "[0 3 4 5 6 7]")
	if !bytes.Equal(taken[atTheEnd], picture("90909090", 0)[atTheEnd]) {
		t.Error("the screenshot depends on the secret")
	}
}

func TestScreenshotsOfFailuresComeFirstWhenRoomIsShort(t *testing.T) {
	f, episodes := folderAt(t.TempDir()), []Episode{{Passed: true, Events: "events/a.jsonl"}, {Events: "events/b.jsonl"}, {Events: "events/c.jsonl"}}
	var shown []render.Episode
	for _, e := range episodes {
		if err := f.saveScreenshots(e, screenshots{atTheEnd: []byte("E"), 1: []byte("1"), 2: []byte("2")}); err != nil {
			t.Fatal(err)
		}
		shown = append(shown, render.Episode{Case: render.Case{Steps: make([]render.Step, 2)}})
	}
	f.illustrate(episodes, shown, 5)
	var got []string
	for _, e := range shown {
		got = append(got, fmt.Sprintf("%s%s%s:%s", e.Steps[0].Screenshot, e.Steps[1].Screenshot, e.Screenshot, e.MoreScreenshots))
	}
	holds(t, got, "[:screenshots/a 12E: 2E:screenshots/c]")
}
