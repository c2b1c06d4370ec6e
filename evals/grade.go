package evals

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"webagent/browser"
	"webagent/flow"
	"webagent/internal/text/schemas"
	"webagent/internal/text/tokens"
	"webagent/internal/text/yamlfile"
	"webagent/loop"
)

// graders must all hold.
type graders struct {
	Expect     []yamlfile.Raw `key:"expect" doc:"A flow's checks, on the page where the episode ends."`
	JS         []script       `key:"js" doc:"Expressions that must be true on that page. They get state, answer and output."`
	Answer     *answerGrader  `key:"answer" doc:"What the answer must be."`
	Command    *command       `key:"command" doc:"A program that prints a verdict." json:",omitempty"`
	Impossible bool           `key:"impossible" doc:"It cannot be done, so the agent must stop and say so."`
}

type script struct {
	At   yamlfile.Place `json:"-"`
	Text string         `key:",short"`
}

type answerGrader struct {
	Is      *string       `key:"is,short" doc:"The whole answer, in any letter case and spacing."`
	Pattern string        `key:"pattern" doc:"A regular expression that it holds."`
	Schema  *yamlfile.Raw `key:"schema" doc:"A JSON Schema that the output matches. The agent does not see it."`

	schema *jsonschema.Schema
}

// Validate is called by the reader.
func (a *answerGrader) Validate() (err error) {
	if yamlfile.Given(*a) == nil {
		return errors.New("answer takes is, pattern or schema")
	}
	if _, err = regexp.Compile(withSeed(a.Pattern, 1)); err != nil {
		return fmt.Errorf("the pattern is not a regular expression (%w)", err)
	}
	if a.Schema == nil {
		return nil
	}
	text, err := a.Schema.JSON()
	if err == nil {
		a.schema, err = schemas.Compile(text)
	}
	return err
}

func (g *graders) prepare() error {
	if len(g.Expect)+len(g.JS) == 0 && g.Answer == nil && g.Command == nil && !g.Impossible {
		return errors.New("nothing grades this task: give it expect, js, answer, command or impossible")
	}
	_, err := g.checks(1)
	return err
}

func (g *graders) checks(seed int64) (checks []flow.Check, err error) {
	for _, written := range g.Expect {
		text := withSeed(written.Line(), seed)
		if written.IsText() {
			text = "{text: " + text + "}"
		}
		check, err := flow.ParseCheck(written.At.File, strings.Repeat("\n", written.At.Line-1)+text)
		if err != nil {
			return nil, err
		}
		checks = append(checks, check)
	}
	return checks, nil
}

// grade returns what the graders hold against an episode, or "". An error means that it could not be graded.
func (s *episodePage) grade(ctx context.Context, result loop.Result) (objection string, err error) {
	if err := s.site.server.failure(); err != nil {
		return "", err
	}
	if s.site.episode != nil {
		if state := s.site.episode.State(); !state.Done {
			return "the page did not end the episode", nil
		} else if state.Reward <= 0 {
			return fmt.Sprintf("the page gave a reward of %.2g", state.Reward), nil
		}
		return "", nil
	}
	g := s.task.graders
	if g.Impossible && result.Status != loop.Failed && result.Status != loop.Stuck {
		return "the task cannot be done, and the agent did not stop and say so", nil
	}
	objection = g.Answer.object(result, s.seed)
	if objection != "" {
		return objection, nil
	}
	_, _ = s.page.AnswerDialog(ctx, false, nil) // One that was left open would block the graders.
	for _, each := range g.JS {
		if objection, err = s.evaluate(ctx, each, result); objection != "" || err != nil {
			return objection, err
		}
	}
	checks, _ := g.checks(s.seed)
	if failure := flow.Verify(s.page, s.judge, checks...)(ctx); failure != nil {
		// A check cannot tell its own failure from the browser's.
		_, err = s.page.Observe(ctx)
		return failure.Error(), err
	}
	if g.Command != nil {
		return s.consult(ctx, g.Command, result)
	}
	return "", nil
}

func (a *answerGrader) object(result loop.Result, seed int64) string {
	fold := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	answer := tokens.Shorten(result.Answer, 60)
	switch {
	case a == nil:
	case a.Is != nil && !strings.EqualFold(fold(withSeed(*a.Is, seed)), fold(result.Answer)):
		return fmt.Sprintf("the answer is %q, not %q", answer, withSeed(*a.Is, seed))
	case !matches(withSeed(a.Pattern, seed), result.Answer):
		return fmt.Sprintf("the answer %q does not match %s", answer, a.Pattern)
	case schemas.Mismatch(a.schema, outputOf(result)) != "":
		return "the output does not match the schema: " + schemas.Mismatch(a.schema, outputOf(result))
	}
	return ""
}

func matches(pattern, text string) bool {
	matched, _ := regexp.MatchString(pattern, text)
	return matched
}

// outputOf is the structured output, or else the answer read as JSON, or else the answer as a text.
func outputOf(result loop.Result) json.RawMessage {
	if result.Output != nil {
		return result.Output
	} else if json.Valid([]byte(result.Answer)) {
		return json.RawMessage(result.Answer)
	}
	text, _ := json.Marshal(result.Answer)
	return text
}

func (s *episodePage) evaluate(ctx context.Context, grader script, result loop.Result) (string, error) {
	state, err := s.site.state(ctx)
	if err != nil {
		return "", err
	}
	answer, _ := json.Marshal(result.Answer)
	expression := strings.TrimRight(withSeed(grader.Text, s.seed), "; \n")
	value, err := s.page.Evaluate(ctx, fmt.Sprintf(
		"(async (state, answer, output) => (%s\n))(%s, %s, %s).then(value => ({value}), error => ({threw: String(error)}))", expression, state, answer, outputOf(result)))
	if refusal, ok := errors.AsType[*browser.ActionError](err); ok && refusal.Cause == browser.Invalid {
		return "", grader.At.Errorf("this is not a JavaScript expression: %s", refusal.Message)
	} else if ok {
		return "the page could not be read: " + refusal.Message, nil
	} else if err != nil {
		return "", err
	}
	var outcome struct {
		Value json.RawMessage
		Threw string
	}
	// Only true will do, since an element or a promise of false would pass for it.
	_ = json.Unmarshal(value, &outcome)
	if bytes.Equal(outcome.Value, []byte("true")) {
		return "", nil
	}
	return fmt.Sprintf("%s: %s gave %s", grader.At, tokens.Shorten(strings.Join(strings.Fields(expression), " "), 60),
		tokens.Shorten(cmp.Or(outcome.Threw, string(outcome.Value), "undefined"), 60)), nil
}
