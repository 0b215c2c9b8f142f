#!/usr/bin/env bash
# What `./dev run` starts: a server, bots playing each game, and the desktop client if there is a
# display. With --cluster first: NATS, two hosts and two web nodes. Other arguments go to the servers.
set -euo pipefail
cd "$(dirname "$0")/.."
demo=$PWD/build/demo
mkdir -p "$demo"

children=()
stop() {
  trap '' INT TERM
  # The servers go last, so that the others can give up their seats.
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

# Waits until the program that was started last has written a match for a pattern, which is `found`.
await() {
  local file=$1 pattern=$2
  until found=$(grep -Eom1 "$pattern" "$file"); do
    kill -0 "${children[-1]}" 2>/dev/null || return 1
    sleep 0.1
  done
}

urls=()
serve() {
  : >"$demo/address"
  start build/bin/reprise-server --db "$demo/$1.db" "${@:2}" >"$demo/address"
  await "$demo/address" 'http://[0-9.]+:[0-9]+'
  urls+=("$found")
}

if [[ ${1:-} == --cluster ]]; then
  shift
  : >"$demo/nats.log"
  PATH=$PATH:/usr/sbin start nats-server -js -a 127.0.0.1 -p -1 -sd "$demo/nats" -l "$demo/nats.log"
  await "$demo/nats.log" 'client connections on [0-9.:]+'
  node=(--nats "nats://${found##* }" "$@")
  serve east --role host --port 7470 "${node[@]}"
  serve west --role host --port 7480 "${node[@]}"
  serve web-1 --role web --port 7490 "${node[@]}"
  serve web-2 --role web --port 7491 "${node[@]}"
  hosts=("${urls[0]#http://}" "${urls[1]#http://}")
  site=${urls[2]}
  news="at ${urls[2]} and ${urls[3]}, with hosts at ${hosts[0]} and ${hosts[1]}"
else
  serve reprise "$@"
  hosts=("${urls[0]#http://}")
  site=${urls[0]}
  news="at ${urls[0]}"
fi

bots() {
  start env XDG_DATA_HOME="$demo" build/bin/reprise bots "${@:2}" --server "$1" --accept-new-key \
    --seconds 31536000 >/dev/null
}
bots "${hosts[0]}" heights --names Pebble,Sprig,Comet,Tangle
bots "${hosts[-1]}" caverns --names Lantern,Flint
bots "${hosts[-1]}" lines --mode duel --names Marble,Domino

echo "Reprise is running $news (Ctrl-C stops it)"
echo "Play in a browser, and send your friends the room's link: $site/play"
if [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
  start build/bin/reprise --server "${hosts[0]}" --accept-new-key
fi
wait "${children[0]}"
