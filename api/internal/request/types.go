package request

import (
	"bytes"
	"encoding/json"
	"errors"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

const maxSeconds = 30 * 24 * 3600

// Duration is written as seconds, or with its unit as on the command line.
type Duration time.Duration

// Schema implements huma.SchemaProvider.
func (Duration) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{
		{Type: huma.TypeNumber, Description: "Seconds.", ExclusiveMinimum: new(0.0), Maximum: new(float64(maxSeconds))},
		{Type: huma.TypeString, Description: "Such as 30s, 5m or 1h30m.", Pattern: `^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$`},
	}}
}

// MarshalJSON implements json.Marshaler.
func (d Duration) MarshalJSON() ([]byte, error) { return json.Marshal(time.Duration(d).Seconds()) }

// UnmarshalJSON implements json.Unmarshaler.
func (d *Duration) UnmarshalJSON(text []byte) error {
	var seconds float64
	if json.Unmarshal(text, &seconds) == nil {
		*d = Duration(seconds * float64(time.Second))
		return nil
	}
	parsed, err := time.ParseDuration(string(bytes.Trim(text, `"`)))
	if *d = Duration(parsed); err != nil {
		return errors.New("a time is a number of seconds, or a text such as 30s or 5m")
	}
	return nil
}

// Checks is one check or a list of them. Each is a text to look for, or an object as in a flow.
type Checks []json.RawMessage

// Schema implements huma.SchemaProvider.
func (Checks) Schema(huma.Registry) *huma.Schema {
	one := []*huma.Schema{{Type: huma.TypeString, MinLength: new(1)}, {Type: huma.TypeObject, AdditionalProperties: true}}
	return &huma.Schema{OneOf: append([]*huma.Schema{{Type: huma.TypeArray, MaxItems: new(100), Items: &huma.Schema{OneOf: one}}}, one...)}
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Checks) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*[]json.RawMessage)(c)) != nil {
		*c = Checks{bytes.Clone(text)}
	}
	return nil
}
