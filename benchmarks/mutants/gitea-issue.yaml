version: 2
name: An issue is opened, answered and closed
url: ${base}/harbor/tariffs/issues
problems: fail
steps:
  - expect: [10 Open, 2 Closed]
  - click: {role: link, name: New Issue}
  - fill: {label: Title, value: Crane 7 is stuck}
  - fill: {label: Leave a comment, value: It stopped at berth 12.}
  - click: {role: button, name: Create Issue}
  - expect: {url: "/harbor/tariffs/issues/:id", text: [Crane 7 is stuck, It stopped at berth 12.]}
  - fill: {label: Leave a comment, value: Fixed in 40 minutes.}
  - click: {role: button, name: Comment}
  - expect: Fixed in 40 minutes.
  - click: {role: button, name: Close Issue}
  - expect: {visible: {role: button, name: Reopen}}
  - goto: /harbor/tariffs/issues?state=closed
  - expect: [Crane 7 is stuck, 3 Closed]
