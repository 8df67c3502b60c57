#!/usr/bin/env bash
# Starts a pinned agent CLI with nothing of the caller's environment, pointed at the scripted
# model. offline.sh links it as $MODEL_DIR/claude, codex, gemini, opencode and qwen.
set -eu

agent=$(basename "$0")
folder=$(dirname "$0")
url=http://127.0.0.1:$(<"$folder/port")
program=$folder/installed/node_modules/.bin/$agent

variables=(HOME="$folder/home" TMPDIR="$folder/tmp" PATH="$folder/bin:$PATH" LC_ALL=C.UTF-8)
# okstra finds a worker's descendants by these marks.
for name in "${!OKSTRA_JOB_@}"; do
  variables+=("$name=${!name}")
done

case $agent in
  claude)
    variables+=(ANTHROPIC_BASE_URL="$url" CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1
      DISABLE_TELEMETRY=1 DISABLE_ERROR_REPORTING=1 DISABLE_AUTOUPDATER=1
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1)
    key=ANTHROPIC_API_KEY
    ;;
  codex)
    key=SCRIPTED_API_KEY
    ;;
  gemini)
    variables+=(GOOGLE_GEMINI_BASE_URL="$url" GEMINI_TELEMETRY_ENABLED=false)
    [[ ! -v GITHUB_SHA ]] || variables+=(GITHUB_SHA="$GITHUB_SHA")
    key=GEMINI_API_KEY
    ;;
  opencode)
    variables+=(SCRIPTED_URL="$url/v1" OPENCODE_CONFIG="$folder/opencode.json" npm_config_offline=true
      OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_DEFAULT_PLUGINS=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1)
    [[ ! -v OPENCODE_PERMISSION ]] || variables+=(OPENCODE_PERMISSION="$OPENCODE_PERMISSION")
    # Its install script, which would choose among these, is not run.
    builds=("$folder"/installed/node_modules/opencode-linux-*/bin/opencode)
    program=${builds[0]}
    key=SCRIPTED_API_KEY
    ;;
  qwen)
    variables+=(OPENAI_BASE_URL="$url/v1" OPENAI_MODEL=usual)
    key=OPENAI_API_KEY
    ;;
esac
[[ -e $folder/logged-out ]] || variables+=("$key=made-up-key")

exec env -i "${variables[@]}" "$program" "$@"
