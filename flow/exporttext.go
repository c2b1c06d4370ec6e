package flow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"webagent/internal/safety/secrets"
	"webagent/internal/text/phrases"
	"webagent/internal/text/yamlfile"
)

// How a flow's texts, with their variables, become expressions.

// split parts a text at its variables. A secret stays as its reference, which the test fills in as it sends it.
func (x *exporter) split(text string, mayBeSecret bool) (texts []string, values []code) {
	texts, end := []string{""}, 0
	for _, at := range reference.FindAllStringSubmatchIndex(text, -1) {
		texts[len(texts)-1] += text[end:at[0]]
		end = at[1]
		switch written := text[at[0]:at[1]]; {
		case written == "$${":
			texts[len(texts)-1] += "${"
		case secrets.Reference.MatchString(written):
			texts[len(texts)-1] += written
		default:
			texts, values = append(texts, ""), append(values, x.variable(text[at[2]:at[3]]))
		}
	}
	texts[len(texts)-1] += text[end:]
	if strings.Contains(text, "${totp.") {
		x.refuse("a one-time code", "Playwright cannot make one")
	} else if !mayBeSecret && x.holdsSecret(text) {
		x.refuse("a secret in this place", "a test only types one, or sends it in a request")
	}
	return texts, values
}

func (x *exporter) holdsSecret(text string) bool {
	return secrets.Reference.MatchString(text) || slices.ContainsFunc(referenced(text), func(name string) bool { return x.secret[canonical(name)] })
}

func (x *exporter) variable(name string) code {
	if own, ok := strings.CutPrefix(name, "env."); ok {
		own, fallback, optional := strings.Cut(own, ":-")
		return jsCall(x.helper("env"), jsString(own), when(optional, jsString(fallback)))
	}
	if slices.Contains(x.pending, canonical(name)) {
		return jsString(unknown)
	}
	if _, err := x.vars.lookUp(name); err != nil && x.flow.Needs == nil {
		x.faults = append(x.faults, placed(x.at, err))
	}
	return jsMember("vars", canonical(name))
}

func (x *exporter) text(text string) code { return jsTemplate(x.split(text, false)) }

// textIfSet is empty for no text.
func (x *exporter) textIfSet(text string) code { return when(text != "", x.text(text)) }

// secretText is for where a secret may stand.
func (x *exporter) secretText(text string) code { return jsTemplate(x.split(text, true)) }

func (x *exporter) address(text string) code {
	texts, values := x.split(text, false)
	for i := range values {
		if strings.Contains(strings.Join(texts[:i+1], ""), "?") {
			values[i] = jsCall("encodeURIComponent", values[i])
		}
	}
	return jsTemplate(texts, values)
}

func (x *exporter) selector(css string) code {
	texts, values := x.split(css, false)
	for i := range values {
		if i > 0 || texts[0] != "" {
			values[i] = jsCall(x.helper("inCSS"), values[i])
		}
	}
	// Otherwise Playwright would take some selectors for text or XPath.
	texts[0] = "css=" + texts[0]
	return jsTemplate(texts, values)
}

// phrase takes the library's name for the form that plain words have in this place.
func (x *exporter) phrase(p phrase, form code) code {
	switch {
	case p.Pattern != "":
		return x.pattern(p.Pattern)
	case p.Contains != "":
		form = "contains"
	}
	return jsCall(x.helper(form), x.text(p.text()))
}

func (x *exporter) phrases(all []phrase, form code) code {
	return jsList(all, func(p phrase) code { return x.phrase(p, form) })
}

// standIn is the first of the private characters that keep the variables' places while a pattern is translated.
const standIn = 0xf0000

var (
	standInSource = regexp.MustCompile(`\(\?:\[\\u\{(f0[\da-f]{3})\}\]\)\{7,7\}`)
	anyCaseFlag   = regexp.MustCompile(`\(\?[a-zA-Z]*i`)
	codedSign     = regexp.MustCompile(`\[\\u\{([\da-f]+)\}\]|\\u\{([\da-f]+)\}`)
	plainSign     = regexp.MustCompile(`^[\pL\pN\p{Sc} ,:_]$`)
)

func (x *exporter) pattern(written string) code {
	texts, values := x.split(written, false)
	whole := texts[0]
	for i, text := range texts[1:] {
		whole += fmt.Sprintf(`(?:\x{%x}{7})`, standIn+i) + text
	}
	matcher, err := phrases.PatternMatcher(whole)
	found := standInSource.FindAllStringSubmatch(matcher.Source, -1)
	if err != nil || len(found) != len(values) || (values != nil && anyCaseFlag.MatchString(written)) {
		x.refuse("this pattern", "its variables cannot stand in a class, or under (?i)")
		return "null"
	}
	texts = standInSource.Split(matcher.Source, -1)
	for i := range texts {
		texts[i] = codedSign.ReplaceAllStringFunc(texts[i], readableSign)
	}
	for i := range values {
		values[i] = jsCall(x.helper("literally"), values[i])
	}
	return jsCall(x.helper("pattern"), jsTemplate(texts, values))
}

func readableSign(coded string) string {
	number, _ := strconv.ParseInt(strings.Trim(coded, `[\u{}]`), 16, 32)
	if sign := string(rune(number)); sign != "$" && plainSign.MatchString(sign) {
		return sign
	}
	return coded
}

func (x *exporter) patternIfSet(written string) code {
	if written == "" {
		return ""
	}
	return x.pattern(written)
}

// json numbers the scalars first, since only a number shows whether it was written in quotes.
func (x *exporter) json(value *yamlfile.JSON, text func(string) code) code {
	if value == nil {
		return ""
	}
	var scalars []string
	numbered := yamlfile.Rewrite(*value, func(_, scalar string) string {
		scalars = append(scalars, scalar)
		return strconv.Itoa(len(scalars) - 1)
	})
	numberOf := func(written any) int {
		n, _ := strconv.Atoi(fmt.Sprint(written))
		return n
	}
	var write func(any) code
	write = func(each any) code {
		switch each := each.(type) {
		case []any:
			return jsList(each, write)
		case map[string]any:
			var fields []code
			for i, name := range scalars {
				inner, has := each[strconv.Itoa(i)]
				if has && strings.Contains(name, "${") {
					fields = append(fields, js("[%s]: %s", x.text(name), write(inner)))
				} else if has {
					fields = append(fields, jsField(name, write(inner)))
				}
			}
			return jsObject(fields...)
		case json.Number:
			return x.unquoted(scalars[numberOf(each)], text)
		}
		return text(scalars[numberOf(each)])
	}
	return write(numbered.Value())
}

var jsonLiteral = regexp.MustCompile(`^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?)$`)

func (x *exporter) unquoted(scalar string, text func(string) code) code {
	switch number, _ := strconv.ParseFloat(scalar, 64); {
	case referenced(scalar) != nil:
		return jsCall(x.helper("unquoted"), text(scalar))
	case !jsonLiteral.MatchString(scalar):
		return text(scalar)
	case math.Abs(number) >= 1<<53:
		x.refuse("the number "+scalar, "JavaScript cannot keep all its digits")
	}
	return code(scalar)
}

func (x *exporter) wanted(w wanted) code { return jsObject(x.wantedFields(w)) }

func (x *exporter) wantedFields(w wanted) code {
	return jsJoin(jsField("is", jsIfGiven(w.Is, x.text)), jsField("not", jsIfGiven(w.Not, x.text)), jsField("contains", x.textIfSet(w.Contains)),
		jsField("pattern", x.patternIfSet(w.Pattern)), jsField("min", x.textIfSet(w.Min)), jsField("max", x.textIfSet(w.Max)), jsField("absent", jsIfGiven(w.Absent, jsValue)))
}

var (
	keyNames = strings.Fields(`Alt ArrowDown ArrowLeft ArrowRight ArrowUp Backspace CapsLock ContextMenu Control Delete End Enter Escape Home Insert Meta
		PageDown PageUp Shift Space Tab F1 F2 F3 F4 F6 F7 F8 F9 F10 F11 F12`)
	keyAliases = map[string]string{
		"ctrl": "control", "cmd": "meta", "command": "meta", "option": "alt", "return": "enter", "esc": "escape", "del": "delete",
		"spacebar": "space", "up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright",
	}
	keyInChord = regexp.MustCompile(`(?s)(.[^+]*)\+?`)
)

// keys spells a chord as Playwright does. It refuses a key that Playwright does not know, or that would not reload the page there.
func (x *exporter) keys(chord string) code {
	if referenced(chord) != nil {
		return x.text(chord)
	}
	var names []string
	for _, match := range keyInChord.FindAllStringSubmatch(chord, -1) {
		name := cmp.Or(strings.TrimSpace(match[1]), "space")
		lower := strings.NewReplacer("_", "", " ", "").Replace(strings.ToLower(name))
		at := slices.IndexFunc(keyNames, func(each string) bool { return strings.EqualFold(each, cmp.Or(keyAliases[lower], lower)) })
		reloads := lower == "r" && (slices.Contains(names, "Control") || slices.Contains(names, "Meta"))
		switch {
		case at >= 0:
			name = keyNames[at]
		case len(name) > 1 || reloads:
			x.refuse("the key "+strconv.Quote(chord), "Playwright cannot press it to the same effect; use fill for text, and reload to reload")
		case names != nil:
			name = strings.ToLower(name)
		}
		names = append(names, name)
	}
	return jsString(strings.Join(names, "+"))
}
