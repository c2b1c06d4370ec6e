package request

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"webagent/internal/safety/urlpassword"
	"webagent/internal/text/tokens"
)

const settingTokens = 200

// Setting is a field of a request, as anyone who may see its run may see it.
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// shownTexts are the fields whose text is shown. Of any other that is no number or switch, it is said only that it was given.
var shownTexts = []string{
	"instructions", "schema", "expect", "approve", "once", "observer", "verify", "model", "fallback_model", "rescue_model", "reasoning_effort",
	"allow", "viewport", "locale", "time_zone", "files", "screenshots",
}

// Masker returns what hides the request's secrets in a text. The request must have been checked.
func (r Request) Masker() func(string) string {
	vault, _ := r.Common().vault()
	return func(text string) string { return urlpassword.Mask(vault.Mask(text)) }
}

// Shown lists the options that were given, by name. It has no secret, header value, password, variable's value or login state.
func (r Request) Shown() (settings []Setting) {
	var given map[string]json.RawMessage
	encoded, _ := json.Marshal(r.Common())
	_ = json.Unmarshal(encoded, &given)
	values, mask := r.namesOnly(), r.Masker()
	for name, written := range given {
		if _, named := values[name]; !named {
			values[name] = shownValue(name, written)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if values[name] != "" {
			settings = append(settings, Setting{name, tokens.Shorten(mask(values[name]), settingTokens)})
		}
	}
	return settings
}

func (r Request) namesOnly() map[string]string {
	o := r.Common()
	var headers []string
	for _, h := range o.Headers {
		headers = append(headers, h.Name)
	}
	values := map[string]string{"secrets": strings.Join(slices.Sorted(maps.Keys(o.Secrets)), ", "), "headers": strings.Join(headers, ", ")}
	if o.Webhook != nil {
		if u, err := url.Parse(o.Webhook.URL); err == nil {
			values["webhook"] = u.Host // The rest may hold a token.
		}
	}
	if r.Flow != nil {
		values["vars"] = strings.Join(slices.Sorted(maps.Keys(r.Flow.Vars)), ", ")
		if r.Flow.Frozen {
			values["frozen"] = "true"
		}
	}
	return values
}

func shownValue(name string, written json.RawMessage) string {
	var value any
	_ = json.Unmarshal(written, &value)
	switch value.(type) {
	case bool, float64:
		return string(written)
	}
	var list []string
	switch text, isText := value.(string); {
	case !slices.Contains(shownTexts, name):
		return "given"
	case isText:
		return text
	case json.Unmarshal(written, &list) == nil:
		return strings.Join(list, ", ")
	}
	return string(written)
}
