npm_install
# The templates are strings, so they need the build of Vue that has the compiler.
bundle main.js --alias:vue=vue/dist/vue.esm-bundler.js
