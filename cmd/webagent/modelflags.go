package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"webagent/internal/process/localmodel"
	"webagent/internal/process/status"
	"webagent/model"
)

var errNoModel = errors.New("no model is set: use --model local to download a small open model (1.9 GB) and run it here, " +
	"or name one with --model and its server with OPENAI_BASE_URL and OPENAI_API_KEY")

type modelFlags struct {
	set           *pflag.FlagSet
	config        model.Config
	fallback      string
	temperature   float64
	seed          int64
	prices        []float64
	contextWindow int
}

func (f *modelFlags) register(set *pflag.FlagSet) {
	f.set = set
	set.StringVar(&f.config.Model, "model", "", "the model's `name`, or local, local:REPO or a GGUF file to run one here (default $WEBAGENT_MODEL)")
	set.StringVar(&f.config.BaseURL, "base-url", "", "`URL` of an OpenAI-compatible server (default $OPENAI_BASE_URL, else OpenAI's)")
	set.StringVar((*string)(&f.config.API), "api", "", "`protocol`: chat or responses (default responses for OpenAI's server, else chat)")
	set.StringVar(&f.fallback, "fallback-model", "", "`name` of the model that takes over when the retries run out")
	set.BoolVar(&f.config.Guided, "guided", false, "hold each reply to one thought and one call, which suits small models (default for a local model)")
	set.IntVar(&f.config.RPM, "rpm", 0, "at most this many `requests` a minute")
	set.DurationVar(&f.config.Stall, "model-timeout", 0, "how long the server may send nothing (default 3m, 20m for a local model)")
	set.IntVar(&f.contextWindow, "context-window", 0, "the model's size in `tokens` (default 64000, 16384 for a local model)")
	set.Float64Var(&f.temperature, "temperature", 0, "sampling temperature (default: the server's)")
	set.Int64Var(&f.seed, "seed", 0, "sampling seed (default: the server's)")
	set.StringVar(&f.config.ReasoningEffort, "reasoning-effort", "", "`effort` of a reasoning model, such as none, low or high")
	set.Float64SliceVar(&f.prices, "prices", nil, "`prices` of a million tokens as INPUT,OUTPUT[,CACHED], to report cost")
	set.Lookup("prices").DefValue = ""
}

// resolve adds the environment's settings and checks the whole. It starts nothing.
func (f *modelFlags) resolve() error {
	c := &f.config
	c.Model = strings.TrimSpace(cmp.Or(c.Model, os.Getenv("WEBAGENT_MODEL")))
	c.BaseURL, c.APIKey = cmp.Or(c.BaseURL, os.Getenv("OPENAI_BASE_URL")), os.Getenv("OPENAI_API_KEY")
	c.API = model.API(strings.ToLower(string(c.API)))
	if c.Model == "" {
		return errNoModel
	}
	if f.set.Changed("temperature") {
		c.Temperature = &f.temperature
	}
	if f.set.Changed("seed") {
		c.Seed = &f.seed
	}
	switch p := f.prices; {
	case len(p) == 2 && min(p[0], p[1]) >= 0:
		c.Prices = model.Prices{Input: p[0], Output: p[1], Cached: p[0]}
	case len(p) == 3 && min(p[0], p[1], p[2]) >= 0:
		c.Prices = model.Prices{Input: p[0], Output: p[1], Cached: p[2]}
	case p != nil:
		return errors.New("--prices takes two or three amounts, such as 0.40,1.60,0.10 for input, output and cached input")
	}
	for _, name := range []string{c.Model, f.fallback} {
		config := *c
		if config.Model = name; f.isLocal(name) {
			config.BaseURL, f.contextWindow = "http://127.0.0.1", cmp.Or(f.contextWindow, localmodel.DefaultContext)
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

func (f *modelFlags) isLocal(name string) bool { return localmodel.Is(name, f.config.BaseURL != "") }

func (f *modelFlags) localOptions(name string) localmodel.Options {
	return localmodel.Options{Name: name, Folder: filepath.Join(home(), "models"), Context: f.contextWindow, Status: status.New(os.Stderr, canRedraw(os.Stderr))}
}

// openBoth returns the model, and its fallback or nil.
func (f *modelFlags) openBoth(ctx context.Context, closing *closers) (main, fallback model.Model, err error) {
	if main, err = f.open(ctx, f.config.Model, closing); err == nil && f.fallback != "" {
		fallback, err = f.open(ctx, f.fallback, closing)
	}
	return main, fallback, err
}

// open returns a client for the named model, after starting its server if it is a local one.
func (f *modelFlags) open(ctx context.Context, name string, closing *closers) (model.Model, error) {
	config := f.config
	if config.Model = name; f.isLocal(name) {
		server, err := localmodel.Start(ctx, f.localOptions(name))
		if err != nil {
			return nil, err
		}
		closing.add(server.Stop)
		config.Model, config.BaseURL, config.APIKey = server.Model, server.BaseURL, server.APIKey
		config.Guided = config.Guided || (!f.set.Changed("guided") && config.API != model.Responses)
		config.Prefill = true
		// A CPU can take minutes to read a prompt before its first word.
		config.Stall = cmp.Or(config.Stall, 20*time.Minute)
	}
	client, err := model.New(config)
	if err != nil {
		return nil, err
	}
	closing.add(client.Close)
	return client, nil
}
