package store

import (
	"cmp"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"webagent/internal/text/textfile"
)

const (
	sealVersion = 1
	minKeyBytes = 16
	keyCheck    = "key check"
	earlierKeys = "earlier keys"
)

// box encrypts values with AES-256-GCM. Each is bound to its owner, so it cannot be moved to another row.
type box struct {
	cipher  cipher.AEAD
	hashKey []byte
	key     string
	// earlier are the boxes of the keys that have been rotated out, oldest first.
	earlier []*box
}

func newBox(key string) (*box, error) {
	key = strings.TrimSpace(key)
	if len(key) < minKeyBytes {
		return nil, fmt.Errorf("WEBAGENT_KEY has under %d characters: make one with openssl rand -base64 32", minKeyBytes)
	}
	keys, err := hkdf.Key(sha256.New, []byte(key), nil, "webagent store", 64)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(keys[:32])
	if err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCMWithRandomNonce(block)
	return &box{cipher: gcm, hashKey: keys[32:], key: key}, err
}

func (b *box) seal(owner string, value any) ([]byte, error) {
	text, err := json.Marshal(value)
	return b.cipher.Seal([]byte{sealVersion}, nil, text, []byte(owner)), err
}

// open leaves into alone if nothing was sealed.
func (b *box) open(owner string, sealed []byte, into any) error {
	if len(sealed) == 0 {
		return nil
	}
	text, err := b.cipher.Open(nil, nil, sealed[1:], []byte(owner))
	for i := 0; err != nil && i < len(b.earlier); i++ {
		text, err = b.earlier[i].cipher.Open(nil, nil, sealed[1:], []byte(owner))
	}
	if err != nil || sealed[0] != sealVersion {
		return ErrUnreadable
	}
	if json.Unmarshal(text, into) != nil {
		return ErrUnreadable
	}
	return nil
}

// ErrUnreadable means that an encrypted value cannot be opened.
var ErrUnreadable = errors.New("what was stored for it is damaged, or from a later webagent")

// hash is keyed, so that a secret in the value cannot be guessed from it.
func (b *box) hash(value any) string {
	mac := hmac.New(sha256.New, b.hashKey)
	_ = json.NewEncoder(mac).Encode(value)
	return hex.EncodeToString(mac.Sum(nil))
}

func (b *box) earlierKeys() (keys []string) {
	for _, each := range b.earlier {
		keys = append(keys, each.key)
	}
	return keys
}

func setting(ctx context.Context, from querier, name string) ([]byte, error) {
	return first(ctx, from, column[[]byte], "SELECT value FROM settings WHERE name = $1", name)
}

// unlock refuses a key other than the one that the database was first opened with, or last rotated to.
func (s *Store) unlock(ctx context.Context, key, keyFile string) error {
	check, err := setting(ctx, s.writer, keyCheck)
	fresh := errors.Is(err, ErrNotFound)
	if err != nil && !fresh {
		return err
	}
	if key == "" {
		if key, err = readKey(keyFile, fresh); err != nil {
			return err
		}
	}
	if s.box, err = newBox(key); err != nil {
		return err
	}
	if fresh {
		check, _ = s.box.seal(keyCheck, true)
		_, err = s.writer.ExecContext(ctx, "INSERT INTO settings (name, value) VALUES ($1, $2)", keyCheck, check)
		return err
	}
	if s.box.open(keyCheck, check, new(bool)) != nil {
		return errors.New("the database was encrypted with another key: set WEBAGENT_KEY to that one, or unset it if the key was made for you and has never been rotated")
	}
	sealed, err := setting(ctx, s.writer, earlierKeys)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	var keys []string
	if err := cmp.Or(err, s.box.open(earlierKeys, sealed, &keys)); err != nil {
		return err
	}
	for _, key := range keys {
		earlier, _ := newBox(key) // It has been in use.
		s.box.earlier = append(s.box.earlier, earlier)
		s.box.hashKey = s.box.earlier[0].hashKey // A hash cannot be made anew.
	}
	return nil
}

func readKey(path string, mayMake bool) (string, error) {
	key, err := textfile.Read(path, 4096)
	if !errors.Is(err, fs.ErrNotExist) {
		return string(key), err
	}
	if !mayMake {
		return "", fmt.Errorf("the database is encrypted, and its key is not in %s: put that file back, or set WEBAGENT_KEY", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	made := rand.Text() + rand.Text()
	return made, textfile.Replace(path, []byte(made+"\n"), 0o600)
}
