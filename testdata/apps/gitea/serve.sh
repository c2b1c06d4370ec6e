# Arguments name another command than the web server.
PATH=$APP/env/bin:$PATH
sed -e "s|@PORT@|$PORT|" -e "s|@SITE_URL@|$SITE_URL|" "$APP/app.ini" >app.ini
export USER="$(id -un)"
exec gitea --work-path "$PWD" --config "$PWD/app.ini" "${@:-web}"
