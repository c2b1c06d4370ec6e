exec "$APP/../python/env/bin/django-admin" runserver "127.0.0.1:$PORT" --noreload --insecure --pythonpath "$APP" --settings settings
