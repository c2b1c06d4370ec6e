// Package evals measures the agent: it plays a suite's tasks, lets the page's state grade each episode, and sums up.
package evals

import (
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"webagent/evals/internal/miniwob"
	"webagent/internal/text/spelling"
	"webagent/internal/text/yamlfile"
)

const suiteVersion = 1

// Suite is a set of tasks.
type Suite struct {
	Name  string
	tasks []*suiteTask
	// provide gets what the chosen tasks of a public benchmark need.
	provide func(ctx context.Context, chosen []*suiteTask) error
}

// Prepare makes sure that the programs which the tasks need can be run. Call it before Run or Prove.
func (s *Suite) Prepare(ctx context.Context) error {
	if s.provide != nil {
		return s.provide(ctx, s.tasks)
	}
	for _, task := range s.tasks {
		for _, c := range []*command{task.Site.Command, task.Command} {
			if c == nil {
				continue
			}
			if _, err := c.program(); err != nil {
				return err
			}
		}
	}
	return nil
}

// TaskNames lists the tasks, in their order.
func (s *Suite) TaskNames() (names []string) {
	for _, task := range s.tasks {
		names = append(names, task.Name)
	}
	return names
}

type suiteFile struct {
	Version int    `key:"version" doc:"The format's version: 1."`
	Name    string `key:"name" doc:"The suite's name in reports."`
	limits
	calendar
	Site  *site        `key:"site" doc:"The site of the tasks that name none."`
	Tasks []*suiteTask `key:"tasks,required" doc:"A list of tasks."`
}

// Validate is called by the reader.
func (f *suiteFile) Validate() error { return f.check() }

type limits struct {
	MaxSteps  int           `key:"max_steps" doc:"Limit on the model's replies."`
	MaxTime   time.Duration `key:"max_time" doc:"Limit on an episode's time."`
	MaxTokens int           `key:"max_tokens" doc:"Limit on an episode's tokens."`
}

// suiteTask is something to do, and how to tell that it was done.
type suiteTask struct {
	At    yamlfile.Place `json:"-"`
	Name  string         `key:"name,required" doc:"A name that no other task has."`
	Text  string         `key:"task,required" doc:"What the agent is asked to do."`
	Tags  []string       `key:"tags" doc:"Words for --tag." json:"-"`
	Site  *site          `key:"site" doc:"Its own site."`
	Path  string         `key:"start" doc:"The page to start on, relative to the site."`
	Files []string       `key:"files" doc:"Files that the agent may upload and read, relative to this file." json:",omitempty"`
	limits
	calendar
	Setup []yamlfile.Raw `key:"setup" doc:"A flow's steps, run before the agent begins."`
	graders
	Reference *reference `key:"reference" doc:"A way to do it, for --check." json:"-"`

	// unfair marks a benchmark's task whose grade says nothing of the agent. No sample has it.
	unfair bool
}

type reference struct {
	Steps  []yamlfile.Raw `key:"steps" doc:"A flow's steps."`
	Calls  []yamlfile.Raw `key:"calls" doc:"Calls of the model's tools, made after the steps."`
	Answer string         `key:"answer" doc:"The answer to give, as JSON if there is a schema."`
}

var taskName = regexp.MustCompile(`^[^\s\pC]\P{Cc}{0,79}$`)

// Validate is called by the reader.
func (t *suiteTask) Validate() error {
	switch {
	case !taskName.MatchString(t.Name):
		return errors.New("a task's name is one line of up to 80 characters")
	case strings.TrimSpace(t.Text) == "":
		return errors.New("the task is empty: say what to do")
	case t.MaxSteps > 10_000:
		return errors.New("max_steps is at most 10000")
	}
	if err := cmp.Or(t.check(), t.prepare()); err != nil {
		return err
	}
	for _, path := range t.filePaths() {
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return fmt.Errorf("there is no file %s: paths are relative to %s", path, filepath.Base(t.At.File))
		}
	}
	solution := cmp.Or(t.Reference, &reference{})
	_, err := readCalls(solution.Calls)
	return cmp.Or(checkSteps(t.Setup), checkSteps(solution.Steps), err)
}

func (t *suiteTask) filePaths() (paths []string) {
	for _, file := range t.Files {
		paths = append(paths, t.At.Beside(file))
	}
	return paths
}

// digest changes when anything does that could change an episode, the site's own content aside.
func (t *suiteTask) digest() string {
	text, _ := json.Marshal(t)
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

// Load reads a suite file.
func Load(path string) (*Suite, error) {
	var file suiteFile
	err := yamlfile.Load(path, &file)
	if file.Version > suiteVersion {
		return nil, fmt.Errorf("%s has version %d, and this webagent reads version %d: upgrade webagent", path, file.Version, suiteVersion)
	} else if err != nil {
		return nil, err
	}
	return file.suite(path, folderBeside(path))
}

//go:embed builtin
var builtin embed.FS

// Builtin returns the suite that comes with webagent.
func Builtin() (*Suite, error) {
	const path = "builtin/suite.yaml"
	text, _ := builtin.ReadFile(path)
	var file suiteFile
	if err := yamlfile.Parse(path, text, &file); err != nil {
		return nil, err
	}
	return file.suite(path, func(folder string) (fs.FS, error) { return fs.Sub(builtin, "builtin/"+folder) })
}

func (f suiteFile) suite(path string, open func(folder string) (fs.FS, error)) (*Suite, error) {
	if len(f.Tasks) == 0 {
		return nil, fmt.Errorf("%s has no tasks: add some", path)
	}
	named := map[string]*suiteTask{}
	for _, t := range f.Tasks {
		if other := named[strings.ToLower(t.Name)]; other != nil {
			return nil, t.At.Errorf("the task on line %d is named %s too: rename one", other.At.Line, other.Name)
		}
		named[strings.ToLower(t.Name)] = t
		t.limits = limits{cmp.Or(t.MaxSteps, f.MaxSteps), cmp.Or(t.MaxTime, f.MaxTime), cmp.Or(t.MaxTokens, f.MaxTokens)}
		t.calendar = calendar{cmp.Or(t.Clock, f.Clock), cmp.Or(t.TimeZone, f.TimeZone)}
		t.Site = cmp.Or(t.Site, f.Site)
		if t.Site == nil {
			return nil, t.At.Errorf("this task has no site: give it or the suite one, such as site: demo")
		}
		if err := t.Site.prepare(open); err != nil {
			return nil, err
		}
	}
	return &Suite{Name: cmp.Or(f.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))), tasks: f.Tasks}, nil
}

// miniwobSteps is the limit that BrowserGym sets.
const miniwobSteps = 10

// MiniWoB returns all the tasks of MiniWoB++. It takes them from folder or, if that is empty, downloads them once into cache.
func MiniWoB(ctx context.Context, folder, cache string) (*Suite, error) {
	var pages fs.FS
	var err error
	if folder == "" {
		pages, err = miniwob.Fetch(ctx, cache)
	} else {
		pages, err = miniwob.InFolder(folder)
	}
	if err != nil {
		return nil, err
	}
	suite, shared := &Suite{Name: "MiniWoB++"}, &site{miniwob: pages}
	for _, name := range miniwob.Tasks(pages) {
		suite.tasks = append(suite.tasks, &suiteTask{Name: name, Site: shared, Path: miniwob.Path(name), limits: limits{MaxSteps: miniwobSteps}})
	}
	return suite, nil
}

// Selection narrows a suite. A task is kept if it meets all that is given.
type Selection struct {
	Names, Tags []string
	// Sample keeps that many, those for which the SHA-256 of "SEED:NAME" is lowest. It leaves out a benchmark's known faulty tasks, unless they are named.
	Sample     int
	SampleSeed int64
}

// Select returns the chosen tasks, in the order of the suite or of the sample.
func (s *Suite) Select(chosen Selection) (*Suite, error) {
	var names, tags []string
	for _, t := range s.tasks {
		names, tags = append(names, t.Name), append(tags, t.Tags...)
	}
	if err := cmp.Or(allKnown("task", chosen.Names, names), allKnown("tag", chosen.Tags, tags)); err != nil {
		return nil, err
	}
	kept := slices.DeleteFunc(slices.Clone(s.tasks), func(t *suiteTask) bool {
		return (chosen.Sample > 0 && t.unfair && chosen.Names == nil) || (chosen.Names != nil && !hasFold(chosen.Names, t.Name)) ||
			(chosen.Tags != nil && !slices.ContainsFunc(t.Tags, func(tag string) bool { return hasFold(chosen.Tags, tag) }))
	})
	if len(kept) == 0 {
		return nil, errors.New("no task has both such a name and such a tag")
	}
	if chosen.Sample > 0 {
		rank := func(t *suiteTask) string {
			return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, chosen.SampleSeed, ":", t.Name)))
		}
		slices.SortFunc(kept, func(a, b *suiteTask) int { return strings.Compare(rank(a), rank(b)) })
		kept = kept[:min(len(kept), chosen.Sample)]
	}
	return &Suite{s.Name, kept, s.provide}, nil
}

func hasFold(list []string, wanted string) bool {
	return slices.ContainsFunc(list, func(each string) bool { return strings.EqualFold(strings.TrimSpace(each), strings.TrimSpace(wanted)) })
}

func allKnown(what string, wanted, known []string) error {
	for _, each := range wanted {
		if !hasFold(known, each) {
			return fmt.Errorf("the suite has no %s %q: %s", what, each, spelling.Advice(each, slices.Compact(slices.Sorted(slices.Values(known)))))
		}
	}
	return nil
}
