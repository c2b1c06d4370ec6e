package flow

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"webagent/internal/safety/hosts"
	"webagent/internal/safety/urlpassword"
	"webagent/internal/text/textfile"
	"webagent/internal/text/yamlfile"
)

// shortestHidden is the length from which a secret is looked for in the page's own texts. A shorter one would be found by chance.
const shortestHidden = 4

// typedSecret is a fill whose value must not be written down.
type typedSecret struct{ kind, address string }

// flow returns the file so far, with a reference in place of each secret.
func (r *handRecorder) flow() file {
	f, names := r.draft, map[string]string{}
	f.Secrets = maps.Clone(f.Secrets)
	start, _ := url.Parse(r.URL)
	refer := func(value string, s typedSecret) string {
		for n := 1; names[value] == ""; n++ {
			if name := strings.TrimSuffix(fmt.Sprint(s.kind, "_", n), "_1"); !slices.Contains(slices.Collect(maps.Values(names)), name) {
				names[value] = name
			}
		}
		if f.Secrets == nil {
			f.Secrets = map[string][]string{}
		}
		if site, name := hosts.SiteAndPort(s.address), names[value]; !slices.Contains(f.Secrets[name], site) {
			f.Secrets[name] = append(f.Secrets[name], site)
		}
		return "${secret." + names[value] + "}"
	}
	if password, has := start.User.Password(); has {
		settings := settingsOf(r.Options)
		settings.BasicAuth, f.Browser = start.User.Username()+":"+refer(password, typedSecret{"SITE_PASSWORD", r.URL}), &settings
		start.User = nil
	}
	f.URL = &address{Text: start.String()}
	for _, s := range r.steps {
		if secret, is := r.typed[s.Fill]; is && s.Fill.Value != "" {
			s = clone(s)
			s.Fill.Value = refer(s.Fill.Value, secret)
		}
		f.Steps = append(f.Steps, s)
	}
	// The start URL's site needs no mention, and one that is not named follows the url to another host.
	maps.DeleteFunc(f.Secrets, func(_ string, sites []string) bool { return slices.Equal(sites, []string{hosts.SiteAndPort(r.URL)}) })
	if len(f.Secrets) == 0 {
		f.Secrets = nil
	}
	f.Steps = yamlfile.Rewrite(generalise(f.Steps, nil), hider(names))
	r.address = cmp.Or(r.page.Document().URL, r.address)
	if end := r.routeOf(r.address); end != "" && !slices.ContainsFunc(f.Steps, func(s step) bool { return s.Expect != nil }) {
		f.Steps = append(f.Steps, step{Expect: &check{URL: &phrase{Words: end}}})
	}
	return f
}

// hider takes the secrets out of what the page has said too, such as a field that shows one or an address that carries it.
func hider(names map[string]string) func(key, text string) string {
	var pairs []string
	for _, value := range slices.SortedFunc(maps.Keys(names), func(a, b string) int { return len(b) - len(a) }) {
		if reference := "${secret." + names[value] + "}"; len(value) >= shortestHidden {
			pairs = append(pairs, reference, reference, value, reference, url.QueryEscape(value), reference)
		}
	}
	replacer := strings.NewReplacer(pairs...)
	return func(key, text string) string {
		if !slices.Contains([]string{"value", "is", "text", "goto", "says", "appeared"}, key) {
			return text // A field called "password" keeps its name, even if that is the password too.
		}
		return urlpassword.Mask(replacer.Replace(text))
	}
}

func (r *handRecorder) save() error {
	if len(r.steps) == 0 {
		return nil
	}
	return textfile.Replace(r.Path, yamlfile.Marshal(r.flow()), 0o644)
}

func (r *handRecorder) secretNames(f file) []string {
	return slices.Sorted(maps.Keys((&flow{file: &f}).namedSecrets(nil)))
}
