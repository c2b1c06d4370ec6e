package assist_test

import (
	"context"
	"log/slog"
	"path/filepath"
	"testing"

	"webagent/agent/internal/assist"
	"webagent/api/internal/store"
)

// The store imports this package, so only an external test can open one.
func init() {
	assist.OpenShelf = func(t *testing.T) assist.Shelf {
		folder := t.TempDir()
		db, err := store.Open(context.Background(), store.Options{Address: filepath.Join(folder, "db"), KeyFile: filepath.Join(folder, "key"), Log: slog.New(slog.DiscardHandler)})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(db.Close)
		return db
	}
}
