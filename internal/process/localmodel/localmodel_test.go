package localmodel

import (
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"webagent/internal/process/status"
	"webagent/internal/testkit/testsite"
)

// Started with llama-server's arguments, the test binary stands in for it.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "--model" {
		os.Exit(m.Run())
	}
	argument := func(name string) string { return os.Args[slices.Index(os.Args, name)+1] }
	weights, _ := os.ReadFile(os.Args[2])
	switch {
	case os.Getenv("OPENAI_API_KEY") != "":
		log.Fatal("error: the key reached the server")
	case string(weights) == "GGUF weights" && os.Remove(os.Args[2]+".port-taken") == nil:
		log.Fatal("E srv start: couldn't bind HTTP server socket")
	case string(weights) == "GGUF weights":
	case strings.HasPrefix("GGUF weights", string(weights)):
		log.Fatal("E llama_model_load: error loading model: tensor 'x' data is not within the file bounds, model is corrupted or incomplete")
	default:
		log.Fatal("error: unknown model architecture")
	}
	log.Fatal(http.ListenAndServe(argument("--host")+":"+argument("--port"), http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"status":"ok","timings":{"prompt_per_second":8,"predicted_per_second":2}}`)
	})))
}

func options(t *testing.T, name string) Options {
	return Options{Name: name, Folder: t.TempDir(), Status: status.New(io.Discard, false)}
}

// hub serves the weights, and breaks off each answer after that many bytes.
func hub(t *testing.T, served string, breakAfter int) (ranges *[]string) {
	ranges = new([]string)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/api/models/maker/small/tree/main":
			fmt.Fprintf(w, `[{"path":"mmproj-Q4_K_M.gguf"},{"path":"s-Q8_0.gguf"},{"path":"s-Q4_K_M.gguf","size":12,"lfs":{"oid":"%x"}}]`, sha256.Sum256([]byte("GGUF weights")))
		case "/api/models/maker/raw/tree/main":
			fmt.Fprint(w, `[{"path":"model.safetensors"}]`)
		case "/maker/small/resolve/main/s-Q4_K_M.gguf":
			*ranges = append(*ranges, r.Header.Get("Range"))
			whole := httptest.NewRecorder()
			http.ServeContent(whole, r, "", time.Time{}, strings.NewReader(served))
			maps.Copy(w.Header(), whole.Header())
			w.WriteHeader(whole.Code)
			_, _ = w.Write(whole.Body.Next(breakAfter))
		case "/api/models/maker/huge/tree/main":
			fmt.Fprint(w, `[{"path":"h-Q4_K_M.gguf","size":4000000000000000}]`)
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
	ranges := hub(t, "GGUF weights", 5)
	small := options(t, "local:maker/small")
	for range 2 {
		server, err := Start(t.Context(), small)
		if err != nil {
			t.Fatal(err)
		}
		if speed, err := server.Measure(t.Context()); err != nil || speed.Step() != 85*time.Second || !speed.IsSlow() {
			t.Errorf("measured %+v, %v", speed, err)
		}
		server.Stop()
		if server.healthy(t.Context()) || server.Model != "s-Q4_K_M" || !strings.HasPrefix(server.BaseURL, "http://127.0.0.1:") {
			t.Errorf("got %+v", server)
		}
	}
	if !slices.Equal(*ranges, []string{"", "bytes=5-", "bytes=10-"}) {
		t.Errorf("asked for %q", *ranges)
	}
}

func TestASecondTryResumesAndNothingHalfWrittenIsUsed(t *testing.T) {
	hub(t, "GGUF weights", 1)
	small := options(t, "local:maker/small")
	_, err := Fetch(t.Context(), small)
	testsite.Holds(t, err, "stopped at 50%", "run this again")
	if path, _, _ := Locate(small); path != "" {
		t.Errorf("%s is in use", path)
	}
	ranges := hub(t, "GGUF weights", 100)
	path, err := Fetch(t.Context(), small)
	if err != nil {
		t.Fatal(err)
	}

	_ = os.Truncate(path, 9)
	_, err = Start(t.Context(), small)
	testsite.Holds(t, err, "cut short", "run this again")
	_ = os.WriteFile(path+".port-taken", nil, 0o600)
	server, err := Start(t.Context(), small)
	if err != nil {
		t.Fatal(err)
	}
	server.Stop()
	if !slices.Equal(*ranges, []string{"bytes=6-", "bytes=9-"}) {
		t.Errorf("asked for %q", *ranges)
	}
}

func TestFailuresSayWhatToDo(t *testing.T) {
	hub(t, "GGUF damaged", 100)
	cut, foreign := filepath.Join(t.TempDir(), "cut.GGUF"), filepath.Join(t.TempDir(), "foreign.gguf")
	_ = os.WriteFile(cut, []byte("GGUF"), 0o600)
	_ = os.WriteFile(foreign, []byte("other"), 0o600)
	for name, want := range map[string]string{
		"local": "403 Forbidden): set HF_TOKEN", "local:maker/small": "checksum", "local:maker/raw": "no single GGUF", "local:maker/small:Q2_K": "no single GGUF",
		"local:../../etc": "names no model", "missing.gguf": "check the path", cut: "cut short or damaged: download or copy it again",
		foreign: "unknown model architecture", "local:maker/huge": "are free): free some space, or set WEBAGENT_HOME",
	} {
		if _, err := Start(t.Context(), options(t, name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := os.Stat(cut); err != nil {
		t.Errorf("the user's own file was moved: %v", err)
	}
}

func TestASlowBuildIsToldByWhatItLists(t *testing.T) {
	for features, slow := range map[string]bool{
		"CPU : SSE3 = 1 | LLAMAFILE = 1 | OPENMP = 1 |": true, "CPU : SSE3 = 1 | AVX = 1 | AVX2 = 1 |": false, "CUDA : ARCHS = 890 | CPU : SSE3 = 1 |": false, "": false,
	} {
		if lacksAVX2("0.00.010 I system_info: n_threads = 2 (n_threads_batch = 2) / 2 | "+features+"\nloading") != slow {
			t.Errorf("%q is misjudged", features)
		}
	}
}

func TestIs(t *testing.T) {
	if !Is("local", true) || !Is("m.gguf", false) || Is("m.gguf", true) || Is("localized-7b", false) {
		t.Error("a name is misjudged")
	}
}
