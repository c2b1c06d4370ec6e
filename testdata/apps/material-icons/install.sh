npm_install
cp -R node_modules/material-icons/iconfont public
