//go:build !windows

package main

import (
	"fmt"
	"net/http"
	"slices"
	"syscall"
	"testing"

	"webagent/internal/testkit/testsite"
)

var doorman = testsite.Pages{
	"/in": func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "user", Value: r.FormValue("as"), HttpOnly: true})
		fmt.Fprint(w, "Welcome")
	},
	"/": func(r *http.Request) string { return "You are " + r.Header.Get("Cookie") },
}

func TestALoginOutlastsTheRunHoweverItEnds(t *testing.T) {
	b := newBench(t, done, idle, idle)
	site := testsite.Serve(t, doorman)
	run := func(address string) *process {
		p := b.command("run", "Look.", "--url", site.URL+address, "--profile", "work").start()
		<-b.asked
		return p
	}
	observe := func() *process { return b.command("observe", site.URL, "--profile", "work") }
	run("/in?as=kim").exits(0)
	holds(t, &observe().exits(0).stdout, "user=kim")

	p := run("/in?as=lee")
	for _, second := range [][]string{{"observe", site.URL}, {"run", "Look."}, {"chat"}, {"mcp"}} {
		holds(t, &b.command(append(second, "--profile", "work")...).exits(exitUsage).stderr, "in use by another webagent")
	}
	_ = p.Process.Signal(syscall.SIGINT)
	p.exits(exitCancelled)
	holds(t, &observe().exits(0).stdout, "user=lee")

	p = run("/")
	_ = p.Process.Kill()
	p.exits(-1)
	holds(t, &observe().exits(0).stdout, "user=lee")
	holds(t, &b.command("observe", site.URL).exits(0).stdout, "!user=")
}

func TestABadProfileIsBadUsage(t *testing.T) {
	b := newBench(t)
	b.write("notes.txt", "mine")
	for want, flags := range map[string][]string{
		"is a file":              {"--profile", "notes.txt"},
		"not a webagent profile": {"--profile", "."},
		"leave out --profile":    {"--profile", "work", "--cdp-url", "http://127.0.0.1:1"},
	} {
		holds(t, &b.command(append([]string{"run", "Look.", "--json"}, flags...)...).exits(exitUsage).stderr, want)
	}
}

// The config file can set only a flag that its command has.
func TestOnlyAPersonsOwnCommandsTakeAProfile(t *testing.T) {
	for _, cmd := range rootCommand().Commands() {
		if has := slices.Contains(flagNames(cmd), "profile"); has != slices.Contains([]string{"run", "chat", "observe", "mcp"}, cmd.Name()) {
			t.Errorf("%s has --profile: %v", cmd.Name(), has)
		}
	}
}
