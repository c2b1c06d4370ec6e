package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"time"

	"webagent/flow"
)

// Header is an extra request header for one host.
type Header struct {
	Host  string `json:"host,omitempty" maxLength:"300" doc:"Default: that of the start URL."`
	Name  string `json:"name" maxLength:"200"`
	Value string `json:"value" maxLength:"16000"`
}

// BasicAuth signs in to one host.
type BasicAuth struct {
	Host     string `json:"host,omitempty" maxLength:"300" doc:"Default: that of the start URL."`
	User     string `json:"user" maxLength:"1000"`
	Password string `json:"password" maxLength:"4096"`
}

// Secret is a value and where it may go.
type Secret struct {
	Value string   `json:"value" minLength:"1" maxLength:"4096"`
	Hosts []string `json:"hosts,omitempty" maxItems:"100" doc:"Where it may be typed. Default: the site of the start URL."`
}

// Duration is a time.Duration that JSON has as a number of seconds, or as a text with its unit.
type Duration time.Duration

// MarshalJSON implements json.Marshaler.
func (d Duration) MarshalJSON() ([]byte, error) { return json.Marshal(time.Duration(d).Seconds()) }

// UnmarshalJSON implements json.Unmarshaler.
func (d *Duration) UnmarshalJSON(text []byte) error {
	var seconds float64
	if json.Unmarshal(text, &seconds) == nil {
		*d = Duration(seconds * float64(time.Second))
		return nil
	}
	parsed, err := time.ParseDuration(cmp.Or(string(bytes.Trim(text, `"`)), "0"))
	if err != nil {
		return errors.New("a time is a number of seconds, or a text such as 30s or 5m")
	}
	*d = Duration(parsed)
	return nil
}

// Checks is a list of checks, each of them in JSON: a text, or an object as in a flow. Expect makes one.
type Checks []json.RawMessage

// Expect returns checks from texts to look for, or from checks as a flow writes them, such as "url: /done".
func Expect(written ...string) (checks Checks) {
	for _, each := range written {
		text, _ := json.Marshal(each)
		checks = append(checks, text)
	}
	return checks
}

// UnmarshalJSON also takes one check that is in no list.
func (c *Checks) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*[]json.RawMessage)(c)) != nil {
		*c = Checks{bytes.Clone(text)}
	}
	return nil
}

// Parse reads the checks. Its error is an *OptionError.
func (c Checks) Parse() (checks []flow.Check, err error) {
	for i, written := range c {
		var text string
		_ = json.Unmarshal(written, &text) // An object in JSON is one in YAML too.
		check, err := flow.ParseCheck("check", cmp.Or(text, string(written)))
		if err != nil {
			return nil, &OptionError{Option: "expect", Item: &i, Err: err}
		}
		checks = append(checks, check)
	}
	return checks, nil
}
