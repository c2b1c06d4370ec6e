package loop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"webagent/browser"
	"webagent/fingerprint"
	"webagent/internal/safety/untrusted"
	"webagent/internal/text/schemas"
	"webagent/model"
)

// Tool is a tool of the caller's own.
type Tool struct {
	Name        string
	Description string
	// Schema is the JSON Schema of the arguments, which are checked against it before Run is called.
	Schema json.RawMessage
	// ReadOnly says that it changes nothing, so it may run at the same time as other such tools.
	ReadOnly bool
	// Run returns what the model is told. A *ToolError goes to the model too. Any other error ends the turn.
	Run func(ctx context.Context, arguments json.RawMessage) (string, error)
}

// ToolError is a failure for the model to deal with. Its message should say what happened and what to try.
type ToolError struct {
	Message string
	// Broken says that the tool failed and not the model. After three in a row, the tool is refused for 30 seconds.
	Broken bool
}

func (e *ToolError) Error() string { return e.Message }

func mistake(format string, args ...any) *ToolError {
	return &ToolError{Message: fmt.Sprintf(format, args...)}
}

// tool is a Tool, or a built-in one, which also has the turn at hand.
type tool struct {
	model.Tool
	params   []param
	readOnly bool
	// kind is how the detector counts it. Tools without one are left out.
	kind fingerprint.Kind
	run  func(ctx context.Context, t *turn, args arguments) (effect, error)
}

// effect is what a call came to.
type effect struct {
	text    string
	outcome *browser.Outcome
	image   []byte
	found   []browser.Element
	claim   *claim
	// shows is what a page, a file or a tool gave to read, without the call's own words.
	shows string
	// step is for the detector. A tool sets only what it alone knows: the result, the time waited, progress.
	step fingerprint.Step
}

type param struct {
	name     string
	schema   string
	required bool
}

func required(name, schema string) param { return param{name, schema, true} }
func optional(name, schema string) param { return param{name, schema, false} }

const (
	aString  = `{"type":"string"}`
	aNumber  = `{"type":"number"}`
	aBoolean = `{"type":"boolean"}`
)

func oneOf(values ...string) string {
	return `{"type":"string","enum":["` + strings.Join(values, `","`) + `"]}`
}

func define(name, description string, params ...param) tool {
	var properties, needed []string
	for _, p := range params {
		properties = append(properties, strconv.Quote(p.name)+":"+p.schema)
		if p.required {
			needed = append(needed, strconv.Quote(p.name))
		}
	}
	schema := `{"type":"object","properties":{` + strings.Join(properties, ",") + `}`
	if needed != nil {
		schema += `,"required":[` + strings.Join(needed, ",") + `]`
	}
	return tool{Tool: model.Tool{Name: name, Description: description, Schema: json.RawMessage(schema + "}")}, params: params}
}

func (t tool) does(kind fingerprint.Kind, run func(context.Context, *turn, arguments) (effect, error)) tool {
	t.kind, t.run = kind, run
	return t
}

// arguments are read leniently: models write 3 for "3" and "true" for true.
type arguments struct {
	raw    json.RawMessage
	fields map[string]json.RawMessage
}

func (t tool) read(written string) (arguments, error) {
	args := arguments{raw: json.RawMessage(written)}
	if json.Unmarshal(args.raw, &args.fields) != nil {
		return args, mistake("The arguments are not a JSON object. Call %s again with valid JSON.", t.Name)
	}
	for _, p := range t.params {
		_, notNumber := strconv.ParseFloat(args.text(p.name), 64)
		_, notBoolean := strconv.ParseBool(args.text(p.name))
		switch {
		case !args.has(p.name) && p.required:
			return args, mistake("%s needs the argument %q.", t.Name, p.name)
		case !args.has(p.name) || (args.text(p.name) == "" && !p.required):
		case p.name == "replace" && slices.Contains([]string{"true", "false"}, string(args.fields[p.name])):
			return args, mistake("replace is the piece of text to swap. To replace everything, leave it out.")
		case p.schema == aNumber && (notNumber != nil || !json.Valid([]byte(args.text(p.name)))):
			return args, mistake("The argument %q is a number.", p.name)
		case p.schema == aBoolean && notBoolean != nil:
			return args, mistake("The argument %q is true or false.", p.name)
		}
	}
	return args, nil
}

func (a arguments) has(name string) bool {
	return a.fields[name] != nil && string(a.fields[name]) != "null"
}

func (a arguments) text(name string) (text string) {
	if a.has(name) && json.Unmarshal(a.fields[name], &text) != nil {
		return string(a.fields[name])
	}
	return text
}

func (a arguments) number(name string) float64 {
	number, _ := strconv.ParseFloat(a.text(name), 64)
	return min(max(number, -1e9), 1e9)
}

func (a arguments) flag(name string) bool {
	on, _ := strconv.ParseBool(a.text(name))
	return on
}

// keys reads a list of keys, or one, as a chord.
func (a arguments) keys(name string) string {
	var keys []string
	if json.Unmarshal([]byte(a.text(name)), &keys) != nil {
		return a.text(name)
	}
	return strings.Join(keys, "+")
}

// stepFor names a call for the detector: by what its refs mean, since a rebuilt page has new ones.
func (t tool) stepFor(p page, args arguments) fingerprint.Step {
	step := fingerprint.Step{Kind: t.kind, Action: t.Name, Args: map[string]string{}, Again: t.params != nil && args.flag("again")}
	for name := range args.fields {
		value := args.text(name)
		known := t.params == nil || slices.ContainsFunc(t.params, func(p param) bool { return p.name == name })
		if !known || (name == "again" && t.params != nil) || value == "" || value == "false" || value == "[]" || (name == "button" && value == "left") || (name == "count" && value == "1") {
			continue
		}
		if t.params == nil || !slices.Contains([]string{"ref", "to", "next"}, name) {
			step.Args[name] = value
			continue
		}
		element, ok := p.Element(value)
		switch {
		case name != "ref" && ok:
			step.Args[name] = fmt.Sprint(element, element.Row, element.Nth)
		case name != "ref":
			step.Args[name] = value
		case ok:
			step.Target, step.Place = element.String(), strings.TrimSpace(fmt.Sprintf("%s #%d", element.Row, element.Nth+1))
		default:
			step.Target = "an element that is not on the page"
		}
	}
	return step
}

var toolName = regexp.MustCompile(`^[\w-]{1,64}$`)

func checkTools(tools []Tool) error {
	taken := map[string]bool{}
	for _, builtIn := range slices.Concat(pageTools(allMeans), agentTools(Settings{Ask: true})) {
		taken[builtIn.Name] = builtIn.Name != "extract" // A caller's own tool of that name is older, and takes its place.
	}
	for _, own := range tools {
		if !toolName.MatchString(own.Name) || taken[own.Name] || own.Run == nil {
			return fmt.Errorf("the tool %q needs a function, and a name of letters, digits and underscores that no other tool has", own.Name)
		}
		if _, err := schemas.Compile(own.Schema); err != nil {
			return fmt.Errorf("the tool %q: %w", own.Name, err)
		}
		taken[own.Name] = true
	}
	return nil
}

func toolsFor(settings Settings, s *Session) []tool {
	tools := pageTools(means{vision: settings.Vision, files: len(s.page.Files()) > 0, downloads: s.page.KeepsDownloads()})
	for _, own := range s.config.Tools {
		tools = append(slices.DeleteFunc(tools, func(each tool) bool { return each.Name == own.Name }), adopt(own))
	}
	tools = withScript(tools, s.page)
	if settings.LookOnly {
		tools = slices.DeleteFunc(tools, func(each tool) bool { return !each.readOnly })
	}
	return append(tools, agentTools(settings)...)
}

// adopt counts a caller's tool as a probe: it is of use for as long as it returns something new.
func adopt(own Tool) tool {
	schema, _ := schemas.Compile(own.Schema)
	adopted := tool{Tool: model.Tool{Name: own.Name, Description: own.Description, Schema: own.Schema}, readOnly: own.ReadOnly}
	return adopted.does(fingerprint.Probe, func(ctx context.Context, t *turn, args arguments) (effect, error) {
		if faults := schemas.Mismatch(schema, args.raw); faults != "" {
			return effect{}, mistake("The arguments do not fit: %s.", untrusted.Escape(faults))
		}
		text, err := own.Run(ctx, args.raw)
		if failure, ok := errors.AsType[*ToolError](err); ok {
			err = &ToolError{t.page.Mask(failure.Message), failure.Broken}
		}
		text = t.page.Mask(text)
		return effect{text: text, shows: text, step: fingerprint.Step{Result: text}}, err
	})
}
