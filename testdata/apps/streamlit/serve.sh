exec "$APP/../python/env/bin/streamlit" run desk.py --server.address 127.0.0.1 --server.port "$PORT" --server.headless true \
	--server.fileWatcherType none --browser.serverAddress 127.0.0.1 --browser.gatherUsageStats false --client.toolbarMode viewer
