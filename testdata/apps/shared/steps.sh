# Steps that the apps' install.sh files share. A static app ends up in the folder public.

npm_install() { npm install --no-audit --no-fund --no-package-lock --ignore-scripts --legacy-peer-deps; }

# bundle FILE... builds each script, with the styles that it imports, and publishes the pages.
bundle() {
	node_modules/.bin/esbuild "$@" --bundle --minify --jsx=automatic --loader:.ttf=file --outdir=public --log-level=warning
	cp ./*.html shared/page.css public
}

# replace EXPRESSION FILE... edits in place, which sed's -i does differently on each system.
replace() { perl -pi -e "$@"; }

# npm_unpack PACKAGE FOLDER gets a package's own files, without its dependencies.
npm_unpack() {
	local archive
	archive=$(npm pack --silent --ignore-scripts "$1")
	mkdir -p "$2"
	tar -xzf "$archive" -C "$2" --strip-components 1 --no-same-owner
	rm "$archive"
}
