package secrets

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"webagent/internal/safety/urlpassword"
)

const (
	// hiddenCredential stands for any credential. Unlike a secret's reference, it cannot be typed.
	hiddenCredential = "${hidden}"
	leastPassword    = 6
	maxShortValues   = 200
)

var (
	credentialName = regexp.MustCompile(`(?i)auth|token|key|secret|sess|sid$|pass(w|code|phrase|[^a-z]|$)|pwd|jwt|[cx]srf|credential|signature`)
	// everyday values are dates, media types, time zones, lists of languages, versions and addresses.
	everyday = regexp.MustCompile(`^(\d{4}-\d\d-\d\d[\dT:.+Z -]*|(application|text|image|multipart|[A-Z][a-z]+)/[A-Za-z][a-z_.+-]+(_[A-Z][a-z]+|\d|[;,].*)?|[a-z]{2}(-[A-Z]{2})?[,;].*q=.*|v?\d+(\.\d+)+(-[a-z]+[.\d]*)?|/[a-z/_-]*|[a-z\d.-]+\.[a-z]{2,6}(:\d+)?)$`)
	address  = regexp.MustCompile(`^\w+://|^[\w.+-]+@[\w-]+(\.[\w-]+)*\.[a-z]{2,}$`)
	// compound values hold a path, a host, prose or several fields, which the page may well show.
	compound = regexp.MustCompile(`^/|[a-z]\.[a-z]{2,3}\b|[&|]|[^ -~]`)
	uuid     = regexp.MustCompile(`^(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$`)
	// fieldName is what an app keeps under a name such as sortKey.
	fieldName = regexp.MustCompile(`^[a-z]{2,12}(_[a-z]{2,12}|[A-Z][a-z]{1,11}){1,2}$`)
	token     = regexp.MustCompile(`[\w+%~-]{12,}`)
)

// Credentials are what signs a browser in without being typed: headers, passwords, cookies and stored tokens.
// Nobody has marked them as secret, so those that are short or everyday are left alone. It is safe for concurrent use.
type Credentials struct {
	mu     sync.RWMutex
	pieces pieceIndex
	short  []string
	inURLs bool
}

// AddHeader takes in what is secret of a request header.
func (c *Credentials) AddHeader(name, value string) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(value), " ")
	login, err := base64.StdEncoding.DecodeString(rest)
	switch {
	case strings.EqualFold(name, "Cookie"):
		for pair := range strings.SplitSeq(value, ";") {
			name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
			c.AddStored(name, value)
		}
	case strings.EqualFold(scheme, "Basic") && err == nil:
		user, password, _ := strings.Cut(string(login), ":")
		c.addLogin(user, password)
	case rest != "" && (strings.EqualFold(scheme, "Bearer") || strings.HasSuffix(strings.ToLower(name), "authorization")):
		c.AddStored("token", rest)
	default:
		c.AddStored(name, value)
	}
}

// AddURL takes in the password of an address, if it has one.
func (c *Credentials) AddURL(written string) {
	u, err := url.Parse(written)
	if err != nil {
		return
	}
	if password, _ := u.User.Password(); password != "" {
		c.addLogin(u.User.Username(), password)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.inURLs = true
	}
}

func (c *Credentials) addLogin(user, password string) {
	c.addForms(true, base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
	if password == "" {
		c.AddStored("key", user) // Some APIs take their key as the user's name.
	} else if len(password) >= oddPiece || (len(password) >= leastPassword && !isWord(password)) {
		c.add(password, true)
	}
}

// AddStored takes in what is secret of a cookie or an item of storage.
func (c *Credentials) AddStored(name, value string) {
	var tree any
	if plain, _ := url.PathUnescape(value); strings.IndexAny(plain, `{["`) == 0 && json.Unmarshal([]byte(plain), &tree) == nil {
		c.addJSON(name, tree)
	} else if strings.IndexAny(value, `{["`) == 0 && json.Unmarshal([]byte(value), &tree) == nil {
		c.addJSON(name, tree)
	} else {
		c.addValue(name, value)
	}
}

// addJSON is stricter than addValue, since an app keeps its data so, with ids that the model has to see.
func (c *Credentials) addJSON(name string, tree any) {
	switch tree := tree.(type) {
	case map[string]any:
		for name, inner := range tree {
			c.addJSON(name, inner)
		}
	case []any:
		for _, inner := range tree {
			c.addJSON(name, inner)
		}
	case string:
		if strings.HasPrefix(tree, "{") {
			c.AddStored(name, tree)
		} else if namesCredential(name, tree) || (len(tree) > 24 && looksRandom(tree) && !uuid.MatchString(tree)) {
			c.addValue(name, tree)
		}
	}
}

// namesCredential judges a field of JSON, where "key" alone does not make a credential of another field's name.
func namesCredential(name, value string) bool {
	if fieldName.MatchString(value) {
		name = strings.TrimSuffix(strings.TrimSuffix(name, "Key"), "key")
	}
	return credentialName.MatchString(name) && !strings.HasPrefix(name, "author")
}

func (c *Credentials) addValue(name, value string) {
	named := credentialName.MatchString(name)
	plain, _ := url.PathUnescape(value)
	plain = cmp.Or(plain, value)
	switch {
	case len(value) < distinct || storedReference.MatchString(value) || everyday.MatchString(plain):
	case address.MatchString(plain) || strings.Contains(plain, "://") || strings.ContainsAny(plain, " \n") || (!named && compound.MatchString(plain)):
		for _, each := range randomTokens(plain) {
			if named || len(each) >= longPiece {
				c.add(each, named)
			}
		}
	case len(value) >= 20 || (len(value) >= oddPiece && looksRandom(value)) || (named && (len(value) >= longPiece || !isWord(value))):
		c.add(value, named)
	}
}

func isWord(text string) bool {
	return !couldBeNoWord(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

func looksRandom(text string) bool {
	return strings.ContainsFunc(text, unicode.IsDigit) && strings.ContainsFunc(text, unicode.IsLetter) && !strings.Contains(text, " ")
}

func randomTokens(text string) []string {
	return slices.DeleteFunc(token.FindAllString(text, -1), func(each string) bool { return !looksRandom(each) })
}

// add takes whether the value is known for a credential, or only looks like one.
func (c *Credentials) add(value string, known bool) {
	value = value[:min(len(value), 2*maxValueBytes)]
	quoted, _ := json.Marshal(value)
	unescaped, _ := url.PathUnescape(value)
	c.addForms(known, value, unescaped, url.QueryEscape(value), html.EscapeString(value), string(quoted[1:len(quoted)-1]))
	if len(value) >= distinct {
		c.addForms(known, inBase64(value)...)
	}
}

func (c *Credentials) addForms(known bool, forms ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, form := range forms {
		if len(form) >= distinct {
			c.pieces.add(form, hiddenCredential, known)
		} else if len(form) >= leastPassword && len(c.short) < maxShortValues && !slices.Contains(c.short, form) {
			c.short = append(c.short, form)
		}
	}
}

// Any reports whether there is anything to mask.
func (c *Credentials) Any() bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.inURLs || c.short != nil || len(c.pieces.references) > 0
}

// Mask hides the credentials in text, and long pieces of them.
func (c *Credentials) Mask(text string) string {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if c.inURLs {
		text = urlpassword.Mask(text)
	}
	text = c.pieces.mask(text)
	for _, value := range c.short {
		text = strings.ReplaceAll(text, value, hiddenCredential)
	}
	return text
}

// Echoes returns the pieces of text that are credentials, each once.
func (c *Credentials) Echoes(text string) []string {
	c.mu.RLock()
	defer c.mu.RUnlock()
	found := slices.DeleteFunc(slices.Clone(c.short), func(value string) bool { return !strings.Contains(text, value) })
	return slices.Compact(slices.Sorted(slices.Values(append(found, c.pieces.echoes(text)...))))
}
