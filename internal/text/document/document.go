// Package document turns a file into plain text for a model to read.
package document

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
)

// MaxFileBytes is the size of the largest file that is read.
const MaxFileBytes = 50 << 20

const (
	maxTextBytes = 10 << 20
	maxTime      = 30 * time.Second
	maxAtOnce    = 2
)

var (
	errEmpty    = errors.New("it is empty")
	errTooLarge = fmt.Errorf("it is over the limit of %d MB", MaxFileBytes>>20)
	errDamaged  = errors.New("it is damaged or incomplete")
)

// A reading may take hundreds of megabytes, so each holds a slot, and the rest wait.
var slots = make(chan struct{}, maxAtOnce)

// Text returns the text of a PDF, an XLSX workbook or a text file, which it tells apart by content.
// If a limit stops the reading, the text so far is returned, and its last line says so.
// An error is ctx's own, or a clause that can follow "report.pdf cannot be read: ". It never holds the path.
func Text(ctx context.Context, path string) (string, error) {
	return guarded(ctx, func() (string, error) {
		data, err := load(path)
		if err != nil {
			return "", err
		}
		return convert(ctx, data)
	})
}

// guarded runs read in a slot. It returns as soon as ctx ends, even from a library call that takes no context.
func guarded(ctx context.Context, read func() (string, error)) (string, error) {
	select {
	case slots <- struct{}{}:
	case <-ctx.Done():
		return "", ctx.Err()
	}
	var text string
	var err error
	done := make(chan struct{})
	go func() {
		defer func() {
			if recover() != nil {
				err = errDamaged
			}
			<-slots
			close(done)
		}()
		text, err = read()
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return text, err
}

func load(path string) ([]byte, error) {
	// Opening a pipe would block, so look first.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, withoutPath(err)
	case info.IsDir():
		return nil, errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not an ordinary file")
	case info.Size() > MaxFileBytes:
		return nil, errTooLarge
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, withoutPath(err)
	}
	return data, nil
}

func withoutPath(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("it does not exist")
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("the system could not open it (%w)", err)
}
