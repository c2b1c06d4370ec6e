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

	"webagent/agent"

	"webagent/flow"
	"webagent/internal/safety/netguard"
)

// Check finds what a schema cannot, and fills in the hosts that were left out. uploads are the names of its files.
// A fault of the request is a *Fault, which holds no secret.
func (r Request) Check(allowPrivate bool, uploads []string) error {
	common, address := r.Common(), ""
	if r.Task != nil {
		address = r.Task.URL
	}
	if err := common.checkSecretSize(); err != nil {
		return faultIn("secrets", err)
	}
	resolved, start, err := common.Resolve(address)
	if bad, ok := errors.AsType[*agent.OptionError](err); ok && bad.Item != nil {
		return faultIn(fmt.Sprintf("%s[%d]", bad.Option, *bad.Item), bad.Err)
	} else if ok {
		return faultIn(bad.Option, bad.Err)
	}
	common.Options = resolved
	vault, err := common.vault()
	if err != nil {
		return faultIn("secrets", err)
	}
	err = cmp.Or(common.Webhook.check(allowPrivate), distinct(uploads))
	switch {
	case err != nil:
	case r.Task == nil:
		err = r.checkFlow(uploads)
	case strings.TrimSpace(r.Task.Task) == "":
		err = &Fault{"task", "it is empty: say what to do"}
	default:
		r.Task.URL = start
	}
	if fault, ok := errors.AsType[*Fault](err); ok {
		fault.Message = vault.Mask(fault.Message)
	}
	return err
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
