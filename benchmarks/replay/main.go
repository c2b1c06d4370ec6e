// Command replay plays an eval's episodes again from the replies that the model gave then, and asks a live model
// only from the first warning of the ladder on. So a change to the ladder or to the doubts is measured for a fraction of an eval's cost.
//
//	go run ./benchmarks/replay -suite miniwob -model NAME -base-url URL -out FOLDER [flags] EVAL_FOLDER...
//
// The pages are real, and the episodes are graded anew. The folder that it writes is an eval's, with a report.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"webagent/agent"
	"webagent/browser"
	"webagent/evals"
	"webagent/model"
)

var (
	suiteName = flag.String("suite", "miniwob", "the suite that was played: miniwob, builtin, a YAML file, or the folder of WebArena-Infinity")
	modelName = flag.String("model", "", "the live model, which is guided")
	baseURL   = flag.String("base-url", "", "its server")
	out       = flag.String("out", "replay-results", "folder for the results; a second run carries on in it")
	maxSteps  = flag.Int("max-steps", 0, "limit on steps (default: the suite's)")
	wordings  = flag.Bool("wordings", false, "play only the episodes that got stuck, with each wording of the nudge, for two steps after it")
	verify    = flag.String("verify", "rules", "how claims of success are questioned: rules or judge")
	withOff   = flag.Bool("off", false, "play each episode with the ladder off too")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	recordings, err := readRecordings(flag.Args())
	if err != nil {
		return err
	}
	suite, err := openSuite(ctx)
	if err != nil {
		return err
	}
	live, err := model.New(model.Config{Model: *modelName, BaseURL: *baseURL, Guided: true, Seed: new(int64(1)), Stall: time.Hour})
	if err != nil {
		return err
	}
	chrome, err := browser.Launch(ctx, browser.Options{})
	if err != nil {
		return err
	}
	defer chrome.Close()
	folder, err := evals.OpenFolder(*out, suite, variants(recording{}, live), true)
	if err != nil {
		return err
	}
	defer folder.Close()
	for _, r := range recordings {
		if *wordings && r.Rungs == nil {
			continue
		}
		one, err := suite.Select(evals.Selection{Names: []string{r.Task}})
		if err == nil {
			err = one.Prepare(ctx)
		}
		if err != nil {
			return err
		}
		err = one.Run(ctx, folder, evals.Options{
			Browser: func(context.Context) (*browser.Browser, error) { return chrome, nil }, Variants: variants(r, live), Seeds: []int64{r.Seed},
			OnEpisode: func(e evals.Episode) {
				fmt.Printf("%s, %s: %s in %d steps (was: %s in %d), rungs %v, %d doubts\n", e.Task, e.Variant, e.Verdict(), e.Steps, r.Verdict(), r.Steps, e.Rungs, len(e.Doubts))
			},
		})
		if err != nil {
			return err
		}
	}
	return folder.Publish()
}

func openSuite(ctx context.Context) (*evals.Suite, error) {
	cache := filepath.Join(*out, "downloads")
	info, missing := os.Stat(*suiteName)
	switch {
	case *suiteName == "builtin":
		return evals.Builtin()
	case *suiteName == "miniwob":
		return evals.MiniWoB(ctx, "", cache)
	case missing != nil:
		return nil, errors.Join(errors.New("there is no such suite"), missing)
	case info.IsDir():
		return evals.Infinity(*suiteName, cache)
	}
	return evals.Load(*suiteName)
}

func variants(r recording, live model.Model) (all []evals.Variant) {
	add := func(name string, off bool, p player) {
		p.recording, p.live = r, live
		all = append(all, evals.Variant{
			Name: name, Options: agent.Options{MaxSteps: *maxSteps, ContextWindow: 16384, NoLoopDetection: off, Verify: *verify},
			Models: func(context.Context, int64) (main, fallback model.Model, err error) { return &p, nil, nil },
		})
	}
	if *wordings {
		for _, w := range nudges {
			add(w.name, false, player{wording: w.text, liveReplies: 2})
		}
		return all
	}
	add("on", false, player{})
	if *withOff {
		add("off", true, player{})
	}
	return all
}
