#!/usr/bin/env bash
# What `./dev run` starts: a server, bots playing each game, and the desktop client if there is a
# display. Arguments go to the server.
set -euo pipefail
cd "$(dirname "$0")/.."
demo=$PWD/build/demo
mkdir -p "$demo"

children=()
stop() {
  trap '' INT TERM
  # The server goes last, so that the others can give up their seats.
  for ((i = ${#children[@]} - 1; i >= 0; i--)); do
    kill "${children[i]}" 2>/dev/null || true
    wait "${children[i]}" 2>/dev/null || true
  done
}
trap stop EXIT
trap 'exit 0' INT TERM

# In a process group of its own, so that Ctrl-C reaches only this script.
start() {
  set -m
  "$@" </dev/null &
  set +m
  children+=($!)
}

: >"$demo/address"
start build/bin/reprise-server --db "$demo/reprise.db" "$@" >"$demo/address"
until url=$(grep -Eom1 'http://[0-9.]+:[0-9]+' "$demo/address"); do
  kill -0 "${children[0]}" 2>/dev/null || exit 1
  sleep 0.1
done
server=(--server "${url#http://}" --accept-new-key)

bots() {
  start env XDG_DATA_HOME="$demo" build/bin/reprise bots "$@" "${server[@]}" \
    --seconds 31536000 >/dev/null
}
bots heights --names Pebble,Sprig,Comet,Tangle
bots caverns --names Lantern,Flint
bots lines --mode duel --names Marble,Domino

echo "Reprise is running at $url (Ctrl-C stops it)"
if [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then start build/bin/reprise "${server[@]}"; fi
wait "${children[0]}"
