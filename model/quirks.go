package model

import (
	"fmt"
	"net/http"
	"regexp"
	"sync/atomic"
)

// quirk is a set of things that a server has shown of itself, mostly by saying that it cannot take them.
type quirk uint32

const (
	noTools quirk = 1 << iota
	strictTurns
	noSystemRole
	noUsageOption
	noReasoning
	noSeed
	noTemperature
	noEffort
	noBreakpoints
	shortReplies
	needsResponses
	// writesCache and noCache are learnt from the usage that it reports.
	writesCache
	noCache
	// guided is chosen by the user, but changes a request in the same way.
	guided
)

var quirkSigns = map[quirk]*regexp.Regexp{
	noTools:       regexp.MustCompile(`(?i)(not|n't) support (tool|function)|(tools?|function)[ _a-z]{0,20} (is |are )?(not |un)supported|enable-auto-tool-choice|tools param requires|that support tool use`),
	strictTurns:   regexp.MustCompile(`(?i)roles must alternate|unexpected role 'user' after role 'tool'`),
	noSystemRole:  regexp.MustCompile(`(?i)system role (is )?not supported|does not support 'system'|developer instruction is not enabled`),
	noUsageOption: regexp.MustCompile(`stream_options`),
	noReasoning: regexp.MustCompile(`(?i)encrypted content (is not supported|.{0,100}could not be)|invalid .signature. in .thinking.|` +
		`\breasoning(_content|_details)?\W+(is unsupported|extra inputs)`),
	noSeed:         regexp.MustCompile(`(?i)\bseed\b`),
	noTemperature:  regexp.MustCompile(`(?i)\btemperature\b`),
	noEffort:       regexp.MustCompile(`(?i)(reasoning.|\b)effort\b|adaptive|thinking.type|support thinking|thinking.(level|budget)`),
	noBreakpoints:  regexp.MustCompile(`(?i)cache_control|prompt_cache_(breakpoint|options|key)`),
	shortReplies:   regexp.MustCompile(`max_tokens`),
	needsResponses: regexp.MustCompile(`(?i)(use|only supported in) (the )?/?(v1/responses|responses API)|chatCompletion operation does not work`),
}

// notices are for the quirks that change what the user has asked for, or will pay. Each is given the model and the server's words.
var notices = map[quirk]string{
	noSeed:         "%s takes no seed (%s), so none is sent, and its replies may differ from run to run",
	noTemperature:  "%s refuses this temperature (%s), so none is sent",
	noEffort:       "%s refuses this reasoning effort (%s), so none is sent",
	noBreakpoints:  "%s refuses cache breakpoints (%s), so none are sent",
	noReasoning:    "%s refuses its own earlier reasoning (%s), so that is not sent back",
	needsResponses: "%s needs the Responses API (%s), so that is used; --api responses saves this first try",
	noCache:        "%s reports no use of a cache (%s), so earlier pages are not kept; --keep-pages keeps them all the same",
}

func (c *Client) learntOfModel() *atomic.Uint32 {
	known, _ := c.learnt.LoadOrStore(string(c.config.API)+" "+c.config.Model, new(atomic.Uint32))
	return known.(*atomic.Uint32)
}

func (c *Client) quirks() quirk { return quirk(c.learntOfModel().Load()) }

// learn tells the user what is news, though several runs may find it out at once.
func (c *Client) learn(found quirk, why string) {
	news := found &^ quirk(c.learntOfModel().Or(uint32(found)))
	for q := quirk(1); q <= news; q <<= 1 {
		if notice := notices[q]; news&q != 0 && notice != "" {
			c.tell(fmt.Sprintf(notice, c.config.Model, why))
		}
	}
}

// quirkBehind returns what a failure shows. A server cannot refuse what it was not sent.
func (x *exchange) quirkBehind(e *Error) (found quirk) {
	if e == nil || e.status == 0 {
		return 0
	}
	refused := e.Cause == Rejected && (e.status == http.StatusBadRequest || e.status == http.StatusUnprocessableEntity)
	impossible := map[quirk]bool{
		noSeed: !refused || x.config.Seed == nil, noTemperature: !refused || x.config.Temperature == nil, noEffort: !refused || x.config.ReasoningEffort == "",
		noBreakpoints: !refused || x.breakpoints == nil, shortReplies: !refused || x.api != Anthropic,
		needsResponses: x.api != ChatCompletions || !x.guessedAPI || x.config.Guided,
	}
	for q, sign := range quirkSigns {
		if !impossible[q] && sign.MatchString(e.said+" "+e.parameter) {
			found |= q
		}
	}
	// That refusal names tools and the reasoning effort too, and the other API takes both.
	if found&needsResponses != 0 {
		return needsResponses
	} else if found&noTemperature != 0 {
		return found &^ noEffort // A temperature is often refused because of thinking.
	} else if found&noEffort != 0 {
		return found &^ noTools
	}
	return found
}

func (x *exchange) seed() *int64 { return unless(x.known&noSeed, x.config.Seed) }

func (x *exchange) temperature() *float64 { return unless(x.known&noTemperature, x.config.Temperature) }

func (x *exchange) effort() string { return unless(x.known&noEffort, x.config.ReasoningEffort) }

func unless[T any](refused quirk, setting T) (sent T) {
	if refused != 0 {
		return sent
	}
	return setting
}
