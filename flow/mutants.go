package flow

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"webagent/browser"
)

//go:embed js/mutant.js
var mutantSource string

// mutantSign is what js/mutant.js logs once it has changed something.
const mutantSign = "webagent changed this page"

// mutant is one way of changing an app: in the page, or on the wire.
type mutant struct {
	Mutation
	Page *pageChange
	Wire *wireChange
	// step counts the steps that run up to the one that it is aimed at.
	step int
}

// pageChange is the argument of js/mutant.js.
type pageChange struct {
	Kind      string `json:"kind"`
	Signature string `json:"signature,omitempty"`
	Row       string `json:"row,omitempty"`
	Text      string `json:"text,omitempty"`
	Number    string `json:"number,omitempty"`
	Instead   string `json:"instead,omitempty"`
	Seed      int    `json:"seed,omitempty"`
}

// wireChange answers the requests of one kind, after the first Spared of them. With no Kind, it is for all but the page's files.
type wireChange struct {
	Kind   string
	Spared int
	Answer browser.Answer
}

func (m mutant) script() string {
	if m.Page == nil {
		return ""
	}
	change, _ := json.Marshal(m.Page)
	_, function, _ := strings.Cut(mutantSource, "export ")
	return fmt.Sprintf("(%s)(%s, %q)", function, change, mutantSign)
}

// answer takes the request's number among those of its kind.
func (m mutant) answer(r browser.Request, nth int) *browser.Answer {
	if w := m.Wire; w != nil && nth > w.Spared && (w.Kind == kindOf(r) || (w.Kind == "" && !isFile(r))) {
		return &w.Answer
	}
	return nil
}

func isFile(r browser.Request) bool {
	u, err := url.Parse(r.URL)
	return err != nil || (!r.Document && r.Method == http.MethodGet && !slices.Contains([]string{"", ".json", ".php"}, path.Ext(u.Path)))
}

func inPage(kind MutationKind, change string, c pageChange) mutant {
	return mutant{Mutation: Mutation{Kind: kind, Change: change}, Page: &c}
}

func mutantsOfTarget(s step, m browser.Match) (mutants []mutant) {
	t, _ := s.target()
	name, row := describe(m), ""
	if at := slices.IndexFunc(m.Cells, func(cell string) bool {
		return slices.ContainsFunc(slices.Concat(t.Row, t.Near), func(p phrase) bool { return p.in(cell) })
	}); at >= 0 {
		row = m.Cells[at]
	}
	add := func(kind MutationKind, how, change string) {
		mutants = append(mutants, inPage(kind, change, pageChange{Kind: how, Signature: m.Signature, Row: row}))
	}
	switch {
	case s.Fill != nil || (s.Select != nil && strings.HasPrefix(m.Signature, "select ")):
		if s.option() != "" {
			add(LostValue, "wipe", name+" loses what is put in it")
		}
		if s.Fill != nil && s.Fill.Submit {
			add(DroppedHandler, "dead key", "Enter does nothing in "+name)
		}
	case s.Click != nil && m.Value != nil:
		// A click in a field has no handler to lose.
	case s.Click != nil || s.Select != nil || ((s.Check != nil || s.Uncheck != nil) && m.Tick != s.tick()):
		add(DroppedHandler, "dead", name+" does nothing")
	}
	if s.Click != nil && m.Name != "" && m.Value == nil && m.Tick == "" {
		// A step that gives no name has said that it does not care for one.
		if t.words() != nil {
			add(Renamed, "rename", fmt.Sprintf("%s is renamed to %q", name, m.Name+" all"))
		}
		add(Replaced, "look-alike", fmt.Sprintf("%s is gone, and one called %q stands there", name, m.Name+" all"))
	}
	if row != "" && s.Hover == nil && s.Scroll == nil {
		add(SwappedRows, "swap", fmt.Sprintf("the row of %q swaps that text with the row beside it", row))
	}
	return mutants
}

var digits = regexp.MustCompile(`\d+`)

func mutantsOfCheck(c check) (mutants []mutant) {
	for _, p := range c.texts() {
		places := digits.FindAllStringIndex(p.Words+p.Contains, -1)
		if places == nil {
			continue
		}
		text, last := p.text(), places[len(places)-1]
		number := text[last[0]:last[1]]
		longer := "1" + number
		if last[1] == len(text) {
			longer = number + "0"
		}
		for _, instead := range []string{number[:len(number)-1] + string('0'+(number[len(number)-1]-'0'+1)%10), longer} {
			change := fmt.Sprintf("%q reads %q", text, text[:last[0]]+instead+text[last[1]:])
			mutants = append(mutants, inPage(ChangedDigit, change, pageChange{Kind: "digit", Text: fold(text), Number: number, Instead: instead}))
		}
	}
	return mutants
}

// mutantsOfRequests breaks each of an action's writes, and the first thing that it read. spared counts the requests of earlier steps.
func mutantsOfRequests(requests []browser.Request, writes []browser.Write, own sites, spared map[string]int, answers map[string][]browser.Answer) (mutants []mutant) {
	read := false
	for _, r := range requests {
		kind := kindOf(r)
		writes := slices.ContainsFunc(writes, func(w browser.Write) bool {
			return strings.HasPrefix(r.Method+" "+r.URL, strings.TrimSuffix(w.Request, "…"))
		})
		if r.Earlier || r.Failed || r.Status == 0 || isFile(r) || !own.serve(r.URL) || (!writes && read) {
			continue
		}
		add := func(how MutationKind, change string, answer browser.Answer) {
			mutants = append(mutants, mutant{Mutation: Mutation{Kind: how, Change: kind + change}, Wire: &wireChange{kind, spared[kind], answer}})
		}
		add(ServerError, " answers 500", browser.Answer{Status: 500, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte("<h1>Server Error</h1>")})
		if known := answers[kind]; writes && known != nil {
			add(DroppedWrite, " is answered as usual, and never reaches the server", replayable(known[min(spared[kind], len(known)-1)], r))
		}
		read = read || !writes
	}
	return mutants
}

var sessionCookie = regexp.MustCompile(`(?i)^[^=]*(sess|sid|auth|token)`)

// replayable leaves out what would be wrong the second time. A session's cookie would make a dropped login work.
func replayable(answer browser.Answer, to browser.Request) browser.Answer {
	answer.Header = answer.Header.Clone()
	for _, name := range []string{"Content-Encoding", "Content-Length", "Transfer-Encoding"} {
		answer.Header.Del(name)
	}
	answer.Header["Set-Cookie"] = slices.DeleteFunc(answer.Header["Set-Cookie"], sessionCookie.MatchString)
	from, _ := url.Parse(to.URL)
	if next, err := url.Parse(answer.Header.Get("Location")); err == nil && next.Host == from.Host {
		answer.Header.Set("Location", next.RequestURI())
	}
	return answer
}

// harmlessMutants change nothing that a person would mind.
func harmlessMutants(seed int) []mutant {
	delay := time.Duration(300+seed*170%500) * time.Millisecond
	return []mutant{
		inPage(Harmless, "every element has one more class", pageChange{Kind: "classes", Seed: seed}),
		inPage(Harmless, "texts are wrapped in further elements", pageChange{Kind: "wrappers", Seed: seed}),
		inPage(Harmless, "the links of each menu are in another order", pageChange{Kind: "order", Seed: seed}),
		{Mutation: Mutation{Kind: Harmless, Change: fmt.Sprint("every answer comes ", delay, " later")}, Wire: &wireChange{Answer: browser.Answer{Delay: delay}}},
	}
}

// distinct keeps the first of the mutants that do the same.
func distinct(mutants []mutant) []mutant {
	seen := map[string]bool{}
	return slices.DeleteFunc(mutants, func(m mutant) bool {
		wire := cmp.Or(m.Wire, &wireChange{})
		key := fmt.Sprint(m.Kind, m.Page, wire.Kind, wire.Spared)
		was := seen[key]
		seen[key] = true
		return was
	})
}
