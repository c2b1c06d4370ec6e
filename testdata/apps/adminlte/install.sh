# 3.2 is the last release whose package has the demo pages. Its own script copies in the plugins, each at the lowest version that it allows.
npm_unpack admin-lte@3.2.0 public
npm_unpack ionicons@2.0.1 public/ionicons
cd public || exit
npm pkg delete devDependencies
# A theme of DataTables would accept any later version of the plugin that it styles.
replace 's|"\^|"|; s|("datatables\.net-\w+)-bs4(": "[\d.]+",)|$& $1$2|' package.json
npm_install
node build/npm/Publish.js
rm -rf node_modules
replace 's|<link [^>]*fonts\.googleapis\.com[^>]*>||; s|https://code\.ionicframework\.com/ionicons/2\.0\.1|/ionicons|' ./*.html pages/{,*/}*.html
