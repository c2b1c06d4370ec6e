package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"webagent/browser"

	"github.com/spf13/pflag"

	"webagent/agent"
	"webagent/internal/text/optiontags"
	"webagent/internal/text/textfile"
)

// optionFlags makes flags of the fields of agent.Options.
type optionFlags struct {
	agent.Options
	// readers finish the options whose flags name a file or a variable, or have a syntax of their own.
	readers []func() error
	// flags has each option's flag, by the option's name.
	flags map[string]*pflag.Flag
}

// register adds the flags of the options and groups that have these names.
func (f *optionFlags) register(set *pflag.FlagSet, names ...string) {
	if f.flags == nil {
		f.flags = map[string]*pflag.Flag{}
	}
	for _, option := range optiontags.Of(&f.Options, names...) {
		if f.flags[option.Name] != nil {
			continue
		}
		f.define(set, option)
		flag := set.Lookup(option.Flag)
		f.flags[option.Name] = flag
		if option.Default != "" {
			// The help shows the default, and the option stays unset so that a suite's limit can stand in for it.
			_ = flag.Value.Set(option.Default)
			flag.DefValue = flag.Value.String()
			option.Value.SetZero()
		}
	}
}

func (f *optionFlags) define(set *pflag.FlagSet, option optiontags.Option) {
	name, usage := option.Flag, usageOf(option)
	switch field := option.Value.Addr().Interface().(type) {
	case *bool:
		set.BoolVar(field, name, false, usage)
	case *int:
		set.IntVar(field, name, 0, usage)
	case *agent.Duration:
		set.DurationVar((*time.Duration)(field), name, 0, usage)
	case *[]string:
		set.StringArrayVar(field, name, nil, usage+" (repeatable)")
	case **bool:
		setIfGiven(f, option, field, set.Bool(name, false, usage))
	case *float64:
		set.Float64Var(field, name, 0, usage)
	case **float64:
		setIfGiven(f, option, field, set.Float64(name, 0, usage))
	case **int64:
		setIfGiven(f, option, field, set.Int64(name, 0, usage))
	case *string:
		if option.Arg == "file" {
			readLater(f, field, set.String(name, "", usage), readText)
		} else {
			set.StringVar(field, name, "", usage)
		}
	case *json.RawMessage:
		readLater(f, field, set.String(name, "", usage), func(path string) (json.RawMessage, error) { return readJSON(option.Name, path) })
	case *agent.Checks:
		readLater(f, field, set.StringArray(name, nil, usage+" (repeatable)"), func(written []string) (agent.Checks, error) { return agent.Expect(written...), nil })
	case *[]agent.Header:
		readLater(f, field, set.StringArray(name, nil, usage+", as '[HOST=]Name: value' (repeatable)"), parseHeaders)
	case *[]agent.BasicAuth:
		readLater(f, field, set.StringArray(name, nil, usage+", as [HOST=]user:password (repeatable)"), parseLogins)
	case *map[string]agent.Secret:
		readLater(f, field, set.StringArray(name, nil, usage+". It is read from the environment: write NAME[@HOST,…] (repeatable)"), readSecrets)
	default:
		panic(fmt.Sprintf("no flag takes a %s", reflect.TypeOf(field).Elem()))
	}
}

// usageOf puts an option's help in pflag's form, where the word in back quotes stands for the value.
func usageOf(option optiontags.Option) string {
	usage := strings.TrimSuffix(strings.ToLower(option.Doc[:1])+option.Doc[1:], ".")
	switch option.Arg {
	case "":
		return usage
	case "file":
		return "`file` with " + usage
	}
	return strings.Replace(usage, option.Arg, "`"+option.Arg+"`", 1)
}

func setIfGiven[T any](f *optionFlags, option optiontags.Option, field **T, given *T) {
	f.readers = append(f.readers, func() error {
		if f.flags[option.Name].Changed {
			*field = given
		}
		return nil
	})
}

func readLater[Field, Given any](f *optionFlags, field *Field, given *Given, read func(Given) (Field, error)) {
	f.readers = append(f.readers, func() (err error) {
		*field, err = read(*given)
		return err
	})
}

// resolve reads what the flags name, and checks the options. It returns the start URL, which may be empty, in full.
func (f *optionFlags) resolve(startURL string) (start string, err error) {
	for _, read := range f.readers {
		if err := read(); err != nil {
			return "", err
		}
	}
	f.Options, start, err = f.Resolve(startURL)
	bad, ok := errors.AsType[*agent.OptionError](err)
	if !ok {
		return start, err
	}
	if hint := f.hostHint(bad.Option, startURL); hint != "" {
		return "", fmt.Errorf("%w; %s", bad.Err, hint)
	}
	if flag := f.flags[bad.Option]; flag != nil {
		return "", fmt.Errorf("--%s: %w", flag.Name, bad.Err)
	}
	return "", fmt.Errorf("the start URL: %w", bad.Err)
}

// hostHint says how to name a host on the command line, if the option is at fault for lack of one.
func (f *optionFlags) hostHint(option, startURL string) string {
	if startURL != "" {
		return ""
	}
	for name, secret := range f.Secrets {
		if option == "secrets" && secret.Hosts == nil {
			return "give --url, or write --secret " + name + "@example.com"
		}
	}
	if (option == "headers" || option == "basic_auth") && slices.ContainsFunc(f.PageOptions().Headers, func(h browser.Header) bool { return h.Host == "" }) {
		return "give a start URL, or put HOST= before it"
	}
	return ""
}

// refuseZeros is for the commands where 0 would read as "none", and give the default.
func (f *optionFlags) refuseZeros() error {
	for _, option := range optiontags.Of(&f.Options, "max_steps", "patience", "approve_timeout") {
		if flag := f.flags[option.Name]; flag != nil && flag.Changed && option.Value.IsZero() {
			return fmt.Errorf("--%s must be above 0", flag.Name)
		}
	}
	return nil
}

const (
	maxTextFileBytes   = 64 << 10
	maxLoginStateBytes = 64 << 20
)

func readText(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	text, err := textfile.Read(path, maxTextFileBytes)
	return strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n")), cmp.Or(err, textfile.CheckUTF8(path, text))
}

func readJSON(option, path string) (json.RawMessage, error) {
	switch {
	case path == "":
		return nil, nil
	case option == "load_state":
		return textfile.ReadJSON(path, maxLoginStateBytes)
	}
	return textfile.ReadJSON(path, maxTextFileBytes)
}
