version: 2
name: One paragraph is hidden and the other is shown
url: ${base}/cypress-api
steps:
  - expect: {element: {css: .dom-p .hidden}, style: {display: none}}
  - expect: {hidden: I'm hiding!, visible: I'm visible!}
