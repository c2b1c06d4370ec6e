mkdir seed
(cd seed && ../../python/env/bin/python ../make_seed.py)
settings=seed/.jupyter/lab/user-settings/@jupyterlab/apputils-extension
mkdir -p "$settings"
echo '{"fetchNews": "false", "checkForUpdates": false}' >"$settings/notification.jupyterlab-settings"
