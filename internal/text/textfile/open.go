package textfile

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// OpenStream opens a file of any size, which is gzipped if its name ends in .gz. "-" is stdin.
func OpenStream(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, Explain(path, err)
	}
	if !strings.HasSuffix(strings.ToLower(path), ".gz") {
		return file, nil
	}
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s is not gzipped: take .gz off its name", path), file.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{text, file}, nil
}
