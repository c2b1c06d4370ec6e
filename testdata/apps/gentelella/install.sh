# Two generations of one admin template. The first is built from jQuery plugins, which its package carries.
npm_unpack gentelella@1.4.0 public/1
npm_unpack gentelella@4.2.0 4
mv 4/dist/* public
replace 's|<link [^>]*fonts\.(googleapis\|gstatic)\.com[^>]*>||' public/{1/,}production/*.html
