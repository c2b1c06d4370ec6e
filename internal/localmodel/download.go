package localmodel

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

var (
	repoSpec = regexp.MustCompile(`^(\w[\w.-]*/\w[\w.-]*)(?::(\w+))?$`)
	// Neither a part of a split model nor a vision adapter runs alone.
	notAModel = regexp.MustCompile(`(?i)-\d{5}-of-\d{5}\.gguf$|mmproj`)
	// Q4_K_M is the usual balance of size and quality.
	preferredQuants = []string{"q4_k_m", "q4_0", "q5_k_m", "q8_0", ""}
)

const stallLimit = 2 * time.Minute

type hubFile struct {
	Path string
	Size int64
	LFS  struct{ OID string }
}

func modelName(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

// Locate returns the model's file if it is on this machine, and otherwise the repository that it would come from.
func Locate(options Options) (path, repo string, err error) {
	spec := cmp.Or(strings.TrimPrefix(strings.TrimPrefix(options.Name, "local"), ":"), defaultRepo)
	if isGGUF(spec) {
		path = strings.TrimPrefix(options.Name, "local:")
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return "", "", fmt.Errorf("there is no model file at %s: check the path", path)
		}
		return path, "", nil
	}
	match := repoSpec.FindStringSubmatch(spec)
	if match == nil {
		return "", "", fmt.Errorf("%q names no model: use local, local:OWNER/REPO, local:OWNER/REPO:QUANT or the path of a .gguf file", options.Name)
	}
	entries, _ := os.ReadDir(filepath.Join(options.Folder, match[1]))
	var kept []hubFile
	for _, entry := range entries {
		kept = append(kept, hubFile{Path: entry.Name()})
	}
	if file, ok := choose(kept, match[2]); ok {
		return filepath.Join(options.Folder, match[1], file.Path), "", nil
	}
	return "", spec, nil
}

// Fetch returns the path of the model's file, downloading it from Hugging Face the first time.
func Fetch(ctx context.Context, options Options) (string, error) {
	path, spec, err := Locate(options)
	if spec == "" {
		return path, err
	}
	repo, quant, _ := strings.Cut(spec, ":")
	files, err := listFiles(ctx, repo)
	if err == nil {
		file, ok := choose(files, quant)
		if !ok {
			return "", fmt.Errorf("%s has no single GGUF file to use: name a repository that has one, often ending in -GGUF", spec)
		}
		path = filepath.Join(options.Folder, repo, filepath.Base(file.Path))
		err = download(ctx, repo, file, path, options)
	}
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if err != nil {
		return "", fmt.Errorf("could not download %s (%w): try again, or choose another with --model local:REPO or --model FILE.gguf", repo, err)
	}
	return path, nil
}

func choose(files []hubFile, quant string) (hubFile, bool) {
	wanted := preferredQuants
	if quant != "" {
		wanted = []string{strings.ToLower(quant)}
	}
	for _, each := range wanted {
		i := slices.IndexFunc(files, func(f hubFile) bool {
			return isGGUF(f.Path) && !notAModel.MatchString(f.Path) && strings.Contains(strings.ToLower(f.Path), each)
		})
		if i >= 0 {
			return files[i], true
		}
	}
	return hubFile{}, false
}

func hubGet(ctx context.Context, path string, from int64) (*http.Response, error) {
	hub := strings.TrimSuffix(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, hub+path, nil)
	if err != nil {
		return nil, err
	}
	request.Close = true
	if token := os.Getenv("HF_TOKEN"); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := http.DefaultClient.Do(request)
	if err == nil && response.StatusCode >= 300 {
		return nil, errors.Join(fmt.Errorf("Hugging Face answered %s", response.Status), response.Body.Close()) //nolint:staticcheck // A name.
	}
	return response, err
}

func listFiles(ctx context.Context, repo string) (files []hubFile, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	response, err := hubGet(ctx, "/api/models/"+repo+"/tree/main", 0)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return files, json.NewDecoder(io.LimitReader(response.Body, 8<<20)).Decode(&files)
}

// download goes on from where an earlier try stopped, and puts the file in place only once its checksum is right.
func download(ctx context.Context, repo string, file hubFile, path string, options Options) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if _, err := os.Stat(path); err == nil {
		return nil // Another process got it meanwhile.
	}
	partial, err := os.OpenFile(path+".part", os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o640)
	if err != nil {
		return err
	}
	defer partial.Close()
	digest := sha256.New()
	have, err := io.Copy(digest, partial)
	if err != nil {
		return err
	}
	if have < file.Size {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		stall := time.AfterFunc(stallLimit, func() { cancel(errors.New("the download stalled")) })
		defer stall.Stop()
		response, err := hubGet(ctx, "/"+repo+"/resolve/main/"+file.Path, have)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusPartialContent {
			if _, err := io.CopyN(io.Discard, response.Body, have); err != nil {
				return err
			}
		}
		meter := &meter{options: options, stall: stall, name: filepath.Base(path), done: have, total: file.Size, shown: -1}
		if _, err := io.CopyN(io.MultiWriter(partial, digest, meter), response.Body, file.Size-have); err != nil {
			return err
		}
	}
	if err := partial.Close(); err != nil {
		return err
	}
	if file.LFS.OID != "" && hex.EncodeToString(digest.Sum(nil)) != file.LFS.OID {
		return errors.Join(errors.New("its checksum is wrong"), os.Remove(partial.Name()))
	}
	return os.Rename(partial.Name(), path)
}

type meter struct {
	options            Options
	stall              *time.Timer
	name               string
	done, total, shown int64
}

func (m *meter) Write(b []byte) (int, error) {
	m.stall.Reset(stallLimit)
	m.done += int64(len(b))
	percent, end := m.done*100/m.total, "\r"
	if !m.options.Live {
		percent -= percent % 10
	}
	if !m.options.Live || percent == 100 {
		end = "\n"
	}
	if percent != m.shown {
		m.shown = percent
		fmt.Fprintf(m.options.Progress, "Downloading %s: %d%% of %.1f GB%s", m.name, percent, float64(m.total)/1e9, end)
	}
	return len(b), nil
}
