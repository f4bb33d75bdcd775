#!/usr/bin/env bash
# Functions that call GitHub's REST API with $TOKEN. Each fails, saying why, unless it got the whole answer.

max_pages=200

# request METHOD URL BODY_FILE: saves the reply's body, and its headers in BODY_FILE.headers.
request() {
  local status
  # The token goes through a pipe, since other processes can read a command line.
  status=$(
    { [[ -z ${TOKEN:-} ]] || printf 'Authorization: Bearer %s\n' "$TOKEN"; } |
      curl --disable --silent --show-error --globoff --retry 2 --retry-max-time 60 --max-time 60 \
        --header @- --header 'Accept: application/vnd.github+json' --header 'X-GitHub-Api-Version: 2022-11-28' \
        --output "$3" --dump-header "$3.headers" --write-out '%{http_code}' --request "$1" --url "$2"
  ) || return 1
  if [[ $status != 20[01] ]]; then
    echo "GitHub answered $1 $2 with status $status." >&2
    return 1
  fi
}

# next_page HEADERS_FILE: prints the address of the next page, or nothing after the last.
next_page() {
  sed -n 's/^[Ll][Ii][Nn][Kk]:.*<\([^>]*\)>; *rel="next".*/\1/p' "$1" | tail -n 1
}

# save_pages PATH FILE: saves every page of a path of the API. FILE exists only if all of them came.
save_pages() {
  local url=$GITHUB_API_URL/$1 file=$2 pages=0
  while [[ $url ]]; do
    if [[ $url != "$GITHUB_API_URL"/* ]]; then
      echo "The next page of $1 is on another server, which does not get the token." >&2
      return 1
    fi
    if ((++pages > max_pages)); then
      echo "$1 has more than $max_pages pages." >&2
      return 1
    fi
    request GET "$url" "$file.page" || return 1
    if [[ ! -s $file.page ]]; then
      echo "A page of $1 is empty." >&2
      return 1
    fi
    cat "$file.page" >>"$file.partial" || return 1
    url=$(next_page "$file.page.headers") || return 1
  done
  mv "$file.partial" "$file"
}
