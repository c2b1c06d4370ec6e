# Shared by the scripts: installs what is missing. Programs that need no system package go in .tools/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools=$PWD/.tools
export PATH="$tools/bin:$PATH"
# gin's MessagePack is never used, and is large and slow to compile.
build_flags=(-tags=nomsgpack -ldflags='-s -w')

say() { printf '%s\n' "$*" >&2; }
die() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# slowly WHAT COMMAND... runs a command that takes a while. Every few seconds it shows the time and the command's
# latest line. The rest of the output is shown only if the command fails.
slowly() {
	local log ticker began=$SECONDS status=0
	log=$(mktemp)
	say "$1"
	while sleep 5 && kill -0 $$; do
		say "     $((SECONDS - began)) s  $(tail -c 2000 "$log" | LC_ALL=C tr '\r' '\n' | LC_ALL=C tr -cd '[:print:]\n' | grep . | tail -n 1 | tr -s ' ' | cut -c 1-100)"
	done >/dev/null &
	ticker=$!
	"${@:2}" >"$log" 2>&1 || status=$?
	kill "$ticker"
	wait "$ticker" 2>/dev/null || true
	[ "$status" = 0 ] || tail -n 20 "$log" >&2
	if [ "$status" != 0 ] && grep -qi 'no space left' "$log"; then say "The disk is full. Free some space, then run this again."; fi
	rm -f "$log"
	return "$status"
}

# system_install WHAT APT_PACKAGES DNF_PACKAGES BREW_ARGUMENTS
system_install() {
	# sudo may ask for a password, which must not happen behind a progress line.
	if have apt-get || have dnf; then as_root true; fi
	# shellcheck disable=SC2086
	if have apt-get; then
		slowly "Reading the list of packages" as_root apt-get update
		slowly "Installing $1" as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $2
	elif have dnf; then
		slowly "Installing $1" as_root dnf install -y $3
	elif have brew; then
		say "Installing $1"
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
	# Only Debian packages the sandbox's helper apart. Chrome needs it where user namespaces are off.
	local sandbox=
	if grep -qs '^ID=debian' /etc/os-release; then sandbox=chromium-sandbox; fi
	system_install Chromium "chromium $sandbox fonts-liberation" chromium "--cask google-chrome"
}

need_postgres() {
	have initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || system_install PostgreSQL postgresql postgresql-server postgresql
}

need_python() { have python3 || system_install Python python3 python3 python; }

need_desk() { { have Xvfb && have xdotool; } || system_install "Xvfb and xdotool, to test recording by hand" "xvfb xdotool" "xorg-x11-server-Xvfb xdotool" ""; }

need_node() { have npm || system_install Node.js "nodejs npm" "nodejs npm" node; }

# python_env NAME PACKAGE... leaves a virtual environment in .tools/NAME.
python_env() {
	python3 -c 'import ensurepip' 2>/dev/null || system_install Python "python3 python3-venv" python3 python
	[ -x "$tools/$1/bin/pip" ] || slowly "Setting up Python" python3 -m venv "$tools/$1"
	slowly "Installing ${*:2}" "$tools/$1/bin/pip" install --disable-pip-version-check "${@:2}"
}

build() { slowly "Building bin/webagent (the first time takes a few minutes)" go build -v "${build_flags[@]}" -o bin/webagent ./cmd/webagent; }

# build_release COMMIT leaves that commit's binary in .tools/COMMIT/webagent.
build_release() {
	[ ! -x "$tools/$1/webagent" ] || return 0
	mkdir -p "$tools/$1/source"
	git archive "$1" | tar -x -C "$tools/$1/source"
	(cd "$tools/$1/source" && slowly "Building $1" go build "${build_flags[@]}" -o ../webagent ./cmd/webagent)
	rm -r "$tools/$1/source"
}
