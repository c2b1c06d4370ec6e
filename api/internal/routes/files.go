package routes

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"webagent/api/internal/store"
)

const (
	maxNameBytes  = 255
	formOverhead  = 1 << 20
	uploadTimeout = 10 * time.Minute
)

// FileList is a run's files, oldest first.
type FileList struct {
	Files []store.File `json:"files"`
}

// uploadForm hands the request over unread. huma would copy the file to disk first, with no limit on its size.
type uploadForm struct{ gin *gin.Context }

func (u *uploadForm) Resolve(ctx huma.Context) []error {
	u.gin = humagin.Unwrap(ctx)
	return nil
}

func (s *service) addFiles() {
	binary := &huma.Schema{Type: huma.TypeString, Format: "binary"}
	upload := operation("upload", "POST /v1/uploads", "Store a file that runs may give to a page", http.StatusUnprocessableEntity)
	upload.DefaultStatus = http.StatusCreated
	huma.Register(s.api, upload, func(ctx context.Context, in *uploadForm) (*reply[store.File], error) {
		return answer(s.upload(ctx, in.gin))
	})
	// huma reads any body that it knows of when the route is registered.
	s.api.OpenAPI().Paths[upload.Path].Post.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{
		"multipart/form-data": {Schema: &huma.Schema{Type: huma.TypeObject, Required: []string{"file"}, Properties: map[string]*huma.Schema{"file": binary}}},
	}}

	huma.Register(s.api, operation("listFiles", "GET /v1/runs/{id}/files", "List a run's downloads and screenshots"), func(ctx context.Context, in *ByID) (*reply[FileList], error) {
		files, err := s.Store.Files(ctx, in.ID)
		return answer(FileList{files}, err)
	})
	read := operation("getFile", "GET /v1/files/{id}", "Read a file's content")
	read.Responses = content("application/octet-stream", "The content.", binary)
	read.Responses["200"].Content["image/jpeg"] = &huma.MediaType{Schema: binary}
	huma.Register(s.api, read, func(ctx context.Context, in *ByID) (*huma.StreamResponse, error) {
		file, err := s.Store.File(ctx, in.ID)
		return &huma.StreamResponse{Body: func(ctx huma.Context) { s.send(humagin.Unwrap(ctx), file) }}, problem(err)
	})
	huma.Register(s.api, operation("deleteFile", "DELETE /v1/files/{id}", "Delete a file"),
		func(ctx context.Context, in *ByID) (*struct{}, error) {
			return nil, problem(s.Store.DeleteFile(ctx, in.ID))
		})
}

func (s *service) upload(ctx context.Context, c *gin.Context) (none store.File, err error) {
	const usage = "send one file in a multipart form, as with curl -F file=@report.pdf"
	if c.Request.ContentLength > store.MaxFileBytes+formOverhead {
		return none, store.ErrTooLarge
	}
	_ = http.NewResponseController(c.Writer).SetReadDeadline(time.Now().Add(uploadTimeout))
	c.Request.Body = http.MaxBytesReader(c.Writer, c.Request.Body, store.MaxFileBytes+formOverhead)
	form, err := c.Request.MultipartReader()
	if err != nil {
		return none, huma.Error415UnsupportedMediaType(usage)
	}
	part, err := form.NextPart()
	if err != nil || part.FormName() != "file" {
		return none, invalid("body.file", usage)
	}
	name := part.FileName()
	name = name[strings.LastIndexByte(name, '\\')+1:]
	if !isFileName(name) {
		return none, invalid("body.file", "it needs a name of up to 255 bytes of UTF-8, with no control characters")
	}
	return s.Store.Keep(ctx, "", store.File{Kind: store.Upload, Name: name}, readerFunc(func(into []byte) (int, error) {
		n, err := part.Read(into)
		if errors.Is(err, io.EOF) {
			if _, next := form.NextPart(); next == nil {
				err = invalid("body", usage)
			}
		} else if err != nil {
			err = huma.Error400BadRequest("the upload was cut off: send it again")
		}
		return n, err
	}))
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(into []byte) (int, error) { return f(into) }

func isFileName(name string) bool {
	return strings.Trim(name, "./ ") != "" && len(name) <= maxNameBytes && utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
}

// send never lets a browser show a download, which is some site's content, as a page of this server.
func (s *service) send(c *gin.Context, file store.File) {
	kind, disposition := "application/octet-stream", "attachment"
	if file.Kind == store.Screenshot {
		kind, disposition = "image/jpeg", "inline"
	}
	c.Header("Content-Type", kind)
	c.Header("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": file.Name}))
	c.Header("Content-Length", strconv.FormatInt(file.Size, 10))
	c.Writer.WriteHeaderNow()
	_ = s.Store.Copy(c.Request.Context(), patient{c.Writer}, file) // The client can tell a short body by its length.
}
