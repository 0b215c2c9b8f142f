#!/usr/bin/env bash
# need.sh windows|linux
#
# Fails, with the command that mends it, unless the packages that make such a bundle are installed.
set -euo pipefail

missing=()
while read -r package; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
    missing+=("$package")
done < <(sed -nE "s/^(bundle|bundle-$1): *//p" "$(dirname "$0")/../packages.txt" | tr ' ' '\n')
((${#missing[@]})) || exit 0
echo "A bundle for $1 needs more of Debian's packages: sudo apt install ${missing[*]}" >&2
exit 1
