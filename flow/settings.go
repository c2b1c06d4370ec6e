package flow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"webagent/browser"
	"webagent/internal/safety/hosts"
	"webagent/internal/safety/secrets"
	"webagent/internal/text/yamlfile"
)

type browserSettings struct {
	At        yamlfile.Place
	Viewport  string            `key:"viewport" doc:"Width and height, such as 1280x800."`
	Mobile    *bool             `key:"mobile" doc:"Emulate a phone."`
	Locale    string            `key:"locale" doc:"A language tag, such as de-DE."`
	TimeZone  string            `key:"time_zone" doc:"A name such as Europe/Oslo."`
	Headers   map[string]string `key:"headers" doc:"Extra headers, for the start URL's host only."`
	BasicAuth string            `key:"basic_auth" doc:"user:password, for the start URL's host only."`
	Insecure  *bool             `key:"ignore_certificate_errors" doc:"Accept self-signed certificates."`
}

// pageOptions adds a flow's settings, files and secrets to those of the whole run. start is its first address, if known.
func (f *flow) pageOptions(options browser.PageOptions, vars variables, start string) (browser.PageOptions, error) {
	options.Journal, options.Files = true, slices.Clone(options.Files)
	for _, each := range f.withSubflows() {
		paths, err := f.source.uploads(each.At, each.Files, options.Files)
		if err != nil {
			return options, placed(each.At, err)
		}
		options.Files = append(options.Files, paths...)
	}
	slices.Sort(options.Files)
	options.Files = slices.Compact(options.Files)
	var err error
	if options.Secrets, err = f.secretsFor(options.Secrets, vars, start); err != nil {
		return options, err
	}
	if f.Browser != nil {
		settings, err := expandIn(vars, *f.Browser)
		if err == nil {
			err = settings.apply(&options, start)
		}
		if err != nil {
			return options, placed(f.Browser.At, err)
		}
	}
	return options, placed(cmp.Or(f.Browser, &browserSettings{At: f.At}).At, options.Validate())
}

func (s browserSettings) apply(o *browser.PageOptions, start string) (err error) {
	if s.Viewport != "" {
		if o.Width, o.Height, err = browser.ParseViewport(s.Viewport); err != nil {
			return err
		}
	}
	o.Mobile, o.IgnoreCertificateErrors = *cmp.Or(s.Mobile, &o.Mobile), *cmp.Or(s.Insecure, &o.IgnoreCertificateErrors)
	o.Locale, o.TimeZone = cmp.Or(s.Locale, o.Locale), cmp.Or(s.TimeZone, o.TimeZone)
	u, _ := url.Parse(start)
	if u.Host == "" && (len(s.Headers) > 0 || s.BasicAuth != "") {
		return errors.New("headers and basic_auth go to the host of the flow's url: give it one")
	}
	reveal := func(text string) string {
		for _, secret := range o.Secrets {
			reference := "${secret." + secret.Name + "}"
			if own, _ := hosts.Parse(secret.Hosts...); own.Match(u) {
				text = strings.ReplaceAll(text, reference, secret.Value)
			} else if strings.Contains(text, reference) {
				err = fmt.Errorf("the secret %s may not go to %s: add that to its hosts", secret.Name, u.Host)
			}
		}
		return text
	}
	o.Headers = slices.Clone(o.Headers)
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		o.Headers = append(o.Headers, browser.Header{Host: u.Host, Name: name, Value: reveal(s.Headers[name])})
	}
	if user, password, ok := strings.Cut(s.BasicAuth, ":"); ok {
		o.Headers = append(o.Headers, browser.BasicAuth(u.Host, reveal(user), reveal(password)))
	} else if s.BasicAuth != "" {
		return errors.New("write basic_auth as user:password")
	}
	return err
}

// secretsFor reads from the environment the secrets that the flow names, unless they are given.
func (f *flow) secretsFor(given []browser.Secret, vars variables, start string) ([]browser.Secret, error) {
	all, named := slices.Clone(given), f.namedSecrets(vars)
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if slices.ContainsFunc(given, func(s browser.Secret) bool { return s.Name == name }) {
			continue
		}
		if vars.areEnclosed() {
			return nil, named[name].Errorf("the secret %s is not given: add it to secrets", name)
		}
		secret := browser.Secret{Name: name, Value: os.Getenv(name)}
		for _, each := range f.withSubflows() {
			written, err := expandIn(vars, each.Secrets[name])
			if err != nil {
				return nil, placed(each.At, err)
			}
			secret.Hosts = append(secret.Hosts, written...)
		}
		if site := hosts.SiteAndPort(start); secret.Hosts == nil && site != "" {
			secret.Hosts = []string{site}
		}
		switch {
		case secret.Value == "":
			return nil, named[name].Errorf("the secret %s is not set: export it as an environment variable", name)
		case secret.Hosts == nil:
			return nil, named[name].Errorf("the secret %[1]s has no host: give the flow a url, or add secrets: {%[1]s: example.com}", name)
		}
		all = append(all, secret)
	}
	return all, nil
}

// namedSecrets gives the place where each secret is first named.
func (f *flow) namedSecrets(vars variables) map[string]yamlfile.Place {
	named := map[string]yamlfile.Place{}
	note := func(at yamlfile.Place, value any) {
		for _, match := range secrets.Reference.FindAllStringSubmatch(fmt.Sprint(value), -1) {
			named[match[2]] = cmp.Or(named[match[2]], at)
		}
	}
	for _, each := range f.withSubflows() {
		each.eachStep(func(s *step) {
			note(s.At, s.String())
			if s.ForEach != nil {
				note(s.At, s.ForEach.table.Rows)
			}
		})
		for name, v := range each.Vars {
			if _, overridden := vars[canonical(name)]; !overridden {
				note(v.At, v.Value)
			}
		}
		for name := range each.Secrets {
			named[name] = cmp.Or(named[name], each.At)
		}
	}
	if f.Browser != nil {
		note(f.Browser.At, *f.Browser)
	}
	note(f.At, vars)
	return named
}

// startOf returns the first address that a flow opens, as far as that can be told before it runs.
func startOf(f *file, vars variables) (start string) {
	try := func(written string) {
		if address, err := vars.expand("goto", written); err == nil && start == "" && written != "" {
			start, _ = resolveAddress("", address)
		}
	}
	for _, each := range f.withSubflows() {
		vars = maps.Clone(vars)
		_ = vars.define(each.Vars)
		vars = vars.beforeSetUp(each)
		if each.URL != nil {
			try(each.URL.Text)
		}
		each.eachStep(func(s *step) { try(s.Goto) })
	}
	return start
}

// settingsOf leaves out headers, which often hold credentials.
func settingsOf(o browser.PageOptions) (s browserSettings) {
	s.Locale, s.TimeZone = o.Locale, o.TimeZone
	if o.Width > 0 && o.Height > 0 {
		s.Viewport = fmt.Sprintf("%dx%d", o.Width, o.Height)
	}
	if o.Mobile {
		s.Mobile = &o.Mobile
	}
	if o.IgnoreCertificateErrors {
		s.Insecure = &o.IgnoreCertificateErrors
	}
	return s
}
