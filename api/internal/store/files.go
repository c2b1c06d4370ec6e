package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io"
	"time"
)

const (
	// MaxFileBytes limits an upload, and a download that is kept.
	MaxFileBytes = 100 << 20
	// A file is stored in parts, so that it is never in memory whole and never holds up other writers.
	partBytes = 512 << 10
)

// ErrTooLarge refuses a file over MaxFileBytes.
var ErrTooLarge = errors.New("the file is over the limit of 100 MiB")

// The kinds of File.
const (
	Upload     = "upload"
	Download   = "download"
	Screenshot = "screenshot"
)

// File is an upload, or something that a run has left.
type File struct {
	ID        string    `json:"id"`
	Kind      string    `json:"kind" enum:"upload,download,screenshot"`
	Name      string    `json:"name"`
	Size      int64     `json:"size"`
	Step      int       `json:"step,omitempty" doc:"The step that a screenshot belongs to. A task's last screenshot has none."`
	URL       string    `json:"url" doc:"The path of its content."`
	CreatedAt time.Time `json:"created_at"`
}

const fileColumns = "id, kind, name, size, step, created_at"

func scanFile(rows *sql.Rows) (f File, err error) {
	var created int64
	err = rows.Scan(&f.ID, &f.Kind, &f.Name, &f.Size, &f.Step, &created)
	f.URL, f.CreatedAt = "/v1/files/"+f.ID, timeOf(created)
	return f, err
}

// Keep stores a file with f's kind, name and step. run is empty for an upload.
func (s *Store) Keep(ctx context.Context, run string, f File, content io.Reader) (kept File, err error) {
	id, size := newID("file"), int64(0)
	defer func() {
		if err != nil {
			brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
			defer cancel()
			_, _ = s.remove(brief, "DELETE FROM files WHERE id = $1", id) // Purge gets what this misses.
		}
	}()
	var data bytes.Buffer
	for part := 0; kept.ID == ""; part++ {
		data.Reset()
		read, err := data.ReadFrom(io.LimitReader(content, partBytes))
		size += read
		if err != nil {
			return File{}, err
		} else if size > MaxFileBytes {
			return File{}, ErrTooLarge
		}
		if err := s.transact(ctx, func(tx *transaction) (err error) {
			if err := s.checkSpace(ctx); err != nil {
				return err
			}
			if part == 0 {
				_, err = tx.ExecContext(ctx, "INSERT INTO files (id, run_id, kind, name, step, created_at, used_at, team) VALUES ($1, $2, $3, $4, $5, "+s.now+", "+s.now+
					", coalesce((SELECT team FROM runs WHERE id = $2), $6))",
					id, orNull(run), f.Kind, validText([]byte(f.Name)), f.Step, CallerOf(ctx).Team)
			}
			if err == nil && read > 0 {
				_, err = tx.ExecContext(ctx, "INSERT INTO file_parts (file_id, part, data) VALUES ($1, $2, $3)", id, part, data.Bytes())
			}
			if err == nil && read < partBytes {
				kept, err = first(ctx, tx, scanFile, "UPDATE files SET size = $2 WHERE id = $1 RETURNING "+fileColumns, id, size)
			}
			return err
		}); err != nil {
			return File{}, err
		}
	}
	return kept, nil
}

// File describes one.
func (s *Store) File(ctx context.Context, id string) (File, error) {
	which, args := byID(ctx, id)
	return first(ctx, s.reader, scanFile, "SELECT "+fileColumns+" FROM files WHERE"+which+" AND size IS NOT NULL", args...)
}

// Files lists a run's, oldest first.
func (s *Store) Files(ctx context.Context, run string) ([]File, error) {
	which, args := byID(ctx, run)
	if _, err := first(ctx, s.reader, column[int64], "SELECT seq FROM runs WHERE"+which, args...); err != nil {
		return nil, err
	}
	return collect(ctx, s.reader, scanFile, "SELECT "+fileColumns+" FROM files WHERE run_id = $1 AND size IS NOT NULL ORDER BY seq", run)
}

// Copy writes a file's content.
func (s *Store) Copy(ctx context.Context, to io.Writer, f File) error {
	for part := int64(0); part*partBytes < f.Size; part++ {
		data, err := first(ctx, s.reader, column[[]byte], "SELECT data FROM file_parts WHERE file_id = $1 AND part = $2", f.ID, part)
		if err == nil {
			_, err = to.Write(data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// DeleteFile removes one.
func (s *Store) DeleteFile(ctx context.Context, id string) error {
	return s.transact(ctx, func(tx *transaction) error {
		which, args := byID(ctx, id)
		team, err := first(ctx, tx, column[string], "DELETE FROM files WHERE"+which+" RETURNING team", args...)
		if err != nil {
			return err
		}
		return s.audit(ctx, tx, team, Deleted, id, "")
	})
}
