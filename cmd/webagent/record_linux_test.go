package main

import (
	"strings"
	"testing"

	"webagent/internal/testkit/testdesk"
	"webagent/internal/testkit/testsite"
)

func TestARecordingEndsWithItsWindowAndThenPasses(t *testing.T) {
	b, desk := newBench(t), testdesk.Open(t)
	site := testsite.Serve(t, `<button style="position: fixed; inset: 0; width: 100%" onclick="report('saved'); this.textContent = 'Saved'">Save</button>`)
	plain := b.env
	b.env = append(b.env[:len(b.env):len(b.env)], "DISPLAY="+desk.Display)
	c := b.talkTo("record", site.URL, "--out", "flows/a.yaml")
	c.until("url: ")
	desk.Do("mousemove 500 500 sleep 1 click 1") // Chrome drops input until it has shown the page, and gives no sign of that.
	c.until("click: {role: button, name: Save}")
	_, window, _ := strings.Cut(desk.Do("getmouselocation"), "window:")
	desk.Do("windowfocus --sync " + window + " key ctrl+w")
	c.until("Saved 1 step.")
	c.exits(0)
	b.env = plain
	b.command("test", "flows/a.yaml", "--frozen").exits(0)
	holds(t, strings.Join(site.Reports(), " "), "saved saved")
	holds(t, &b.command("record", site.URL, "--out", "flows/a.yaml").exits(2).stderr, "exists already", "--force")
	b.env = append(b.env, "DISPLAY=", "WAYLAND_DISPLAY=")
	holds(t, &b.command("record", site.URL).exits(2).stderr, "no display")
}
