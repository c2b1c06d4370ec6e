//go:build !windows

package main

import (
	"strings"
	"testing"

	"webagent/internal/testkit/testsite"
)

func TestLessonsCanBeListedAndCleared(t *testing.T) {
	b := newBench(t, `click {"ref":"<Dead[2J>"}`, more, done)
	site := testsite.Serve(t, counter)
	b.command("run", "Count.", "--url", site.URL, "--memory").exits(0)
	holds(t, &b.command("memory", "list").exits(0).stdout, strings.TrimPrefix(site.URL, "http://"), "Had no effect", "!\x1b")
	holds(t, &b.command("memory", "clear").exits(2).stderr, "--all")
	holds(t, &b.command("memory", "clear", "other.test").exits(0).stdout, "deleted: 0")
	holds(t, &b.command("memory", "clear", site.URL+"/page").exits(0).stdout, "deleted: 1")
	holds(t, &b.command("memory", "list", "--json").exits(0).stdout, "[]")
}
