npm_install
cp -R node_modules/cypress-example-kitchensink/app public
replace 's|https://jsonplaceholder\.cypress\.io|/api|' public/assets/js/scripts.js
