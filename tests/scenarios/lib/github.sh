# shellcheck shell=bash
# shellcheck disable=SC2016 # The variables in single quotes are those of jq.
# For scenarios that run the real gh against github_server.py. Source lib/tools.sh first, and call
# `need_tools conda/bin/gh python3`. gh talks only to that server's unix socket, and the host's name
# is a reserved one, which leads nowhere.
#
# The server's state is one JSON file, which these functions edit between calls:
#   repositories   {"team/project": {folder, parent}}
#   viewer         whom gh is logged in as
#   permissions    {login: admin, maintain, write, triage or read}
#   requests       pull requests, in GraphQL's field names, each with its `threads` and `reviews`
#   issues         each with its number, title and body
#   checks, statuses   as the REST API gives them
#   page_size      the most items in a page, so that short lists are paged too
#   faults         see github_fail

GITHUB_HOST=github.example

# Starts the server for this test, with the empty repository team/project, and puts gh on PATH.
# GITHUB_FOLDER may name a bare repository to serve as that one.
start_github() {
  # The socket is outside the sandbox, which a test may replace with a copy.
  local folder=$SANDBOX/github socket=$SANDBOX.socket owner=$BASHPID word
  write "$folder/config/config.yml" 'version: "1"' "http_unix_socket: $socket" \
    'telemetry: disabled'
  write "$folder/bin/gh" '#!/bin/sh' \
    "export GH_CONFIG_DIR='$folder/config' GH_HOST=$GITHUB_HOST GH_ENTERPRISE_TOKEN=scenario" \
    'export GH_TELEMETRY=0 GH_NO_UPDATE_NOTIFIER=1 GH_NO_EXTENSION_UPDATE_NOTIFIER=1' \
    "exec '${tools:?}/conda/bin/gh' \"\$@\""
  chmod +x "$folder/bin/gh"
  PATH=$folder/bin:$PATH
  jq -n '{repositories: {}, viewer: "me", permissions: {me: "write", ann: "maintain", eve: "read"},
    requests: [], checks: [], statuses: [], page_size: 2, faults: [], last_id: 100}' \
    >"$folder/state.json"
  : >"$folder/calls"
  github_repository team/project "${GITHUB_FOLDER:-$SANDBOX/remote.git}"
  read -r word < <(python3 -B "$SOURCE_DIR/tests/scenarios/lib/github_server.py" "$folder" "$socket" \
    "$owner" 2>"$folder/errors")
  [[ $word == listening ]] || fail "the server did not start: $(<"$folder/errors")"
}

# github_repository OWNER/NAME FOLDER [PARENT]: makes it, empty or as a fork, unless it is there.
# Git reaches it as https://$GITHUB_HOST/OWNER/NAME.git.
github_repository() {
  if [[ -n ${3:-} ]]; then
    git clone -q --bare "https://$GITHUB_HOST/$3.git" "$2"
  elif [[ ! -d $2 ]]; then
    git init -q --bare "$2"
  fi
  git config --global "url.$2.insteadOf" "https://$GITHUB_HOST/$1.git"
  github_edit '.repositories[$name] = {$folder, parent: (if $parent == "" then null else $parent end)}' \
    --arg name "$1" --arg folder "$2" --arg parent "${3:-}"
}

# Starts the server, and makes its repository the origin of the current one, with its commits.
add_github() {
  start_github
  git remote add origin "https://$GITHUB_HOST/team/project.git"
  git push -q -u origin HEAD
}

# github_state FILTER: what jq makes of the state.
github_state() {
  jq -r "$@" "$SANDBOX/github/state.json"
}

# github_edit FILTER [JQ_ARGUMENT...]: `$id` is a new number, and `$request` the index of the pull
# request number $REQUEST, or else of the latest.
github_edit() {
  jq --argjson request "$((${REQUEST:-0} - 1))" "${@:2}" ".last_id += 1 | .last_id as \$id | $1" \
    "$SANDBOX/github/state.json" >"$SANDBOX/github/edited"
  mv "$SANDBOX/github/edited" "$SANDBOX/github/state.json"
}

# github_calls FILTER: what jq makes of the list of requests to the server.
github_calls() {
  jq -rs "$1" "$SANDBOX/github/calls"
}

# github_fail KIND [PATTERN]: every call whose line in `calls` matches fails from now on. KIND is
# 401, 403, 404, 502, rate-limit or graphql. With no arguments, all calls work again.
github_fail() {
  github_edit '.faults = if $kind == "" then [] else .faults + [{$kind, $pattern}] end' \
    --arg kind "${1:-}" --arg pattern "${2:-}"
}

# github_thread LOGIN PATH LINE TEXT: starts a review thread.
github_thread() {
  github_edit '.requests[$request].threads += [{id: "PRRT_\($id)", $path, $line, originalLine: $line,
    isResolved: false, isOutdated: false, comments: []}]' --arg path "$2" --argjson line "$3"
  github_reply "$1" "$4"
}

# github_reply LOGIN TEXT: adds to the latest thread.
github_reply() {
  github_edit '.requests[$request].threads[-1].comments +=
    [{id: "PRRC_\($id)", $author, $body, state: "SUBMITTED", isMinimized: false}]' \
    --arg author "$1" --arg body "$2"
}

github_resolve() {
  github_edit '.requests[$request].threads[-1].isResolved = true'
}

# github_review LOGIN STATE TEXT: STATE is CHANGES_REQUESTED, APPROVED, COMMENTED or DISMISSED.
github_review() {
  github_edit '.requests[$request].reviews +=
    [{id: "PRR_\($id)", $author, $state, $body, isMinimized: false}]' \
    --arg author "$1" --arg state "$2" --arg body "$3"
}

# The commit that a pull request's branch is at.
github_head() {
  local folder branch
  read -r branch folder < <(github_state --argjson request "$((${REQUEST:-0} - 1))" \
    '.requests[$request] as $it | "\($it.headRefName) \(.repositories[$it.headRepository].folder)"')
  git -C "$folder" rev-parse --verify "refs/heads/$branch"
}

# github_check NAME CONCLUSION [LOG_FILE]: a job of GitHub Actions on the request's head. Its log has
# expired if the file is missing. With no LOG_FILE, it is the check of another app.
github_check() {
  github_edit '.requests[$request] as $it | .checks += [{$id, $name, $head_sha, $conclusion,
    repository: $it.repository, status: "completed", html_url: "\($it.url)/checks/\($id)",
    app: {slug: "other-ci"}, output: {title: null, summary: null, text: null}}
    | if $log != "" then .log = $log | .app.slug = "github-actions" else . end]' \
    --arg name "$1" --arg conclusion "$2" --arg log "${3:+$(realpath -m "$3")}" \
    --arg head_sha "$(github_head)"
}

# github_status CONTEXT STATE DESCRIPTION: a commit status on the request's head.
github_status() {
  github_edit '.requests[$request] as $it | .statuses += [{$id, $context, $state, $description,
    $head_sha, repository: $it.repository, target_url: "https://ci.example/\($id)"}]' \
    --arg context "$1" --arg state "$2" --arg description "$3" --arg head_sha "$(github_head)"
}

# github_push SUBJECT COMMANDS [BRANCH]: in a clone of her own, Ann runs the commands, commits, and
# pushes to that branch or else to the request's. She forces, if the commands have made that needed.
github_push() (
  branch=${3:-$(github_state --argjson request "$((${REQUEST:-0} - 1))" '.requests[$request].headRefName')}
  rm -rf "$SANDBOX/anns-clone"
  git clone -q -b "$branch" -c user.name=Ann "https://$GITHUB_HOST/team/project.git" "$SANDBOX/anns-clone"
  cd "$SANDBOX/anns-clone" || exit
  bash -ec "$2"
  commit_all "$1"
  git push -q --force origin HEAD
)
