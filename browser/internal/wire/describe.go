package wire

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"webagent/internal/text/tokens"
)

const listedFields = 12

var (
	operationField = regexp.MustCompile(`^(action|act|op|operation(name)?|method|cmd|command|do|intent|task|event|submit|commit)$`)
	mutationHead   = regexp.MustCompile(`\bmutation\b\s*(\w*)[^{]*\{\s*(\w+)`)
	privateField   = regexp.MustCompile(`pass(word|wd|code|phrase)|^pass$|pwd|secret|token|[cx]srf|apikey|^(pin|otp|cvc|cvv|pw)$|cardnumber`)
	wordEdge       = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	notInWord      = regexp.MustCompile(`[^\p{L}\p{N}\n]+`)
)

// Purpose returns the words by which a request names what it does: those of its path, and of fields such as action.
// What a person has written in it is left out.
func Purpose(r Request) string {
	address, err := url.Parse(r.URL)
	if err != nil {
		return ""
	}
	parts := []string{address.Path}
	if r.Method == http.MethodDelete {
		parts = append(parts, r.Method)
	}
	for _, f := range append(bodyFields(r.ContentType, r.Body), formFields(address.Query())...) {
		if operationField.MatchString(f.lastName()) {
			parts = append(parts, f.value)
		} else if head := mutationHead.FindStringSubmatch(f.value); head != nil && f.lastName() == "query" {
			parts = append(parts, head[1:]...)
		}
	}
	// Both, since a name such as PayPal may be written as one word or as two.
	text := strings.Join(parts, "\n")
	return notInWord.ReplaceAllString(text+"\n"+wordEdge.ReplaceAllString(text, "$1 $2"), " ")
}

// Summary says in one short line what a request's body holds. Each value is masked before it is cut.
func Summary(r Request, mask func(string) string) string {
	if r.Body == nil {
		return "a body that cannot be shown, such as a file"
	}
	fields := bodyFields(r.ContentType, r.Body)
	if len(fields) > 0 && !strings.Contains(r.ContentType, "form") && !strings.ContainsAny(string(r.Body[:1]), "{[") && mask(string(r.Body)) != string(r.Body) {
		fields = []field{{"", string(r.Body)}} // Reading it as a form could split a secret.
	}
	slices.SortStableFunc(fields, func(a, b field) int { return cmp.Compare(a.name, b.name) })
	var parts []string
	for _, f := range fields[:min(len(fields), listedFields)] {
		var value string
		switch {
		case privateField.MatchString(f.lastName()):
			value = "(hidden)"
		case !utf8.ValidString(f.value):
			value = fmt.Sprintf("(%d bytes)", len(f.value))
		default:
			value = strconv.Quote(tokens.Shorten(mask(f.value), 20))
		}
		parts = append(parts, strings.TrimPrefix(strings.Join(strings.Fields(tokens.Shorten(mask(f.name), 10)), " ")+"="+value, "="))
	}
	if len(fields) > listedFields {
		parts = append(parts, fmt.Sprintf("and %d more", len(fields)-listedFields))
	}
	return strings.Join(parts, ", ")
}
