[ -x env/bin/gitea ] || "$CONDA" create -y -q -p "$PWD/env" --override-channels -c conda-forge gitea=1.25.5
mkdir seed
# Gitea refuses to run as root.
as_user=(env)
if [ "$(id -u)" = 0 ]; then
	chown nobody seed
	as_user=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
fi
(cd seed && "${as_user[@]}" env -i PATH="$PATH" HOME="$PWD" APP="${PWD%/*}" "$PYTHON" ../make_seed.py)
rm -rf seed/data/{queues,indexers,tmp}
chown -R "$(id -u)" seed
