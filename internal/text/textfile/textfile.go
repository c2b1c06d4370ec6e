// Package textfile reads the files that users write, and writes those that they keep.
package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode gives UTF-8, following a byte order mark if there is one.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Read returns a file's text, or refuses it if it is over limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Explain(path, err)
	}
	defer file.Close()
	return ReadFrom(path, file, limit)
}

// ReadFrom is Read for a file that is open. path is used in errors.
func ReadFrom(path string, file io.Reader, limit int64) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(Decode(file), limit+1))
	if err != nil {
		return nil, Explain(path, err)
	}
	if int64(len(text)) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d KiB: make it smaller", path, limit>>10)
	}
	return text, nil
}

// ReadJSON is Read for a file that must be JSON.
func ReadJSON(path string, limit int64) (json.RawMessage, error) {
	text, err := Read(path, limit)
	if err == nil {
		err = CheckUTF8(path, text)
	}
	if err != nil {
		return nil, err
	}
	var value json.RawMessage
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &value)); ok {
		return nil, fmt.Errorf("%s:%d: this is not JSON (%w)", path, lineAt(text, fault.Offset), fault)
	}
	return value, nil
}

// CheckUTF8 refuses text in another encoding, which would be misread.
func CheckUTF8(name string, text []byte) error {
	for i, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return fmt.Errorf("%s:%d: this is not UTF-8 text: save the file as UTF-8", name, i+1)
		}
	}
	return nil
}

// Replace writes a file whole or not at all, with exactly the given permissions.
func Replace(path string, text []byte, mode fs.FileMode) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".webagent-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(text)
	if err := errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// Explain words a failure to read a file.
func Explain(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("cannot read %s (%w): check the path", path, err)
}

// lineAt returns the number, from 1, of the line that holds the byte before offset.
func lineAt(text []byte, offset int64) int {
	return 1 + bytes.Count(text[:max(0, min(int(offset), len(text))-1)], []byte("\n"))
}
