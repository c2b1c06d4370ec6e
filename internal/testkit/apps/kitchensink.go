package apps

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
)

// kitchensink serves Cypress's examples, with a stand-in for the remote API that they call. The stand-in stores nothing.
func kitchensink(_ context.Context, name string, site *Site) error {
	dir, err := installed(name)
	if err != nil {
		return err
	}
	comment := func(id int) record {
		return record{"id": id, "postId": (id + 4) / 5, "name": "Delivery", "email": "orders@example.com", "body": "The crates arrived on time."}
	}
	user := func(id int) record { return record{"id": id, "name": fmt.Sprint("Customer ", id)} }

	mux := files(filepath.Join(dir, "public"))
	mux.Handle("GET /api/comments", listRecords(500, comment))
	mux.Handle("POST /api/comments", echoRecord(501))
	mux.HandleFunc("/api/comments/1", func(w http.ResponseWriter, _ *http.Request) { writeValue(w, http.StatusOK, comment(1)) })
	mux.Handle("GET /api/users", listRecords(10, user))
	mux.Handle("POST /api/posts", echoRecord(101))
	return site.serve(mux)
}

type record map[string]any

// listRecords answers with those records whose fields are as the query says, and with no more than its _limit.
func listRecords(total int, numbered func(id int) record) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		limit, err := strconv.Atoi(query.Get("_limit"))
		if err != nil || limit < 0 {
			limit = total
		}
		query.Del("_limit")
		found := make([]record, total)
		for i := range found {
			found[i] = numbered(i + 1)
		}
		for field, values := range query {
			found = slices.DeleteFunc(found, func(each record) bool { return !slices.Contains(values, fmt.Sprint(each[field])) })
		}
		writeValue(w, http.StatusOK, found[:min(limit, len(found))])
	}
}

// echoRecord answers with the form or the JSON object that was sent, and an id.
func echoRecord(id int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		sent := record{}
		err := r.ParseForm()
		for field := range r.PostForm {
			sent[field] = r.PostForm.Get(field)
		}
		if err == nil && len(sent) == 0 {
			err = json.NewDecoder(r.Body).Decode(&sent)
		}
		if err != nil || sent == nil {
			writeValue(w, http.StatusBadRequest, record{"error": "send a form or a JSON object"})
			return
		}
		sent["id"] = id
		writeValue(w, http.StatusCreated, sent)
	}
}

func writeValue(w http.ResponseWriter, status int, value any) {
	body, _ := json.Marshal(value)
	writeJSON(w, status, string(body))
}
