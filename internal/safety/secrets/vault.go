// Package secrets fills secrets in where they may go, and masks them everywhere else.
package secrets

import (
	"encoding/base32"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"webagent/internal/safety/hosts"
)

const (
	maxSecrets    = 100
	maxValueBytes = 4096
	// keptCodes is how many one-time codes stay masked. Older ones have long expired.
	keptCodes = 10
)

// Secret is a value and the hosts that may get it.
type Secret struct {
	Name, Value string
	Hosts       []string
}

type held struct {
	Secret
	hosts hosts.List
}

// Vault is safe for concurrent use. A nil Vault holds no secrets.
type Vault struct {
	secrets []held
	now     func() time.Time
	anyCase bool

	mu     sync.Mutex
	codes  []needle
	masker *masker
}

var (
	validName = regexp.MustCompile(`^\w{1,64}$`)
	// Reference matches ${secret.NAME} and ${totp.NAME}.
	Reference = regexp.MustCompile(`\$\{(secret|totp)\.(\w+)\}`)
)

// NewInAnyCase is New for texts such as a user's name, of which even a plain word is masked in another letter case.
func NewInAnyCase(list []Secret) (*Vault, error) {
	v, err := New(list)
	if v != nil {
		v.anyCase = true
	}
	return v, err
}

// New checks the secrets. Its errors never hold a value.
func New(list []Secret) (*Vault, error) {
	if len(list) == 0 {
		return nil, nil
	}
	if len(list) > maxSecrets {
		return nil, fmt.Errorf("there are over %d secrets: give only those that are needed", maxSecrets)
	}
	v := &Vault{now: time.Now}
	for _, s := range list {
		allowed, err := hosts.Parse(s.Hosts...)
		switch _, taken := v.find(s.Name); {
		case !validName.MatchString(s.Name):
			return nil, errors.New("a secret's name is made of letters, digits and underscores")
		case taken:
			return nil, fmt.Errorf("the secret %s is given twice: give it once, with all its hosts", s.Name)
		case strings.TrimSpace(s.Value) == "" || len(s.Value) > maxValueBytes:
			return nil, fmt.Errorf("the secret %s is empty or over 4 KiB: check its value", s.Name)
		case err != nil:
			return nil, fmt.Errorf("the secret %s: %w", s.Name, err)
		case len(allowed) == 0:
			return nil, fmt.Errorf("the secret %s has no host: name the hosts where it may be typed", s.Name)
		}
		v.secrets = append(v.secrets, held{s, allowed})
	}
	return v, nil
}

func (v *Vault) all() []held {
	if v == nil {
		return nil
	}
	return v.secrets
}

func (v *Vault) find(name string) (held, bool) {
	i := slices.IndexFunc(v.all(), func(s held) bool { return s.Name == name })
	if i < 0 {
		return held{}, false
	}
	return v.secrets[i], true
}

func (s held) reference() string { return "${secret." + s.Name + "}" }

// References lists what can be written in place of each secret, and of its one-time code if it is a key for those.
func (v *Vault) References() (references []string) {
	for _, s := range v.all() {
		references = append(references, s.reference())
		if _, err := s.code(v.now()); err == nil {
			references = append(references, "${totp."+s.Name+"}")
		}
	}
	return references
}

// Fill replaces the references in text, for a document of the given origin. Its errors are written for a model.
func (v *Vault) Fill(text, origin string) (filled string, err error) {
	filled = Reference.ReplaceAllStringFunc(text, func(reference string) string {
		value, failure := v.resolve(reference, origin)
		if err == nil {
			err = failure
		}
		return value
	})
	if err != nil {
		return "", err
	}
	return filled, nil
}

func (v *Vault) resolve(reference, origin string) (string, error) {
	parts := Reference.FindStringSubmatch(reference)
	s, known := v.find(parts[2])
	switch {
	case v == nil:
		return "", fmt.Errorf("%s cannot be filled in, because the user gave no secrets", reference)
	case !known:
		return "", fmt.Errorf("there is no %s; the secrets are %s", reference, strings.Join(v.References(), ", "))
	case !s.belongsAt(origin):
		return "", fmt.Errorf("%s may be typed only on %s, and this field belongs to %s", reference, strings.Join(s.Hosts, ", "),
			strings.Replace(origin, "null", "a frame of no site", 1))
	case parts[1] == "secret":
		return s.Value, nil
	}
	code, err := s.code(v.now())
	if err != nil {
		return "", fmt.Errorf("the secret %s is no key for one-time codes, which is 16 or more base32 characters or an otpauth:// address", s.Name)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.codes, v.masker = append(v.codes[max(0, len(v.codes)+1-keptCodes):], needle{code, reference}), nil
	return code, nil
}

func (s held) belongsAt(origin string) bool {
	u, err := url.Parse(origin)
	return err == nil && s.hosts.Match(u)
}

func (s held) code(at time.Time) (string, error) {
	seed, options := s.Value, totp.ValidateOpts{Digits: otp.DigitsSix}
	if key, err := otp.NewKeyFromURL(seed); err == nil && key.Type() == "totp" {
		seed, options = key.Secret(), totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm()}
	}
	// Sites show a key in groups of four.
	seed = strings.Join(strings.Fields(seed), "")
	if len(seed) < 16 {
		return "", base32.CorruptInputError(len(seed))
	}
	return totp.GenerateCodeCustom(seed, at, options)
}

// ForRequests words an error of Fill for a secret that was to be sent or stored, and not typed.
func ForRequests(err error) string {
	return strings.NewReplacer("may be typed only on", "may go only to", "this field belongs to", "this is for").Replace(err.Error())
}
