package model

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"strings"
)

const (
	openAIHost    = "api.openai.com"
	anthropicHost = "api.anthropic.com"
	// azureVersion is the last dated version that Azure has made generally available.
	azureVersion = "2024-10-21"
)

var azureHosts = regexp.MustCompile(`\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$|\.api\.cognitive\.microsoft\.com$`)

func isAzure(host string) bool { return azureHosts.MatchString(host) }

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Host)
}

// endpoint is a server's address, less the path of any one operation.
type endpoint struct{ url.URL }

// locate takes an address as people paste it, which may be that of an operation, and says which API it implies.
func locate(c Config) (at endpoint, api API, _ error) {
	home := map[bool]string{false: openAIHost, true: anthropicHost}[c.API == Anthropic]
	parsed, err := url.Parse(cmp.Or(strings.TrimSpace(c.BaseURL), "https://"+home))
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return at, "", errors.New("the model server's address is not a URL: set --base-url or OPENAI_BASE_URL to one such as http://localhost:11434/v1")
	}
	at.URL = *parsed
	at.Host, at.Path, at.Fragment = strings.ToLower(at.Host), strings.TrimRight(at.Path, "/"), ""
	for operation, implied := range map[string]API{"/chat/completions": "", "/responses": Responses, "/messages": Anthropic} {
		if rest, pasted := strings.CutSuffix(at.Path, operation); pasted {
			at.Path, api = rest, implied
			break
		}
	}
	switch {
	case at.Host == anthropicHost:
		at.Path, api = cmp.Or(at.Path, "/v1"), Anthropic
	case at.Host == openAIHost && !c.Guided:
		at.Path, api = cmp.Or(at.Path, "/v1"), Responses
	case at.Host == openAIHost:
		at.Path = cmp.Or(at.Path, "/v1")
	case isAzure(at.Host) && at.Path == "" && c.API != Anthropic:
		at.Path, at.RawQuery = "/openai/v1", at.queryWithoutVersion()
	case isAzure(at.Host) && at.deployment() != "" && !at.Query().Has("api-version"):
		at.RawQuery = strings.TrimPrefix(at.RawQuery+"&api-version="+azureVersion, "&")
	}
	return at, cmp.Or(c.API, api, ChatCompletions), nil
}

// deployment is the name in Azure's older form of address, or "".
func (e endpoint) deployment() string {
	_, name, _ := strings.Cut(e.Path, "/openai/deployments/")
	return name
}

// speaksAzure also holds for a company's own gateway in front of Azure.
func (e endpoint) speaksAzure() bool {
	return isAzure(e.Host) || e.deployment() != "" || e.Query().Has("api-version")
}

func (e endpoint) queryWithoutVersion() string {
	query := e.Query()
	query.Del("api-version")
	return query.Encode()
}

// forAPI returns where a protocol is served, and the model's name there.
func (e endpoint) forAPI(api API, model string) (endpoint, string) {
	if root, name, dated := strings.Cut(e.Path, "/openai/deployments/"); dated && api == Responses {
		e.Path, e.RawQuery, model = root+"/openai/v1", e.queryWithoutVersion(), name
	} else if api == Anthropic {
		e.Path = strings.TrimSuffix(e.Path, "/v1") // Its SDK adds that.
	}
	return e, model
}

// base has no query, which the SDKs would lose.
func (e endpoint) base() string {
	e.RawQuery = ""
	return e.String()
}

// provider is its name in OpenTelemetry's conventions, where "openai" also stands for any server with that protocol.
func (e endpoint) provider(api API) string {
	switch {
	case api == Anthropic || e.Host == anthropicHost:
		return "anthropic"
	case isAzure(e.Host):
		return "azure.ai.openai"
	case e.Host == "generativelanguage.googleapis.com":
		return "gcp.gemini"
	}
	return "openai"
}
