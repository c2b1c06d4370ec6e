version: "2"
run:
  build-tags: [frontends, load, soak, nomsgpack] # The long audits are linted too.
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
      # Imports point down the table in docs/architecture.md. There is a rule for each of its rows.
      rules:
        cmd:
          files: ["${base-path}/cmd/**", "!$test"]
          list-mode: lax
          allow: [webagent/cmd/, webagent/api$, webagent/evals$, webagent/report$, webagent/agent$, webagent/flow, webagent/loop, webagent/planner, webagent/fingerprint, webagent/model, webagent/browser, webagent/internal/]
          deny:
            - {pkg: webagent, desc: the command uses only public packages and leaves}
        api:
          files: ["${base-path}/api/**", "!$test"]
          list-mode: lax
          allow: [webagent/api/, webagent/report, webagent/agent, webagent/flow, webagent/loop, webagent/planner, webagent/fingerprint, webagent/model, webagent/browser, webagent/internal/]
          deny:
            - {pkg: webagent, desc: the service knows nothing of the command or of evals}
        routes:
          files: ["${base-path}/api/internal/routes/**", "!$test"]
          list-mode: lax
          allow: [webagent/api/internal/request, webagent/api/internal/store, webagent/api/internal/viewer, webagent/agent, webagent/internal/]
          deny:
            - {pkg: webagent, desc: the routes know nothing of how a run is carried out}
        evals:
          files: ["${base-path}/evals/**", "!$test"]
          list-mode: lax
          allow: [webagent/evals, webagent/report, webagent/agent, webagent/flow, webagent/loop, webagent/planner, webagent/fingerprint, webagent/model, webagent/browser, webagent/internal/]
          deny:
            - {pkg: webagent, desc: evals know nothing of routes or databases}
        report:
          files: ["${base-path}/report/**", "!$test"]
          list-mode: lax
          allow: [webagent/loop, webagent/planner, webagent/fingerprint, webagent/internal/]
          deny:
            - {pkg: webagent, desc: reports know nothing of who ran them}
        agent:
          files: ["${base-path}/agent/**", "!$test"]
          list-mode: lax
          allow: [webagent/agent/, webagent/flow, webagent/loop, webagent/planner, webagent/fingerprint, webagent/model, webagent/browser, webagent/internal/]
          deny:
            - {pkg: webagent, desc: agent knows nothing of its front ends}
            - {pkg: github.com/spf13, desc: agent knows nothing of flags}
            - {pkg: net/http, desc: agent knows nothing of HTTP}
        flow:
          files: ["${base-path}/flow/**", "!$test"]
          list-mode: lax
          allow: [webagent/loop, webagent/model, webagent/browser, webagent/internal/]
          deny:
            - {pkg: webagent, desc: flow knows nothing of routes or storage}
        loop:
          files: ["${base-path}/loop/**", "!$test"]
          list-mode: lax
          allow: [webagent/loop/, webagent/planner, webagent/fingerprint, webagent/model, webagent/browser, webagent/internal/]
          deny:
            - {pkg: webagent, desc: loop does not know who submits or listens}
        planner:
          files: ["${base-path}/planner/**", "!$test"]
          list-mode: lax
          allow: [webagent/fingerprint, webagent/internal/safety/untrusted]
          deny:
            - {pkg: webagent, desc: any agent can import planner}
            - {pkg: os, desc: no I/O}
            - {pkg: io, desc: no I/O}
            - {pkg: net, desc: no I/O}
        fingerprint:
          files: ["${base-path}/fingerprint/**", "!$test"]
          list-mode: lax
          allow: [webagent/internal/safety/untrusted]
          deny:
            - {pkg: webagent, desc: any agent can import fingerprint}
            - {pkg: os, desc: no I/O}
            - {pkg: io, desc: no I/O}
            - {pkg: net, desc: no I/O}
        model:
          files: ["${base-path}/model/**", "!$test"]
          list-mode: lax
          allow: [webagent/internal/]
          deny:
            - {pkg: webagent, desc: model knows nothing of browsers}
        browser:
          files: ["${base-path}/browser/**", "!$test"]
          list-mode: lax
          allow: [webagent/browser/, webagent/internal/]
          deny:
            - {pkg: webagent, desc: browser knows nothing of models or plans}
        leaves:
          files: ["${base-path}/internal/**", "!${base-path}/internal/testkit/**", "!$test"]
          list-mode: lax
          allow: [webagent/internal/]
          deny:
            - {pkg: webagent, desc: leaves import nothing above them}
        testkit:
          files: ["$all", "!$test", "!${base-path}/internal/testkit/**", "!${base-path}/benchmarks/**"]
          deny: [{pkg: webagent/internal/testkit, desc: the test kit is for tests}]
        chromedp:
          files: ["$all", "!${base-path}/browser/**", "!${base-path}/benchmarks/browser/floor.go"]
          deny: [{pkg: github.com/chromedp, desc: only browser talks to Chrome}]
        openai:
          files: ["$all", "!${base-path}/model/**"]
          deny: [{pkg: github.com/openai, desc: only model talks to a model server}, {pkg: github.com/anthropics, desc: only model talks to a model server}]
        http:
          files: ["$all", "!${base-path}/api/internal/{routes,request,viewer}/**"]
          deny:
            - {pkg: github.com/gin-gonic, desc: only the routes know of routes}
            - {pkg: github.com/danielgtaylor/huma, desc: only the routes know of routes}
