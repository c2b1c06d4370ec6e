package localmodel

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/gofrs/flock"

	"webagent/internal/process/disk"
	"webagent/internal/process/status"
)

// llama-server's -hf can download a model too. But it does not check the file's checksum, and a program that runs it gets no progress to show.

const (
	partSuffix = ".part"
	stallLimit = 2 * time.Minute
	// maxResumes is how often a download that breaks off is taken up again before the user is told.
	maxResumes = 5
)

// download goes on from where an earlier try stopped, and puts the file in place only once its checksum is right.
func download(ctx context.Context, address string, file hubFile, path string, line *status.Line) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	line.Update("Waiting for another download of " + filepath.Base(path))
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if _, err := os.Stat(path); err == nil {
		return nil // Another process got it meanwhile.
	}
	part, err := os.OpenFile(path+partSuffix, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o640)
	if err != nil {
		return err
	}
	defer part.Close()
	t := &transfer{address: address, name: filepath.Base(path), part: part, digest: sha256.New(), size: file.Size, line: line}
	line.Update("Checking what has arrived of " + t.name)
	if t.have, err = io.Copy(t.digest, part); err != nil {
		return err
	}
	if err := t.complete(ctx); err != nil {
		return err
	}
	if err := errors.Join(part.Sync(), part.Close()); err != nil {
		return err
	}
	if file.LFS.OID != "" && hex.EncodeToString(t.digest.Sum(nil)) != file.LFS.OID {
		return errors.Join(errors.New("its checksum is wrong, so it was thrown away"), os.Remove(part.Name()))
	}
	line.Println(fmt.Sprintf("Downloaded %s to %s", t.name, filepath.Dir(path)))
	return os.Rename(part.Name(), path)
}

// transfer is a file on its way from the hub.
type transfer struct {
	address, name string
	part          *os.File
	digest        hash.Hash
	have, size    int64
	line          *status.Line
	stall         *time.Timer
}

func (t *transfer) complete(ctx context.Context) error {
	missing := uint64(max(0, t.size-t.have))
	if free, err := disk.Free(filepath.Dir(t.part.Name())); err == nil && free < missing {
		return fmt.Errorf("%w: it needs %s in %s, where %s are free", disk.ErrFull, humanize.Bytes(missing), filepath.Dir(t.part.Name()), humanize.Bytes(free))
	}
	for resumes := 0; t.have < t.size; resumes++ {
		before := t.have
		err := t.receive(ctx)
		if err != nil && (t.have == before || resumes == maxResumes || errors.Is(err, disk.ErrFull)) {
			return fmt.Errorf("it stopped at %d%%: %w", t.have*100/t.size, err)
		}
	}
	return nil
}

// receive asks once for all that is missing.
func (t *transfer) receive(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	t.stall = time.AfterFunc(stallLimit, func() { cancel(fmt.Errorf("nothing arrived for %s", stallLimit)) })
	defer t.stall.Stop()
	t.showProgress()
	response, err := hubGet(ctx, t.address, t.have)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusPartialContent {
		if _, err := io.CopyN(io.Discard, response.Body, t.have); err != nil {
			return err
		}
	}
	_, err = io.CopyN(t, response.Body, t.size-t.have)
	return err
}

func (t *transfer) Write(b []byte) (int, error) {
	t.stall.Reset(stallLimit)
	n, err := t.part.Write(b)
	t.digest.Write(b[:n])
	t.have += int64(n)
	t.showProgress()
	return n, err
}

func (t *transfer) showProgress() {
	t.line.Update(fmt.Sprintf("Downloading %s: %d%% of %s", t.name, t.have*100/t.size, humanize.Bytes(uint64(t.size))))
}
