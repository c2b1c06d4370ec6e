package localmodel

import (
	"cmp"
	"context"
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

	"webagent/internal/process/disk"
)

var (
	repoSpec = regexp.MustCompile(`^(\w[\w.-]*/\w[\w.-]*)(?::(\w+))?$`)
	// Neither a part of a split model nor a vision adapter runs alone.
	notAModel = regexp.MustCompile(`(?i)-\d{5}-of-\d{5}\.gguf$|mmproj`)
	// Q4_K_M is the usual balance of size and quality.
	preferredQuants = []string{"q4_k_m", "q4_0", "q5_k_m", "q8_0", ""}
)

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
	defer options.Status.During("Looking up " + repo)()
	files, err := listFiles(ctx, repo)
	if err == nil {
		file, ok := choose(files, quant)
		if !ok {
			return "", fmt.Errorf("%s has no single GGUF file to use: name a repository that has one, often ending in -GGUF", spec)
		}
		path = filepath.Join(options.Folder, repo, filepath.Base(file.Path))
		err = download(ctx, "/"+repo+"/resolve/main/"+file.Path, file, path, options.Status)
	}
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	_, refused := errors.AsType[refusal](err)
	switch {
	case err == nil:
		return path, nil
	case errors.Is(err, disk.ErrFull):
		return "", fmt.Errorf("could not download %s (%w): free some space, or set WEBAGENT_HOME to a folder on a larger disk", repo, err)
	case refused:
		return "", fmt.Errorf("could not download %s (%w): set HF_TOKEN if it needs one, or choose another with --model local:REPO or --model FILE.gguf", repo, err)
	}
	return "", fmt.Errorf("could not download %s (%w): check the connection and run this again, to download what is still missing", repo, err)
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

// refusal is an answer of the hub that asking again will not change.
type refusal string

func (r refusal) Error() string { return "the hub answered " + string(r) }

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
		_ = response.Body.Close()
		if response.StatusCode >= 500 || response.StatusCode == http.StatusTooManyRequests {
			return nil, errors.New("the hub answered " + response.Status)
		}
		return nil, refusal(response.Status)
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
