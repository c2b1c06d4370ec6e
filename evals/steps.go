package evals

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"webagent/flow"
	"webagent/internal/text/yamlfile"
)

// flowOf reads steps that stand in a suite. Each is put on its own line of that file, so that an error names the right one.
func flowOf(steps []yamlfile.Raw) (*flow.Suite, error) {
	var text strings.Builder
	text.WriteString("{steps: [")
	line := 1
	for _, step := range steps {
		text.WriteString(strings.Repeat("\n", max(0, step.At.Line-line)) + step.Line() + ",")
		line = max(line, step.At.Line)
	}
	name := filepath.ToSlash(filepath.Clean(steps[0].At.File))
	return flow.Texts{name: text.String() + "]}"}.Parse(name)
}

func flowOptions(base string, seed int64) flow.Options {
	return flow.Options{Base: base, Frozen: true, Vars: map[string]string{"seed": fmt.Sprint(seed)}}
}

func checkSteps(steps []yamlfile.Raw) error {
	if len(steps) == 0 {
		return nil
	}
	suite, err := flowOf(steps)
	if err != nil {
		return err
	}
	return suite.Validate(flowOptions("http://localhost/", 1))
}

func (s *episodePage) follow(ctx context.Context, steps []yamlfile.Raw) error {
	if len(steps) == 0 {
		return nil
	}
	suite, _ := flowOf(steps)
	options := flowOptions(s.site.base.String(), s.seed)
	options.In = s.page
	results, err := suite.Run(ctx, options)
	if err != nil || results[0].Status.OK() {
		return err
	}
	return cmp.Or(context.Cause(ctx), errors.New(results[0].Failures[0].Error()))
}
