package document

import (
	"context"
	"io"
	"runtime"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	maxPDFMemory = 256 << 20
	wasmPageSize = 64 << 10
)

// sandboxes compiles PDFium on first use, which takes seconds. Each file then gets a new instance, so none can affect the next.
var sandboxes = sync.OnceValues(func() (pdfium.Pool, error) { return newSandboxes(wazero.NewRuntimeConfig()) })

func newSandboxes(engine wazero.RuntimeConfig) (pdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), min(4, runtime.GOMAXPROCS(0))),
		MaxTotal: maxAtOnce,
		FSConfig: wazero.NewFSConfig(), // Without this, the whole disk is mounted.
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: engine.
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(maxPDFMemory / wasmPageSize).
			WithCloseOnContextDone(true), // Lets Kill interrupt a call.
	})
}
