version: 2
name: One button is clicked by seven descriptions
url: ${base}/commands/querying
steps:
  - for_each:
      in: [button, .btn.btn-large, "[name=submission]", "#main", "#main[role=button]"]
      as: selector
      steps:
        - click: {css: "${selector}", in: {testid: best-practices-selecting-elements}}
  - click: Submit
  - click: {testid: submit}
  - expect: {focused: Submit}
