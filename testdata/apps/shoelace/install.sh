npm_install
bundle main.js
cp -R node_modules/@shoelace-style/shoelace/dist/assets public
