package localmodel

import (
	"crypto/sha256"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// Started with llama-server's arguments, the test binary stands in for it.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "--model" {
		os.Exit(m.Run())
	}
	if weights, _ := os.ReadFile(os.Args[2]); string(weights) != "GGUF weights" || os.Getenv("OPENAI_API_KEY") != "" {
		log.Fatal("error: invalid magic")
	}
	argument := func(name string) string { return os.Args[slices.Index(os.Args, name)+1] }
	log.Fatal(http.ListenAndServe(argument("--host")+":"+argument("--port"), http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})))
}

func hub(t *testing.T, served string) (ranges *[]string) {
	ranges = new([]string)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/api/models/maker/small/tree/main":
			fmt.Fprintf(w, `[{"path":"mmproj-Q4_K_M.gguf"},{"path":"s-Q8_0.gguf"},{"path":"s-Q4_K_M.gguf","size":12,"lfs":{"oid":"%x"}}]`, sha256.Sum256([]byte("GGUF weights")))
		case "/api/models/maker/raw/tree/main":
			fmt.Fprint(w, `[{"path":"model.safetensors"}]`)
		case "/maker/small/resolve/main/s-Q4_K_M.gguf":
			*ranges = append(*ranges, r.Header.Get("Range"))
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(served))
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("WEBAGENT_LLAMA_SERVER", os.Args[0])
	t.Setenv("OPENAI_API_KEY", "not for the child")
	return ranges
}

func TestAModelIsDownloadedOnceStartedAndStopped(t *testing.T) {
	ranges := hub(t, "GGUF weights")
	var progress strings.Builder
	options := Options{Name: "local:maker/small", Folder: t.TempDir(), Progress: &progress}
	partial := filepath.Join(options.Folder, "maker/small/s-Q4_K_M.gguf.part")
	_ = os.MkdirAll(filepath.Dir(partial), 0o700)
	_ = os.WriteFile(partial, []byte("GGUF"), 0o600)
	for range 2 {
		server, err := Start(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		if server.Stop(); server.healthy(t.Context()) || server.Model != "s-Q4_K_M" || !strings.HasPrefix(server.BaseURL, "http://127.0.0.1:") {
			t.Errorf("got %+v", server)
		}
	}
	if !slices.Equal(*ranges, []string{"bytes=4-"}) || !strings.Contains(progress.String(), "100%") {
		t.Errorf("asked for %q and said %q", *ranges, &progress)
	}
}

func TestFailuresSayWhatToDo(t *testing.T) {
	hub(t, "GGUF damaged")
	junk := filepath.Join(t.TempDir(), "junk.GGUF")
	_ = os.WriteFile(junk, nil, 0o600)
	for name, want := range map[string]string{
		"local": "403 Forbidden): try again, or choose another", "local:maker/small": "checksum", "local:maker/raw": "no single GGUF", "local:maker/small:Q2_K": "no single GGUF",
		"local:../../etc": "names no model", "missing.gguf": "check the path", junk: "invalid magic",
	} {
		if _, err := Start(t.Context(), Options{Name: name, Folder: t.TempDir(), Progress: &strings.Builder{}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestIs(t *testing.T) {
	if !Is("local", true) || !Is("m.gguf", false) || Is("m.gguf", true) || Is("localized-7b", false) {
		t.Error("a name is misjudged")
	}
}
