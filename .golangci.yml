version: "2"
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [webagent]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nolintlint, revive, unconvert, usestdlibvars]
  disable: [govet] # scripts/test runs go vet itself.
  exclusions:
    presets: [std-error-handling]
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: indent-error-flow
        - name: var-naming
    depguard:
      # Imports point down the table in docs/architecture.md.
      rules:
        chromedp:
          files: ["$all", "!**/browser/**"]
          deny: [{pkg: github.com/chromedp, desc: only browser talks to Chrome}]
        openai:
          files: ["$all", "!**/model/**"]
          deny: [{pkg: github.com/openai, desc: only model talks to a model server}]
        browser:
          files: ["**/browser/**", "!**/benchmarks/**", "!$test"]
          list-mode: lax
          allow: [webagent/browser, webagent/internal]
          deny: [{pkg: webagent, desc: browser knows nothing of models or plans}]
        model:
          files: ["**/model/**", "!$test"]
          list-mode: lax
          allow: [webagent/internal]
          deny: [{pkg: webagent, desc: model knows nothing of browsers}]
        pure:
          files: ["**/fingerprint/**", "**/planner/**", "!$test"]
          list-mode: lax
          allow: [webagent/fingerprint, webagent/internal/untrusted]
          deny:
            - {pkg: webagent, desc: any agent can import these}
            - {pkg: os, desc: no I/O}
            - {pkg: io, desc: no I/O}
            - {pkg: net, desc: no I/O}
        loop:
          files: ["**/loop/**", "!$test"]
          list-mode: lax
          allow: [webagent/browser, webagent/fingerprint, webagent/internal, webagent/model, webagent/planner]
          deny: [{pkg: webagent, desc: loop does not know who submits or listens}]
        flow:
          files: ["**/flow/**", "!$test"]
          list-mode: lax
          allow: [webagent/browser, webagent/internal, webagent/loop, webagent/model]
          deny: [{pkg: webagent, desc: flow knows nothing of routes or storage}]
        api:
          files: ["**/internal/api/**", "!$test"]
          deny: [{pkg: webagent/internal/worker, desc: the routes know nothing of how a run is carried out}]
        service:
          files: ["**/internal/{aids,evals,mcpserver,request,store,story,viewer,worker}/**", "!$test"]
          deny:
            - {pkg: webagent/internal/api, desc: these know nothing of routes}
            - {pkg: github.com/gin-gonic, desc: these know nothing of routes}
        leaves:
          files: ["**/internal/**", "!**/browser/**", "!**/internal/{aids,api,evals,mcpserver,midturn,request,store,story,viewer,worker,trace,testapi}/**", "!$test"]
          list-mode: lax
          allow: [webagent/internal]
          deny: [{pkg: webagent, desc: leaves import nothing above them}]
