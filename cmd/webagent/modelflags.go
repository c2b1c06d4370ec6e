package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"webagent/cmd/webagent/internal/terminal"

	"github.com/spf13/pflag"

	"webagent/internal/process/localmodel"
	"webagent/internal/process/status"
	"webagent/model"
)

var errNoModel = errors.New("no model is set: use --model local to download a small open model (1.9 GB) and run it here, " +
	"or name one with --model, and set OPENAI_API_KEY or ANTHROPIC_API_KEY, or OPENAI_BASE_URL for another server")

// modelFlags say how to reach the model server. Which model it runs, and how, is among the options.
type modelFlags struct {
	options              *optionFlags
	server               model.Config
	prices, rescuePrices []float64
	headers              []string
	// notify is told what the server has forced, in place of the terminal.
	notify func(text string)
}

// register adds the model's options too.
func (f *modelFlags) register(set *pflag.FlagSet, options *optionFlags) {
	f.options = options
	options.register(set, "model")
	set.Lookup("model").Usage = "the model's `name`, or local, local:REPO or a GGUF file to run one here (default $WEBAGENT_MODEL)"
	set.StringVar(&f.server.BaseURL, "base-url", "", "`URL` of the model's server (default $OPENAI_BASE_URL, else OpenAI's, or Anthropic's for Claude)")
	set.StringArrayVar(&f.headers, "model-header", nil, "a `header` for the model's server, as 'Name: value' or 'Name: ${env.VARIABLE}', kept secret (repeatable)")
	set.StringVar((*string)(&f.server.API), "api", "", "`protocol`: chat, responses or anthropic (default: responses at OpenAI, anthropic at Anthropic, else chat)")
	set.IntVar(&f.server.RPM, "rpm", 0, "at most this many `requests` a minute")
	set.DurationVar(&f.server.Stall, "model-timeout", 0, "how long the server may send nothing (default 3m, 20m for a local model)")
	set.Float64SliceVar(&f.prices, "prices", nil, "`prices` of a million tokens as INPUT,OUTPUT[,CACHED[,CACHE_WRITE]], to report cost")
	set.Lookup("prices").DefValue = ""
}

// registerRescue is for the commands that take --rescue-model.
func (f *modelFlags) registerRescue(set *pflag.FlagSet) {
	set.Float64SliceVar(&f.rescuePrices, "rescue-prices", nil, "the rescue model's `prices`, written as for --prices")
	set.Lookup("rescue-prices").DefValue = ""
}

func setPrices(c *model.Config, flag string, p []float64) error {
	c.Prices, c.CacheWriteRate = model.Prices{}, 0
	if p == nil {
		return nil
	} else if len(p) < 2 || len(p) > 4 || slices.Min(p) < 0 {
		return errors.New(flag + " takes two to four amounts, such as 0.40,1.60,0.10 for input, output and cached input, and then writing to the cache")
	}
	c.Prices = model.Prices{Input: p[0], Output: p[1], Cached: p[0]}
	if len(p) > 2 {
		c.Prices.Cached = p[2]
	}
	if len(p) > 3 && p[0] > 0 {
		c.CacheWriteRate = p[3] / p[0]
	}
	return nil
}

// resolve adds the environment's settings and checks the whole, once the options are resolved. It starts nothing.
func (f *modelFlags) resolve() error {
	c, o := &f.server, f.options
	o.Model = strings.TrimSpace(cmp.Or(o.Model, os.Getenv("WEBAGENT_MODEL")))
	c.API = model.API(strings.ToLower(string(c.API)))
	if o.Model == "" {
		return errNoModel
	}
	var badHeader error
	c.Header, badHeader = modelHeaders(f.headers)
	if err := cmp.Or(badHeader, setPrices(c, "--prices", f.prices), setPrices(&model.Config{}, "--rescue-prices", f.rescuePrices)); err != nil {
		return err
	}
	for _, name := range []string{o.Model, o.FallbackModel, o.RescueModel} {
		config := f.configOf(name)
		if f.isLocal(name) {
			config.BaseURL, o.ContextWindow = "http://127.0.0.1", cmp.Or(o.ContextWindow, localmodel.DefaultContext)
			if _, _, err := localmodel.Locate(f.localOptions(name)); err != nil {
				return err
			}
		}
		if _, err := model.New(config); err != nil && name != "" {
			return err
		}
	}
	return nil
}

func (f *modelFlags) configOf(name string) model.Config {
	config := f.server
	config.Model = name
	config = config.FromEnvironment()
	main := f.server
	main.Model = f.options.Model
	if f.isLocal(name) || config.API != main.FromEnvironment().API {
		config.Header = nil // They are for the main model's server.
	}
	if f.isLocal(name) {
		config.Guided, config.Prefill = config.API != model.Responses, true
		// A CPU can take minutes to read a prompt before its first word.
		config.Stall = cmp.Or(config.Stall, 20*time.Minute)
	}
	return f.options.ModelConfig(config)
}

func (f *modelFlags) isLocal(name string) bool {
	return localmodel.Is(name, cmp.Or(f.server.BaseURL, os.Getenv("OPENAI_BASE_URL")) != "")
}

func (f *modelFlags) localOptions(name string) localmodel.Options {
	return localmodel.Options{Name: name, Folder: filepath.Join(home(), "models"), Context: f.options.ContextWindow, Status: status.New(os.Stderr, terminal.CanRedraw(os.Stderr))}
}

// openBoth returns the model, and its fallback or nil.
func (f *modelFlags) openBoth(ctx context.Context, closing *closers) (main, fallback model.Model, err error) {
	if main, err = f.open(ctx, f.configOf(f.options.Model), closing); err == nil && f.options.FallbackModel != "" {
		fallback, err = f.open(ctx, f.configOf(f.options.FallbackModel), closing)
	}
	return main, fallback, err
}

// openRescue returns nil if the options name none. --guided and --prices are the main model's.
func (f *modelFlags) openRescue(ctx context.Context, closing *closers) (model.Model, error) {
	name := f.options.RescueModel
	if name == "" {
		return nil, nil
	}
	config := f.configOf(name)
	config.Guided = config.Guided && f.isLocal(name)
	_ = setPrices(&config, "", f.rescuePrices) // resolve has checked them.
	return f.open(ctx, config, closing)
}

// open returns a client for a model, after starting its server if it is a local one.
func (f *modelFlags) open(ctx context.Context, config model.Config, closing *closers) (model.Model, error) {
	if f.isLocal(config.Model) {
		server, err := localmodel.Start(ctx, f.localOptions(config.Model))
		if err != nil {
			return nil, err
		}
		closing.add(server.Stop)
		config.Model, config.BaseURL, config.APIKey = server.Model, server.BaseURL, server.APIKey
	}
	client, err := model.New(config)
	if err != nil {
		return nil, err
	}
	client.OnNotice(warn)
	if f.notify != nil {
		client.OnNotice(f.notify)
	}
	closing.add(client.Close)
	return client, nil
}
