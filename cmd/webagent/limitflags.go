package main

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/pflag"

	"webagent/browser"
	"webagent/internal/safety/hosts"
)

// limitFlags are the user's limits on what the agent may do.
type limitFlags struct{ secrets []string }

func (f *limitFlags) register(set *pflag.FlagSet, page *browser.PageOptions) {
	set.StringArrayVar(&page.Allow, "allow", nil, "let requests go only to this `host` and its subdomains (repeatable)")
	set.BoolVar(&page.RefusePrivate, "refuse-private", false, "refuse private, loopback and link-local addresses")
	set.StringArrayVar(&f.secrets, "secret", nil, "environment `variable`, as NAME[@HOST,…], to type as ${secret.NAME}, by default on the start URL's site only (repeatable)")
}

// resolve reads the secrets, and takes them out of the environment that other programs inherit.
func (f *limitFlags) resolve(page *browser.PageOptions, start string, remote bool) error {
	if remote && (len(page.Allow) > 0 || page.RefusePrivate) {
		return errors.New("--allow and --refuse-private cannot be enforced in a browser at --cdp-url: leave them out, or let webagent start the browser")
	}
	allowed, err := hosts.Parse(page.Allow...)
	if err != nil {
		return fmt.Errorf("--allow: %w", err)
	}
	if u, _ := url.Parse(start); allowed != nil && u.Host != "" && !allowed.Match(u) {
		return fmt.Errorf("the start URL is not on the allow-list: add --allow %s", u.Hostname())
	}
	for _, written := range f.secrets {
		secret, err := readSecret(written, start)
		if err != nil {
			return err
		}
		page.Secrets = append(page.Secrets, secret)
	}
	for _, secret := range page.Secrets {
		_ = os.Unsetenv(secret.Name)
	}
	return nil
}

var usualVariable = regexp.MustCompile(`^[A-Z][A-Z_]*\d?$`)

func readSecret(written, start string) (browser.Secret, error) {
	name, where, placed := strings.Cut(written, "@")
	secret := browser.Secret{Name: name, Value: os.Getenv(name), Hosts: []string{where}}
	switch {
	case secret.Value == "" && usualVariable.MatchString(name):
		return secret, fmt.Errorf("--secret %s: that environment variable is empty or not exported", name)
	case secret.Value == "":
		// What was given may be the secret itself, so it is not repeated.
		return secret, errors.New("--secret takes the name of an exported environment variable, not its value: write --secret PASSWORD, without $")
	case !placed && hosts.Site(start) == "":
		return secret, fmt.Errorf("the secret %[1]s has no host: give --url, or write --secret %[1]s@example.com", name)
	case !placed:
		secret.Hosts = []string{hosts.Site(start)}
	}
	return secret, nil
}
