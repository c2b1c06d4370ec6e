package apps

import (
	"net/http"
	"net/http/httputil"
)

// account is the user that the seed scripts create.
const account = "harbor"

// signedIn passes requests on to host, and names the account in header, as a proxy for single sign-on does.
func signedIn(host, header string) http.Handler {
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host = "http", host
			r.Out.Header.Set(header, account)
		},
		// The default logs each request made while the server is starting.
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, err.Error(), http.StatusBadGateway)
		},
	}
}
