npm_install
bundle codemirror-5.js codemirror-6.js monaco.js prosemirror.js quill.js
for version in 0.52 0.54; do cp -R "node_modules/monaco-$version/min" "public/monaco-$version-files"; done
