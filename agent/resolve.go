package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"webagent/browser"
	"webagent/internal/safety/hosts"
	"webagent/internal/safety/secrets"
	"webagent/internal/text/optiontags"
)

// OptionError says what is wrong with one option. It holds no secret.
type OptionError struct {
	// Option is the name that JSON has, such as max_steps, or "url" for the start URL.
	Option string
	// Item is the index in a list, if the fault is in one item.
	Item *int
	Err  error
}

func (e *OptionError) Error() string { return e.Option + ": " + e.Err.Error() }

func (e *OptionError) Unwrap() error { return e.Err }

// Resolve checks the options for a run that starts at startURL, which may be empty. It returns them with the hosts
// that headers and secrets left out filled in, and the start URL in full. Its error is an *OptionError.
func (o Options) Resolve(startURL string) (_ Options, start string, err error) {
	if strings.TrimSpace(startURL) != "" {
		if start, err = browser.ParseURL(startURL); err != nil {
			// The parser's own message would quote the address, which may hold a secret.
			return o, "", &OptionError{Option: "url", Err: errors.New("this is not a web address: give one that starts with http:// or https://, or a host such as example.com")}
		}
	}
	if string(o.Schema) == "null" {
		o.Schema = nil
	}
	address, _ := url.Parse(start)
	o = o.withHostsOf(address)
	// The secrets come first, because every other message is masked with them.
	vault, err := o.vault()
	if err != nil {
		return o, "", &OptionError{Option: "secrets", Err: err}
	}
	fault := o.firstFault()
	if allowed, _ := hosts.Parse(o.Allow...); fault == nil && allowed != nil && address.Host != "" && !allowed.Match(address) {
		fault = &OptionError{Option: "url", Err: fmt.Errorf("it is not on the allow-list: allow %s too", address.Hostname())}
	}
	if fault != nil {
		fault.Err = errors.New(vault.Mask(fault.Err.Error()))
		return o, "", fault
	}
	return o, start, nil
}

func (o Options) withHostsOf(start *url.URL) Options {
	o.Headers, o.BasicAuth, o.Secrets = slices.Clone(o.Headers), slices.Clone(o.BasicAuth), maps.Clone(o.Secrets)
	for i := range o.Headers {
		o.Headers[i].Host = cmp.Or(o.Headers[i].Host, start.Host)
	}
	for i := range o.BasicAuth {
		o.BasicAuth[i].Host = cmp.Or(o.BasicAuth[i].Host, start.Host)
	}
	for name, secret := range o.Secrets {
		if site := hosts.SiteAndPort(start.String()); secret.Hosts == nil && site != "" {
			o.Secrets[name] = Secret{secret.Value, []string{site}}
		}
	}
	return o
}

func (o Options) vault() (*secrets.Vault, error) {
	var list []secrets.Secret
	for _, secret := range o.PageOptions().Secrets {
		if _, err := hosts.Parse(secret.Hosts...); err != nil {
			// What stands there may be the value itself, so it is not repeated.
			return nil, errors.New("a secret's hosts are written as example.com, *.example.com or localhost:3000")
		}
		list = append(list, secrets.Secret(secret))
	}
	return secrets.New(list)
}

// firstFault finds the option behind a fault by adding the options one at a time, until that same fault appears.
func (o Options) firstFault() *OptionError {
	fault := o.check()
	if fault == nil {
		return nil
	} else if placed, ok := errors.AsType[*OptionError](fault); ok {
		return placed
	}
	var some Options
	given, blamed := optiontags.Of(&o), ""
	for i, option := range optiontags.Of(&some) {
		option.Value.Set(given[i].Value)
		blamed = option.Name
		if err := some.check(); err != nil && err.Error() == fault.Error() {
			break
		}
	}
	return &OptionError{Option: blamed, Err: fault}
}

// check leaves each rule to the package that has to live with the option.
func (o Options) check() error {
	var badViewport error
	if o.Viewport != "" {
		_, _, badViewport = browser.ParseViewport(o.Viewport)
	}
	_, badCheck := o.Expect.Parse()
	_, badState := o.State()
	if o.AllowScript && len(o.Once) > 0 {
		return errors.New("a script could set off an element that is to work only once, so the two cannot go together: leave out one of them")
	}
	settings := o.Settings()
	if err := o.assists().Validate(settings); err != nil {
		return &OptionError{Option: "observer", Err: err} // Also where it clashes with a later option.
	}
	return cmp.Or(badCheck, badViewport, badState, settings.Validate(), o.PageOptions().Validate())
}

// State reads LoadState. It is nil without one.
func (o Options) State() (state *browser.State, err error) {
	if len(o.LoadState) == 0 {
		return nil, nil
	}
	if err := json.Unmarshal(o.LoadState, &state); err != nil {
		return nil, fmt.Errorf("this is not a login state: %w", err)
	}
	return state, nil
}

func (o Options) withDefaults() Options {
	for _, option := range optiontags.Of(&o) {
		if field := option.Value.Addr().Interface(); option.Default != "" && option.Value.IsZero() && json.Unmarshal([]byte(option.Default), field) != nil {
			_ = json.Unmarshal([]byte(strconv.Quote(option.Default)), field) // A text or a time.
		}
	}
	return o
}
