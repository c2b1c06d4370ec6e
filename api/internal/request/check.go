package request

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"webagent/browser"
	"webagent/flow"
	"webagent/internal/safety/hosts"
	"webagent/internal/safety/netguard"
	"webagent/loop"
)

// Check finds what a schema cannot, and fills in the hosts that were left out. uploads are the names of its files.
// A fault of the request is a *Fault, which holds no secret.
func (r Request) Check(allowPrivate bool, uploads []string) error {
	o, start := r.Options(), ""
	var badURL error
	if t := r.Task; t != nil && strings.TrimSpace(t.URL) != "" {
		start, badURL = browser.ParseURL(t.URL)
	}
	// The secrets come first, because every other message is masked with them.
	for name, secret := range o.Secrets {
		if secret.Hosts == nil && hosts.Site(start) != "" {
			o.Secrets[name] = Secret{secret.Value, []string{hosts.Site(start)}}
		} else if _, err := hosts.Parse(secret.Hosts...); err != nil {
			return &Fault{"secrets", "a secret's hosts are written as example.com, *.example.com or localhost:3000"}
		}
	}
	if badURL != nil {
		return &Fault{"url", "this is not a web address: give one such as https://example.com"}
	}
	vault, err := o.vault()
	if err != nil {
		return faultIn("secrets", err)
	}
	if err = cmp.Or(o.check(start, allowPrivate), distinct(uploads)); err == nil && r.Task != nil {
		r.Task.URL = start
		err = r.Task.check()
	} else if err == nil {
		err = r.checkFlow(uploads)
	}
	if fault, ok := errors.AsType[*Fault](err); ok {
		fault.Message = vault.Mask(fault.Message)
	}
	return err
}

func (o *Options) check(start string, allowPrivate bool) error {
	u, _ := url.Parse(start)
	for i := range o.Headers {
		o.Headers[i].Host = cmp.Or(o.Headers[i].Host, u.Host)
	}
	for i := range o.BasicAuth {
		if o.BasicAuth[i].Host = cmp.Or(o.BasicAuth[i].Host, u.Host); o.BasicAuth[i].Host == "" {
			return &Fault{"basic_auth", "name the host that may get it"}
		}
	}
	var size browser.PageOptions
	var badSize error
	if o.Viewport != "" {
		size.Width, size.Height, badSize = browser.ParseViewport(o.Viewport)
	}
	_, badState := o.State()
	return cmp.Or(
		faultIn("viewport", cmp.Or(badSize, size.Validate())),
		faultIn("allow", browser.PageOptions{Allow: o.Allow}.Validate()),
		faultIn("locale", browser.PageOptions{Locale: o.Locale}.Validate()),
		faultIn("time_zone", browser.PageOptions{TimeZone: o.TimeZone}.Validate()),
		faultIn("headers", browser.PageOptions{Headers: o.headers()}.Validate()),
		faultIn("load_state", badState),
		o.Agent.check(),
		o.Webhook.check(allowPrivate),
	)
}

func (a Agent) check() error {
	// Each is added to those before it, so that the fault is put down to the right one.
	var s loop.Settings
	s.Detection.Repeats = a.LoopRepeats
	if err := s.Validate(); err != nil {
		return faultIn("loop_repeats", err)
	}
	s.Detection.Idle = a.LoopIdle
	if err := s.Validate(); err != nil {
		return faultIn("loop_idle", err)
	}
	s.Detection.Window = a.LoopWindow
	return faultIn("loop_window", s.Validate())
}

func (w *Webhook) check(allowPrivate bool) error {
	if w == nil {
		return nil
	}
	u, err := url.Parse(w.URL)
	if err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return &Fault{"webhook.url", "give an address that starts with https:// or http://"}
	}
	if err := (netguard.Rules{RefusePrivate: !allowPrivate}).Check(u); err != nil {
		return &Fault{"webhook.url", err.Error() + ": start the server with --allow-private to reach it"}
	}
	if key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(w.Secret, "whsec_")); err != nil || len(key) < 24 || len(key) > 64 {
		return &Fault{"webhook.secret", "give whsec_ and 24 to 64 random bytes in base64, such as those of: openssl rand -base64 32"}
	}
	return nil
}

func distinct(names []string) error {
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name] {
			return &Fault{"files", fmt.Sprintf("two are named %q: upload one under another name, since files are chosen by name", name)}
		}
		seen[name] = true
	}
	return nil
}

func (t *Task) check() error {
	if strings.TrimSpace(t.Task) == "" {
		return &Fault{"task", "it is empty: say what to do"}
	}
	if string(t.Schema) == "null" {
		t.Schema = nil
	}
	allowed, _ := hosts.Parse(t.Allow...)
	if u, _ := url.Parse(t.URL); allowed != nil && u.Host != "" && !allowed.Match(u) {
		return &Fault{"url", "it is not on the allow-list: add " + u.Hostname() + " to allow"}
	}
	_, badCheck := t.Checks()
	return cmp.Or(badCheck,
		faultIn("schema", loop.Settings{Schema: t.Schema}.Validate()),
		faultIn("observer", t.Aids().Validate(loop.Settings{Flash: t.Flash})),
		faultIn("approve", browser.PageOptions{Approve: t.Approve}.Validate()),
	)
}

func (r Request) checkFlow(uploads []string) error {
	suite, _, err := r.Flow.Suite()
	if err != nil {
		return faultIn("flow", err)
	}
	// The flow is checked against files of the right names. Only a worker needs what is in them.
	folder, err := os.MkdirTemp("", "webagent-check-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	page := r.Page(false, 0)
	for _, name := range uploads {
		page.Files = append(page.Files, filepath.Join(folder, name))
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o600); err != nil {
			return err
		}
	}
	return faultIn("flow", suite.Validate(flow.Options{Page: page, Vars: r.Flow.Vars}))
}
