# 3.2 is the last release whose package has the demo pages. It carries its plugins, so its dependencies are not needed.
npm_unpack admin-lte@3.2.0 public
npm_unpack ionicons@2.0.1 public/ionicons
replace 's|<link [^>]*fonts\.googleapis\.com[^>]*>||; s|https://code\.ionicframework\.com/ionicons/2\.0\.1|/ionicons|' public/*.html public/pages/{,*/}*.html
