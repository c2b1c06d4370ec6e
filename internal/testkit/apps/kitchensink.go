package apps

import (
	"context"
	"net/http"
	"path/filepath"
)

// kitchensink serves Cypress's examples, with a stand-in for the remote API that they call.
func kitchensink(_ context.Context, name string, site *Site) error {
	dir, err := installed(name)
	if err != nil {
		return err
	}
	mux := files(filepath.Join(dir, "public"))
	comment := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			writeJSON(w, status, `{"id":1,"postId":1,"name":"Delivery","email":"orders@example.com","body":"The crates arrived on time."}`)
		}
	}
	mux.Handle("POST /api/comments", comment(http.StatusCreated))
	mux.Handle("/api/comments/1", comment(http.StatusOK))
	return site.serve(mux)
}
