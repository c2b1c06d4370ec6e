package testprovider

import (
	"slices"
	"strings"
	"testing"
)

// conversation returns n user messages of 100 tokens, with breakpoints at the given positions.
func conversation(n int, breakpoints ...int) (p prompt) {
	for i := range n {
		p = append(p, block{role: "user", text: strings.Repeat("x", i), tokens: 100, last: true, marked: slices.Contains(breakpoints, i+1)})
	}
	return p
}

func withNewEnd(p prompt) prompt {
	p[len(p)-1].role = "tool"
	return p
}

func TestWhatASecondRequestReadsAndWrites(t *testing.T) {
	explicit := object{"prompt_cache_options": map[string]any{"mode": "explicit"}}
	for name, c := range map[string]struct {
		provider      Provider
		request       object
		first, second prompt
		want          cacheUse
	}{
		"Claude needs a breakpoint":        {Anthropic, nil, conversation(15), conversation(16), cacheUse{}},
		"Claude skips a short prefix":      {Anthropic, nil, conversation(10, 10), conversation(11, 11), cacheUse{0, 1100}},
		"Claude looks back 20 blocks":      {Anthropic, nil, conversation(15, 15), conversation(34, 34), cacheUse{1500, 1900}},
		"Claude looks back no further":     {Anthropic, nil, conversation(15, 15), conversation(35, 35), cacheUse{0, 3500}},
		"implicit finds an earlier end":    {OpenAI, nil, conversation(15), conversation(17), cacheUse{1500, 200}},
		"implicit misses a changed end":    {OpenAI, nil, withNewEnd(conversation(15)), conversation(17), cacheUse{0, 1700}},
		"explicit finds a kept breakpoint": {OpenAI, explicit, conversation(15, 15), conversation(18, 15, 17), cacheUse{1500, 200}},
		"explicit misses a moved one":      {OpenAI, explicit, conversation(15, 15), conversation(18, 17), cacheUse{0, 1700}},
		"automatic reads in steps":         {EarlierOpenAI, nil, withNewEnd(conversation(15)), conversation(17), cacheUse{1280, 0}},
		"Gemini skips a short prefix":      {Gemini, nil, conversation(40), conversation(45), cacheUse{}},
		"Gemini reads a long one":          {Gemini, nil, conversation(41), conversation(45), cacheUse{4100, 0}},
	} {
		kept := cache{entries: map[digest]bool{}}
		_, _ = kept.use(c.provider, c.request, c.first)
		if got, err := kept.use(c.provider, c.request, c.second); got != c.want || err != nil {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAThoughtIsBoundToWhatCameBeforeIt(t *testing.T) {
	say := func(text string) block { return block{role: "user", text: text} }
	think := func(signature string) block { return block{kind: thinkingBlock, text: signature} }
	s := Server{thoughts: map[string]binding{"3": bindingAfter(prompt{say("a"), think("1"), say("b"), think("2"), say("c")})}}
	for name, c := range map[string]struct {
		before prompt
		valid  bool
	}{
		"unchanged":                   {prompt{say("a"), think("1"), say("b"), think("2"), say("c")}, true},
		"the first thought left out":  {prompt{say("a"), say("b"), think("2"), say("c")}, true},
		"a thought between left out":  {prompt{say("a"), think("1"), say("b"), say("c")}, false},
		"an earlier message left out": {prompt{say("a"), think("1"), say("b"), think("2")}, false},
	} {
		if err := s.checkThought(object{"thinking": "", "signature": "3"}, c.before); (err == nil) != c.valid {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestResultsMustFollowTheirCallsAtOnce(t *testing.T) {
	call, result, text := block{kind: callBlock, role: "assistant", id: "1"}, block{kind: resultBlock, role: "tool", id: "1"}, block{role: "user"}
	if _, found := (prompt{text, call, result, text}).unpaired(); found {
		t.Error("a sound conversation was refused")
	}
	for _, p := range []prompt{{text, call}, {text, result}, {text, call, text, result}} {
		if _, found := p.unpaired(); !found {
			t.Errorf("%+v was accepted", p)
		}
	}
}
