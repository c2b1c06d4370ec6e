PATH=$APP/../python/env/bin:$PATH
exec jupyter-lab --no-browser --ip 127.0.0.1 --port "$PORT" --ServerApp.port_retries 0 --ServerApp.root_dir work \
	--IdentityProvider.token= --ServerApp.terminals_enabled=False --LabApp.extension_manager readonly \
	--LabApp.news_url= --LabApp.check_for_updates_class jupyterlab.NeverCheckForUpdate
