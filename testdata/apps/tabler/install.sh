npm_install
cp -R node_modules/@tabler/preview/dist public
replace 's|\@import url\(.https://rsms\.me/[^)]*\);||' public/*.html
