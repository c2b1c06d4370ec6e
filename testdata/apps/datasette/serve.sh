exec "$APP/../python/env/bin/datasette" freight.db --host 127.0.0.1 --port "$PORT" --setting sql_time_limit_ms 10000 \
	--setting facet_time_limit_ms 10000 --setting facet_suggest_time_limit_ms 10000
