export PYTHONPATH=$PWD DJANGO_SETTINGS_MODULE=settings PATH=$PWD/../python/env/bin:$PATH
mkdir seed
cd seed
django-admin makemigrations freight
django-admin migrate
django-admin shell --command 'import make_seed'
