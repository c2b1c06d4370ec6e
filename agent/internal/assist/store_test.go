package assist_test

import (
	"path/filepath"
	"testing"

	"webagent/agent/internal/assist"
	"webagent/api"
)

// The service imports this package, so only an external test can open its database.
func init() {
	assist.OpenStore = func(t *testing.T) assist.LessonStore {
		folder := t.TempDir()
		lessons, err := api.OpenLessons(t.Context(), api.Database{Address: filepath.Join(folder, "db"), KeyFile: filepath.Join(folder, "key")})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(lessons.Close)
		return lessons
	}
}
