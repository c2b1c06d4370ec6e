package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/spf13/pflag"

	"webagent/internal/text/optiontags"
)

func parsed(t *testing.T, args ...string) (*optionFlags, *modelFlags) {
	set, options, models := pflag.NewFlagSet("", pflag.ContinueOnError), &optionFlags{}, &modelFlags{}
	set.SetOutput(io.Discard)
	options.register(set)
	models.register(set, options)
	if err := set.Parse(args); err != nil {
		t.Fatal(err)
	}
	return options, models
}

func TestEveryOptionIsAFlagOfRun(t *testing.T) {
	run := runCommand()
	for _, option := range optiontags.Of(&new(optionFlags).Options) {
		if run.Flags().Lookup(option.Flag) == nil {
			t.Errorf("%s has no flag: is its group, %s, new?", option.Name, option.Group)
		}
	}
}

func TestFlagsBecomeOptions(t *testing.T) {
	instructions := filepath.Join(t.TempDir(), "rules.txt")
	_ = os.WriteFile(instructions, []byte("\uFEFFBe brief.\r\nBe kind.\r\n"), 0o600)
	t.Setenv("PIN", "open-sesame")
	options, _ := parsed(t, "--instructions", instructions, "--temperature=0", "--guided=false", "--max-time=90s", "--header", "X-Team: a=b", "--secret", "PIN", "--expect", "url: /done")
	if _, err := options.resolve("shop.test"); err != nil {
		t.Fatal(err)
	}
	o := options.Options
	got := fmt.Sprintf("%q %v %v %v %v %v %d", o.Instructions, *o.Temperature, *o.Guided, o.Seed, o.Settings().MaxTime, o.Headers, len(o.Expect))
	if want := `"Be brief.\nBe kind." 0 false <nil> 1m30s [{shop.test X-Team a=b}] 1`; got != want || o.Secrets["PIN"].Value != "open-sesame" || os.Getenv("PIN") != "" {
		t.Errorf("got %s and %v", got, o.Secrets)
	}
	options, _ = parsed(t, "--time-zone", "Mars/Base")
	_, err := options.resolve("")
	holds(t, err, "--time-zone: ", "Europe/Oslo")
}

func TestAModelThatFailedToStartIsTriedAgain(t *testing.T) {
	t.Setenv("WEBAGENT_HOME", t.TempDir())
	t.Setenv("WEBAGENT_LLAMA_SERVER", "/none")
	options, models := parsed(t, "--model", "scripted", "--fallback-model", "local", "--base-url", "http://127.0.0.1:1")
	if err := models.resolve(); err != nil {
		t.Fatal(err)
	}
	shared := &sharedResources{model: models}
	defer shared.close()
	_, _, err := shared.models(context.Background())
	holds(t, err, "needs llama-server")
	options.FallbackModel = "other"
	if main, fallback, err := shared.models(context.Background()); err != nil || main == nil || fallback == nil {
		t.Errorf("the second try gave %v, %v, %v", main, fallback, err)
	}
}
