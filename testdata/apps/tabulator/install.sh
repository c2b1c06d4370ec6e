npm_install
bundle main.js
