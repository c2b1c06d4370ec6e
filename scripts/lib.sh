# Shared by the scripts: installs what is missing. Programs that need no system package go in .tools/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools=$PWD/.tools
export PATH="$tools/bin:$PATH"

say() { printf '%s\n' "$*" >&2; }
die() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# system_install WHAT APT_PACKAGES DNF_PACKAGES BREW_ARGUMENTS
system_install() {
	say "Installing $1"
	# shellcheck disable=SC2086
	if have apt-get; then
		as_root apt-get update -qq
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $2 >/dev/null
	elif have dnf; then
		as_root dnf install -y -q $3
	elif have brew; then
		brew install $4
	else
		die "Found no apt-get, dnf or brew. Install $1, then run this again."
	fi
}

conda_program() { command -v micromamba || command -v mamba || command -v conda; }

# conda_install PACKAGE PROGRAM...
conda_install() {
	local prefix=$tools/conda/${1%%=*} program
	say "Installing $1 from conda-forge"
	"$(conda_program)" create -y -q -p "$prefix" --override-channels -c conda-forge "$1" >/dev/null || return
	mkdir -p "$tools/bin"
	for program in "${@:2}"; do ln -sf "$prefix/bin/$program" "$tools/bin/$program"; done
}

need_go() { have go || die "Install Go 1.26 or later, then run this again."; }

need_chromium() {
	[ -z "${WEBAGENT_CHROME:-}" ] || return 0
	local name
	for name in google-chrome google-chrome-stable chromium chromium-browser; do
		if have "$name"; then return 0; fi
	done
	if [ -d "/Applications/Google Chrome.app" ] || [ -d /Applications/Chromium.app ]; then return 0; fi
	system_install Chromium "chromium fonts-liberation" chromium "--cask google-chrome"
}

need_postgres() {
	have initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || system_install PostgreSQL postgresql postgresql-server postgresql
}

need_node() { have npm || system_install Node.js "nodejs npm" "nodejs npm" node; }

# python_env NAME PACKAGE... leaves a virtual environment in .tools/NAME.
python_env() {
	python3 -c 'import ensurepip' 2>/dev/null || system_install Python "python3 python3-venv" python3 python
	[ -x "$tools/$1/bin/pip" ] || python3 -m venv "$tools/$1"
	"$tools/$1/bin/pip" install -q --disable-pip-version-check "${@:2}"
}

build() {
	say "Building bin/webagent (the first time takes a few minutes)"
	go build -o bin/webagent ./cmd/webagent
}
