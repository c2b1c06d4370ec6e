version: 2
name: The menu, the history and a reload lead to the right pages
url: ${base}/
steps:
  - click: {role: button, name: Commands}
  - click: {name: Navigation, in: {role: navigation}}
  - expect: {url: /commands/navigation}
  - for_each:
      in: [first, second]
      as: round
      steps:
        - back
        - expect: {no_url: navigation}
        - forward
        - expect: {url: /commands/navigation}
  - reload
  - expect: {url: /commands/navigation, status: 200}
  - press: Shift+F5
  - expect: {url: /commands/navigation, status: 200}
  - goto: /commands/navigation
    timeout: 50s
  - expect: {url: /commands/navigation, status: 200}
