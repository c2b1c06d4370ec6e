//go:build race

package document

import (
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/tetratelabs/wazero"
)

// Under the race detector, compiling PDFium takes half a minute. The interpreter starts ten times sooner.
func init() {
	sandboxes = sync.OnceValues(func() (pdfium.Pool, error) { return newSandboxes(wazero.NewRuntimeConfigInterpreter()) })
}
