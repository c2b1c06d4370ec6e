[ -x env/bin/pip ] || "$PYTHON" -m venv env
env/bin/pip install --disable-pip-version-check -r requirements.txt
cp trade.py auto_login.py django_settings.py "$(env/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
