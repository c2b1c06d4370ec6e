npm_install
bundle main.jsx
