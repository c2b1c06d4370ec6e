package testprovider

import (
	"slices"

	"webagent/internal/text/tokens"
)

const (
	shortestPrefix       = 1024 // Tokens, at OpenAI and for Claude Sonnet 5.
	shortestGeminiPrefix = 4096
	automaticStep        = 128
	mostBreakpoints      = 4
	lookback             = 20
)

// cache is the best case of a provider's: nothing expires, and every request reaches the machine that holds it.
type cache struct {
	entries map[digest]bool // Written at breakpoints.
	prompts []prompt        // Kept whole, where there are no breakpoints.
}

type cacheUse struct{ read, written int }

// use applies the provider's rules to one request.
func (c *cache) use(provider Provider, request object, p prompt) (cacheUse, error) {
	switch provider {
	case Anthropic, OpenRouter:
		return c.anthropic(request, p)
	case OpenAI:
		return c.openAI(request, p), nil
	case EarlierOpenAI:
		if request["prompt_cache_options"] != nil || len(p.breakpoints()) > 0 {
			return cacheUse{}, refusal("prompt_cache_options and prompt_cache_breakpoint are not supported on this model")
		}
		return c.automatic(p, shortestPrefix, automaticStep), nil
	default:
		return c.automatic(p, shortestGeminiPrefix, 1), nil
	}
}

// anthropic follows platform.claude.com/docs/en/build-with-claude/prompt-caching.
func (c *cache) anthropic(request object, p prompt) (cacheUse, error) {
	writes := p.breakpoints()
	if request["cache_control"] != nil && !p[len(p)-1].marked {
		writes = append(writes, len(p)-1)
	}
	if len(writes) > mostBreakpoints {
		return cacheUse{}, refusef("A maximum of 4 blocks with cache_control may be provided. Found %d.", len(writes))
	}
	var lookups []int
	for _, breakpoint := range writes {
		for i, positions := breakpoint, 0; i >= 0 && positions < lookback; i-- {
			lookups = append(lookups, i)
			inRun := i > 0 && p[i-1].kind == p[i].kind && (p[i].kind == callBlock || p[i].kind == resultBlock)
			if !inRun {
				positions++
			}
		}
	}
	return c.atBreakpoints(p, lookups, writes), nil
}

// openAI follows developers.openai.com/api/docs/guides/prompt-caching. Nothing looks back from an explicit breakpoint:
// an entry is found only where this request has a boundary too.
func (c *cache) openAI(request object, p prompt) cacheUse {
	explicit := p.breakpoints()
	lookups := slices.Concat(explicit[:min(2, len(explicit))], latest(explicit, 50))
	if request.child("prompt_cache_options").text("mode") == "explicit" {
		return c.atBreakpoints(p, lookups, latest(explicit, mostBreakpoints))
	}
	var endings []int
	for i, b := range p {
		endsGroup := i == len(p)-1 || p[i+1].role != b.role
		switch {
		case b.role == "system" && endsGroup && len(endings) == 0:
			endings, lookups = append(endings, i), append(lookups, i)
		case b.role == "user" && b.last, b.role == "tool" && endsGroup:
			endings = append(endings, i)
		}
	}
	return c.atBreakpoints(p, slices.Concat(lookups, latest(endings, 1+lookback)), slices.Concat(latest(explicit, mostBreakpoints-1), latest(endings, 1)))
}

func latest(positions []int, n int) []int { return positions[max(0, len(positions)-n):] }

// atBreakpoints reads the longest entry that it finds, and bills what lies between that and the last write.
func (c *cache) atBreakpoints(p prompt, lookups, writes []int) (use cacheUse) {
	digests := p.digests()
	for _, i := range lookups {
		if c.entries[digests[i]] {
			use.read = max(use.read, p[:i+1].tokens())
		}
	}
	for _, i := range writes {
		if length := p[:i+1].tokens(); length >= shortestPrefix {
			c.entries[digests[i]] = true
			use.written = max(use.written, length-use.read)
		}
	}
	return use
}

// automatic reads the longest prefix that an earlier request had too. Writing is free.
// For Gemini's minimum, see ai.google.dev/gemini-api/docs/caching.
func (c *cache) automatic(p prompt, shortest, step int) cacheUse {
	shared := 0
	for _, earlier := range c.prompts {
		shared = max(shared, sharedTokens(p, earlier))
	}
	c.prompts = append(c.prompts, p)
	if shared < shortest {
		return cacheUse{}
	}
	return cacheUse{read: shared - shared%step}
}

func sharedTokens(a, b prompt) int {
	ofA, ofB, i := a.digests(), b.digests(), 0
	for i < min(len(a), len(b)) && ofA[i] == ofB[i] {
		i++
	}
	if i == min(len(a), len(b)) || a[i].kind != textBlock || b[i].kind != textBlock || a[i].role != b[i].role {
		return a[:i].tokens()
	}
	x, y, n := a[i].text, b[i].text, 0
	for n < min(len(x), len(y)) && x[n] == y[n] {
		n++
	}
	return a[:i].tokens() + tokens.Estimate(x[:n])
}
