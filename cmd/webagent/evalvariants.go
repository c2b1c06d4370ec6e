package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"webagent/internal/process/localmodel"

	"webagent/internal/text/optiontags"

	"github.com/google/shlex"
	"github.com/spf13/pflag"

	"webagent/evals"
	"webagent/model"
)

// variantFlags are the flags that a variant can set.
type variantFlags struct {
	set      *pflag.FlagSet
	modelSet *pflag.FlagSet
	model    modelFlags
	options  optionFlags
}

func (f *variantFlags) register() {
	f.set, f.modelSet = pflag.NewFlagSet("", pflag.ContinueOnError), pflag.NewFlagSet("", pflag.ContinueOnError)
	f.set.SortFlags, f.modelSet.SortFlags = false, false
	f.set.SetOutput(io.Discard)
	f.options.register(f.set, "instructions", "limits", "view_tokens", "behaviour", "assist", "detection")
	for _, limit := range optiontags.Of(&f.options.Options, "limits") {
		flag := f.set.Lookup(limit.Flag)
		flag.Usage, flag.DefValue = flag.Usage+" (default: the suite's)", flag.Value.String()
	}
	f.model.register(f.modelSet, &f.options)
	f.model.registerRescue(f.modelSet)
	f.set.AddFlagSet(f.modelSet)
}

// given returns the flags of a set that were given, in a fixed order.
func given(set *pflag.FlagSet, except ...string) (args []string) {
	set.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed || slices.Contains(except, flag.Name) {
			return
		}
		if list, ok := flag.Value.(pflag.SliceValue); ok && flag.Value.Type() == "stringArray" {
			for _, item := range list.GetSlice() {
				args = append(args, "--"+flag.Name+"="+item)
			}
			return
		}
		value := flag.Value.String()
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			value = strings.Join(list.GetSlice(), ",")
		}
		args = append(args, strings.TrimSuffix("--"+flag.Name+"="+value, map[string]string{"bool": "=true"}[flag.Value.Type()]))
	})
	return args
}

var variantName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]{0,39}$`)

func (f *variantFlags) variants(written []string, models *variantModels) (variants []evals.Variant, err error) {
	if written == nil {
		written = []string{"default"}
	}
	for _, each := range written {
		name, flags, _ := strings.Cut(each, "=")
		name = strings.TrimSpace(name)
		if !variantName.MatchString(name) || slices.ContainsFunc(variants, func(v evals.Variant) bool { return strings.EqualFold(v.Name, name) }) {
			return nil, fmt.Errorf("--variant %q: give each a name of its own, of letters, digits and dashes, as in --variant 'fast=--flash'", each)
		}
		v, err := f.variant(name, flags, models)
		if err != nil && each != "default" {
			err = fmt.Errorf("the variant %s: %w", name, err)
		}
		if err != nil {
			return nil, err
		}
		variants = append(variants, v)
	}
	return variants, nil
}

func (f *variantFlags) variant(name, flags string, models *variantModels) (v evals.Variant, err error) {
	own := &variantFlags{}
	own.register()
	args, err := shlex.Split(flags)
	if err == nil {
		err = own.set.Parse(args)
	}
	if err != nil || own.set.NArg() > 0 {
		return v, fmt.Errorf("%w: write it as in --variant 'fast=--flash --max-steps 20'", cmp.Or(err, fmt.Errorf("%q is not a flag", own.set.Arg(0))))
	}
	var overridden []string
	own.set.Visit(func(flag *pflag.Flag) { overridden = append(overridden, flag.Name) })
	_ = own.set.Parse(given(f.set, overridden...))
	_, err = own.options.resolve("")
	if err := cmp.Or(err, own.model.resolve()); err != nil {
		return v, err
	}
	instructions := own.options.Instructions
	// How the server is reached changes no result, and its address may hold a key.
	settings := append([]string{"--model=" + localmodel.FullName(own.options.Model)}, given(own.set, "model", "base-url", "model-header", "rpm", "model-timeout")...)
	if instructions != "" {
		settings = append(settings, fmt.Sprintf("(%.4x)", sha256.Sum256([]byte(instructions))))
	}
	key := fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(given(own.modelSet), " "))))
	resources := models.of(key, &own.model)
	v = evals.Variant{Name: name, Settings: strings.Join(settings, " "), ModelKey: key, Options: own.options.Options}
	// Variants that share a model may differ in this one.
	v.Rescue = models.of(key+" rescue "+own.options.RescueModel, &own.model).rescuer
	v.Models = func(ctx context.Context, seed int64) (main, fallback model.Model, err error) {
		if main, fallback, err = resources.models(ctx); err == nil {
			main, err = main.(*model.Client).Vary(func(c *model.Config) { c.Seed = cmp.Or(c.Seed, &seed) })
		}
		return main, fallback, err
	}
	return v, nil
}

// variantModels starts a model once, however many variants use it.
type variantModels struct{ open map[string]*sharedResources }

func (m *variantModels) of(key string, flags *modelFlags) *sharedResources {
	if m.open[key] == nil {
		m.open[key] = &sharedResources{model: flags}
	}
	return m.open[key]
}

func (m *variantModels) close() {
	for _, each := range m.open {
		each.close()
	}
}
