# shellcheck shell=bash
# Sourced, before the harness, by a scenario that runs the real agent CLIs. It starts the scenario
# again in a network namespace that has only loopback, or exits 77 and says why it cannot.
# OKSTRA_TEST_AGENTS names the folder that install.sh filled.

RIG=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
INSTALLED_AGENTS=${OKSTRA_TEST_AGENTS:-$RIG/../../build/tests/agents}

skip_script() {
  echo "skipped: the tests of the real agent CLIs $1"
  exit 77
}

enter_network_namespace() {
  local tool unshare=(unshare --net)
  cmp -s "$RIG/packages.txt" "$INSTALLED_AGENTS/packages.txt" ||
    skip_script "need the pinned copies: tests/agents/install.sh $INSTALLED_AGENTS"
  for tool in unshare setpriv ip node python3; do
    command -v "$tool" >/dev/null || skip_script "need '$tool' on PATH"
  done
  ((EUID == 0)) || unshare+=(--map-current-user --keep-caps)
  "${unshare[@]}" ip link set lo up || skip_script 'need a network namespace, which this system refuses'
  # The capabilities are only for bringing loopback up: Codex's sandbox refuses to inherit any.
  exec "${unshare[@]}" sh -c 'ip link set lo up && exec "$@"' sh \
    setpriv --ambient-caps=-all --inh-caps=-all bash "$0" --offline "$@"
}

PATH=$PATH:/usr/sbin:/sbin
[[ ${1:-} == --offline ]] || enter_network_namespace "$@"
shift
[[ -z $(ip route show) ]] || skip_script 'run only where there is no network'

# The harness will replace PATH, and a version manager's shim does not work without its own.
INSTALLED_AGENTS=$(realpath "$INSTALLED_AGENTS")
NODE=$(node -p process.execPath)
PYTHON=$(python3 -c 'import sys; print(sys.executable)')

# point_agents_at PORT: of this namespace's loopback.
point_agents_at() {
  echo "$1" >"$MODEL_DIR/port"
  sed "s/@PORT@/$1/" "$RIG/codex-config.toml" >"$MODEL_DIR/home/.codex/config.toml"
}

# Starts the scripted model for this test, and makes the pinned CLIs the workers of those names.
start_model() {
  local agent port
  MODEL_DIR=$SANDBOX/model
  mkdir -p "$MODEL_DIR"/{bin,tmp,home/.codex,home/.gemini}
  mkfifo "$MODEL_DIR/started"
  "$PYTHON" -B "$RIG/model_server.py" "$MODEL_DIR" >"$MODEL_DIR/started" 2>"$MODEL_DIR/server.log" &
  MODEL_PID=$!
  trap 'kill "$MODEL_PID"' EXIT
  read -r port <"$MODEL_DIR/started"

  point_agents_at "$port"
  cp "$RIG/gemini-settings.json" "$MODEL_DIR/home/.gemini/settings.json"
  ln -s "$NODE" "$MODEL_DIR/bin/node"
  ln -s "$INSTALLED_AGENTS" "$MODEL_DIR/installed"
  for agent in claude codex gemini; do
    ln -s "$RIG/offline-agent.sh" "$MODEL_DIR/$agent"
    git config --global "okstra.worker.$agent.path" "$MODEL_DIR/$agent"
  done
}

# After start_model: the pinned agents that speak the Agent Client Protocol become workers too.
add_acp_agents() {
  mkdir "$MODEL_DIR/home/.qwen"
  cp "$RIG/qwen-settings.json" "$MODEL_DIR/home/.qwen/settings.json"
  cp "$RIG/opencode.json" "$MODEL_DIR"
  ln -s "$RIG/offline-agent.sh" "$MODEL_DIR/opencode"
  ln -s "$RIG/offline-agent.sh" "$MODEL_DIR/qwen"
  git config --global okstra.worker.qwen.acp "$MODEL_DIR/qwen --acp"
  git config --global okstra.worker.opencode.acp \
    "OPENCODE_PERMISSION='{\"edit\":\"ask\",\"bash\":\"ask\"}' $MODEL_DIR/opencode acp"
}

# Gives the model the script on standard input (see script.py), and forgets earlier requests.
script_model() {
  cat >"$MODEL_DIR/script"
  : >"$MODEL_DIR/requests.jsonl"
}

# tool_result WORDS N: what the Nth tool call reported, where the prompt has those words.
tool_result() {
  jq -cs --arg words "$1" --argjson n "$2" \
    'map(select(.prompt | contains($words))) | last.tool_results[$n - 1]' \
    "$MODEL_DIR/requests.jsonl"
}

# The processes that this test's agents have left, which are known by their HOME.
running_agents() {
  grep -lsFz "HOME=$MODEL_DIR/home" /proc/[0-9]*/environ || true
}
