mkdir seed
(cd seed && ../../python/env/bin/python ../make_seed.py)
