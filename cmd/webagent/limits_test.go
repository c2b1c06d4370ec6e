package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"webagent/internal/testkit/testsite"
)

func TestASecretIsInNoOutput(t *testing.T) {
	const secret = "tr0ub4dor&x9"
	b := newBench(t, `type {"ref":"<Key>","text":"${secret.XDG_KEY}"}`, `click {"ref":"<Show>"}`, `click {"ref":"<Go>"}`, `read {}`, done)
	site := testsite.Serve(t, testsite.Pages{
		"/":     `<form action=/next><input aria-label=Key name=k type=password><button type=button onclick="k.type = 'text'">Show</button><button>Go</button></form>`,
		"/next": `<body><script>const key = new URLSearchParams(location.search).get('k'); report(key); document.body.append(document.title = localStorage.key1 = key)</script>`,
	})
	chrome := os.Getenv("WEBAGENT_CHROME")
	if chrome == "" {
		chrome = "$(command -v chromium || command -v google-chrome)"
	}
	if err := os.WriteFile(filepath.Join(b.dir, "chrome"), []byte("#!/bin/sh\nenv >$0.env\nexec \""+chrome+"\" \"$@\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	// Chrome would inherit a variable of this name.
	b.env = append(b.env, "XDG_KEY="+secret)
	p := b.command("run", "Use the key "+secret, "--url", site.URL, "--secret", "XDG_KEY", "--json", "--chrome", "./chrome",
		"--events", "events.jsonl", "--save-state", "state.json", "--hook", "{ cat; env; } >>hook.log").exits(0)
	holds(t, site.Reports(), secret)
	everything := p.stdout.String() + p.stderr.String()
	for len(b.asked) > 0 {
		everything += <-b.asked
	}
	files := 0
	_ = filepath.WalkDir(b.dir, func(path string, _ fs.DirEntry, _ error) error {
		if text, err := os.ReadFile(path); err == nil {
			everything, files = everything+string(text), files+1
		}
		return nil
	})
	holds(t, everything, "/next?k=${secret.XDG_KEY}", "!tr0ub4dor")
	if files != 5 {
		t.Errorf("searched %d files", files)
	}
	if info, err := os.Stat(filepath.Join(b.dir, "state.json")); err != nil || info.Mode().Perm() != 0o600 {
		t.Error("the state is not its owner's alone:", info, err)
	}
}

func TestApprovalIsAskedAtTheTerminal(t *testing.T) {
	for _, c := range []struct {
		name, typed, status string
		code, clicks        int
	}{{"yes", "y\n", "succeeded", 0, 1}, {"no", "n\n", "the answer was no", 1, 0}, {"no input", "", "denied", 1, 0}, {"timeout", "", "nobody answered in 50ms", 1, 0}} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t, `click {"ref":"<Pay now>"}`, done)
			site := testsite.Serve(t, `<button onclick="report('paid')">Pay now</button>`)
			p := b.command("run", "Pay", "--url", site.URL, "--approve", "pay", "--json")
			if c.name == "timeout" {
				p.Args = append(p.Args, "--approve-timeout", "50ms")
				_, _ = p.StdinPipe()
			} else {
				p.Stdin = strings.NewReader(c.typed)
			}
			holds(t, &p.exits(c.code).stdout, c.status)
			holds(t, &p.stderr, `May the agent click button "Pay now" on 127.0.0.1`)
			if len(site.Reports()) != c.clicks {
				t.Errorf("the page got %v", site.Reports())
			}
		})
	}
}

func TestLimitsThatCannotHoldAreRefusedBeforeTheRun(t *testing.T) {
	b := newBench(t)
	b.env = append(b.env, "KEY=hunter2")
	b.write("state.json", "\ufeff{\"cookies\": [\r\n{]}")
	for flags, want := range map[string]string{
		"--allow 127.0.0.1 --cdp-url http://127.0.0.1:1": "cannot be enforced",
		"--allow localhost --url 127.0.0.1:1":            "allow 127.0.0.1 too",
		"--allow localhost/shop":                         "write localhost",
		"--secret KEY":                                   "KEY@example.com",
		"--secret UNSET":                                 "--secret UNSET: that environment variable is empty",
		"--secret hunter2":                               "not its value",
		"--secret KEY=hunter2":                           "not its value",
		"--load-state state.json":                        "state.json:2",
		"--save-state missing/state.json":                "cannot write in missing",
	} {
		holds(t, &b.command(append([]string{"run", "Task"}, strings.Fields(flags)...)...).exits(2).stderr, want, "!hunter2")
	}
}
