package flow

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"webagent/internal/testkit/testchrome"

	"webagent/browser"
	"webagent/internal/testkit/testmodel"
	"webagent/internal/testkit/testsite"
	"webagent/model"
)

func TestMain(m *testing.M) {
	_ = os.Setenv("FLOW_TEST_PASSWORD", password)
	code := m.Run()
	testchrome.Close()
	os.Exit(code)
}

const (
	password = "tea-for-2&more"
	done     = testmodel.Done
	// start is two lines long, and quick is start with no patience.
	start = "url: ${base}\nsteps:\n"
	quick = "{url: '${base}', timeout: 0s,\n steps: ["
)

var holds = testsite.Holds

// rig is a folder of flows, a site and a scripted model.
type rig struct {
	t       *testing.T
	dir     string
	site    *testsite.Site
	model   *testmodel.Server
	options Options
}

func newRig(t *testing.T, pages any, replies ...string) *rig {
	chrome := testchrome.Shared(t)
	t.Parallel()
	r := &rig{t: t, dir: t.TempDir(), site: testsite.Serve(t, pages), model: testmodel.Serve(t, replies...)}
	r.options = Options{
		Vars:    map[string]string{"base": r.site.URL},
		Browser: func(context.Context) (*browser.Browser, error) { return chrome, nil },
		Models: func(context.Context) (model.Model, model.Model, error) {
			client, err := model.New(model.Config{Model: "scripted", BaseURL: r.model.URL})
			return client, nil, err
		},
	}
	return r
}

// write takes names and texts in turn.
func (r *rig) write(files ...string) *rig {
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(r.dir, pair[0])
		_ = os.MkdirAll(filepath.Dir(path), 0o750)
		if err := os.WriteFile(path, []byte(pair[1]), 0o600); err != nil {
			r.t.Fatal(err)
		}
	}
	return r
}

func (r *rig) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(r.dir, name))
	return string(text)
}

// ends runs the folder, checks the flows' statuses, and returns all that the results say.
func (r *rig) ends(want ...Status) string {
	r.t.Helper()
	suite, err := Load(r.dir)
	if err != nil {
		r.t.Fatal(err)
	}
	results, err := suite.Run(r.t.Context(), r.options)
	var got []Status
	var said strings.Builder
	for _, result := range results {
		got = append(got, result.Status)
		fmt.Fprintln(&said, result.Failures, result.Warnings)
		for _, s := range result.Steps {
			fmt.Fprintln(&said, s.At, s.Step, s.Mode, s.Details, "old:", s.Old, "new:", s.New, s.Problems)
		}
	}
	if err != nil || !slices.Equal(got, want) {
		r.t.Fatalf("got %v and %v, want %v\n%s", got, err, want, &said)
	}
	return strings.ReplaceAll(said.String(), r.dir+string(filepath.Separator), "")
}

func (r *rig) passes(text string) string {
	r.t.Helper()
	return r.write("a.yaml", text).ends(Passed)
}

func (r *rig) fails(text string, parts ...string) {
	r.t.Helper()
	holds(r.t, r.write("a.yaml", text).ends(Failed), parts...)
}

func (r *rig) reported(want ...string) {
	r.t.Helper()
	if got := r.site.Reports(); !slices.Equal(got, want) {
		r.t.Errorf("the page reported %q, want %q", got, want)
	}
}
