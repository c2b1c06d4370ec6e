version: 2
name: The page and its panes scroll
url: ${base}/commands/actions
steps:
  - for_each:
      in: [horizontal, vertical, both]
      as: pane
      steps:
        # The pane is in the window, so only its own edges hide the button.
        - scroll_to: {css: "#scroll-${pane}"}
        - expect: {out_of_view: {name: I'm Here, in: {css: "#scroll-${pane}"}}}
        - scroll_to: {name: I'm Here, in: {css: "#scroll-${pane}"}}
        - expect: {in_view: {name: I'm Here, in: {css: "#scroll-${pane}"}}}

  - scroll: bottom
  - expect: {scroll: bottom}
  - scroll: {css: "#scrollable-horizontal", x: 100%}
  - expect: {element: {css: "#scrollable-horizontal"}, scroll: {x: {min: 2700}}}
  - scroll: {css: "#scrollable-vertical", x: 250, y: 250}
  - expect: {element: {css: "#scrollable-vertical"}, scroll: {y: 250}}
  - scroll: {css: "#scrollable-both", x: 75%, y: 25%}
  - expect: {element: {css: "#scrollable-both"}, scroll: {x: {min: 520, max: 540}, y: {min: 210, max: 220}}}
  - scroll: {css: "#scrollable-vertical", y: 50%}
  - expect: {element: {css: "#scrollable-vertical"}, scroll: {y: {min: 420, max: 440}}}
  - scroll: {css: "#scrollable-both", x: 50%, y: 50%}
  - expect: {element: {css: "#scrollable-both"}, scroll: {x: {min: 345, max: 360}, y: {min: 420, max: 440}}}
