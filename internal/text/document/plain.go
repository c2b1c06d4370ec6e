package document

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"webagent/internal/text/textfile"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode gives UTF-8. It guesses at no other encoding, since a wrong guess would pass unnoticed.
func decode(data []byte) ([]byte, error) {
	text, err := io.ReadAll(textfile.Decode(bytes.NewReader(data)))
	if err != nil {
		return nil, errDamaged
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("line %d holds a NUL byte, so it is binary data, or text that is not plain UTF-8: ask for a copy saved as UTF-8", number)
		}
		if !utf8.Valid(line) {
			return nil, fmt.Errorf("line %d is not UTF-8, so it may be in an older encoding such as Windows-1252: ask for a copy saved as UTF-8", number)
		}
	}
	return text, nil
}

func readPlain(text []byte) (string, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return "", errEmpty
	}
	var out transcript
	if err := out.add(lineEnds.Replace(string(text))); err != nil {
		return out.stop(fmt.Sprintf("at line %d", 1+strings.Count(out.String(), "\n")), err), nil
	}
	return out.String(), nil
}
