#!/usr/bin/env bash
# What `init --agent` writes, and what `uninstall` takes out. agents_skills.sh has the real agents read it.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"

SETTINGS=.claude/settings.json
SKILL=.claude/skills/okstra-run/SKILL.md
OURS='.hooks.SubagentStop[] | objects | .hooks[].command | select(contains("review save --hook"))'

# Every name, mode, link and content under the agents' folders.
agent_files() {
  find .claude .agents .codex .gemini .mcp.json -printf '%p %m %l\n' -type f -exec cksum {} + 2>/dev/null | sort
}

test_a_new_project_gets_three_skills_and_the_hook_and_loses_them_again() {
  new_repository repo
  expect 0 git okstra init --agent claude --agent codex,gemini --json
  assert_equal "$(jq '[.created[] | select(endswith("SKILL.md"))] | length' <<<"$OUT")" 6
  diff -r .claude/skills "$SOURCE_DIR/templates/agents/skills"
  diff -r .agents/skills .claude/skills
  assert_equal "$(jq "[$OURS] | length" $SETTINGS)" 1

  local before
  before=$(agent_files && ls -iR .claude .agents)
  expect 0 git okstra init --agent claude,codex
  assert_equal "$ERR" ''
  assert_equal "$(agent_files && ls -iR .claude .agents)" "$before"

  expect 0 git okstra uninstall
  assert_equal "$(agent_files)" ''
}

# Each is a format for printf.
SAMPLES=(
  '' '{}' '{ }\n' '{\n}\n' '{"hooks":{}}' '{"hooks": {"SubagentStop": [\n]}}'
  '{"z":1.10,"a":[1e2,12345678901234567890123,-0],"s":"\\u00e9\\/}\\"]\\\\","z":null}'
  '\xef\xbb\xbf{\r\n\t"model": "\xed\x95\x9c",\r\n\t"hooks": {\r\n\t\t"Stop": []\r\n\t}\r\n}\r\n'
  '{"hooks": {"Stop": []}, "ho\\u006fks": {"SubagentStop": [7, {"hooks": [{"command": "mine"}]}]}}'
)

test_settings_only_gain_the_hook_and_get_their_bytes_back() {
  local sample
  new_repository repo
  mkdir .claude
  for sample in "${SAMPLES[@]}"; do
    # shellcheck disable=SC2059
    printf "$sample" | tee original >$SETTINGS
    git okstra init --agent claude
    assert_equal "$(jq "[$OURS] | length" $SETTINGS)" 1
    python3 - original $SETTINGS <<'END'
import os, sys
old, new = (open(path, "rb").read() for path in sys.argv[1:])
assert new.endswith(old[len(os.path.commonprefix([old, new])):]), new
assert b"\r" not in old or new.count(b"\n") == new.count(b"\r\n"), new
END
    git okstra uninstall
    cmp original $SETTINGS
  done
}

test_the_hook_follows_the_layout_and_leaves_later_edits_when_it_goes() {
  new_repository repo
  mkdir .claude
  jq -n --indent 4 '{hooks: {SubagentStop: [{hooks: [{command: "mine"}]}]}, model: "a"}' >$SETTINGS
  sed 's/"a"/"bb"/' $SETTINGS >expected
  git okstra init --agent claude
  jq --indent 4 . $SETTINGS | cmp - $SETTINGS
  sed -i 's/"a"/"bb"/' $SETTINGS
  git okstra uninstall
  cmp expected $SETTINGS
}

# after_edit FILTER EXPECTED: what uninstall leaves of new settings that jq has changed.
after_edit() {
  rm -f $SETTINGS
  git okstra init --agent claude
  jq -c "$1" $SETTINGS >edited
  mv edited $SETTINGS
  expect 0 git okstra uninstall
  assert_equal "$(cat $SETTINGS 2>/dev/null)" "$2"
}

test_only_what_held_nothing_but_the_hook_goes_with_it() {
  new_repository repo
  after_edit . ''
  after_edit '.model = "a"' '{"model":"a"}'
  after_edit '.hooks.Stop = [] | .hooks.SubagentStop[0].matcher = "x"' '{"hooks":{"Stop":[]}}'
  after_edit '.hooks.SubagentStop[0].hooks += [1]' '{"hooks":{"SubagentStop":[{"hooks":[1]}]}}'
  after_edit '.hooks.SubagentStop[0].hooks = [{command: "my review save --hook"}]' \
    '{"hooks":{"SubagentStop":[{"hooks":[{"command":"my review save --hook"}]}]}}'
  assert_contains "$ERR" 'since it was edited'
  git okstra init --agent claude
  assert_equal "$(jq -r "$OURS" $SETTINGS)" 'my review save --hook'
}

test_links_and_modes_stay_and_the_repository_may_move() {
  local before
  new_repository repo
  write ../dotfiles/claude.json '{"env": {"TOKEN": "secret"}}'
  chmod 600 ../dotfiles/claude.json
  mkdir -p .claude .agents/skills
  ln -s ../../dotfiles/claude.json $SETTINGS
  ln -s ../.agents/skills .claude/skills
  before=$(agent_files)
  git okstra init --agent claude,codex
  assert_contains "$(jq -r "$OURS" ../dotfiles/claude.json)" 'git okstra'
  assert_equal "$(stat -c %a ../dotfiles/*)" 600
  expect 1 grep -r secret .git
  mv ../repo ../moved
  git worktree add -q ../other
  git -C ../other okstra uninstall
  assert_equal "$(agent_files)" "$before"
  assert_equal "$(stat -c %a ../dotfiles/*) $(<../dotfiles/claude.json)" '600 {"env": {"TOKEN": "secret"}}'
}

test_what_cannot_be_merged_is_refused_and_nothing_is_written() {
  local text
  new_repository repo
  for text in '{"a": 1,}' '{} // mine' '[]' '{"hooks": []}' '{"hooks": {"SubagentStop": {}}}'; do
    write $SETTINGS "$text"
    expect 1 git okstra init --agent codex,claude --ci github
    assert_contains "$ERR" "'$SETTINGS'"
    assert_equal "$(git status --porcelain -uall) $(<$SETTINGS)" "?? $SETTINGS $text"
  done
  ln -sf nowhere $SETTINGS
  expect 1 git okstra init --agent claude
  assert_contains "$ERR" 'is a symbolic link to nothing'
  expect 2 git okstra init --agent codex,vim
  assert_contains "$ERR" "'claude', 'codex'"
  git switch -q -c okstra/a/b/stage-1
  expect 2 git okstra init --agent codex
  [[ ! -e .agents && ! -e .okstra && ! -e .git/hooks/pre-commit ]]
}

test_each_agent_gets_the_server_beside_the_users_own_and_loses_only_that() {
  local before
  new_repository repo
  write .mcp.json '{"mcpServers": {"mine": {"command": "x"}}}'
  write .gemini/settings.json '{"theme": "dark"}'
  write .codex/config.toml 'note = """' '[mcp_servers.okstra]' '"""' '[mcp_servers.mine]' 'command = "x"'
  before=$(agent_files)
  git okstra init --agent claude,codex,gemini
  assert_equal "$(jq -c '.mcpServers | map_values(.args)' .mcp.json .gemini/settings.json | xargs)" \
    '{mine:null,okstra:[okstra,mcp]} {okstra:[okstra,mcp]}'
  tail -n 5 .codex/config.toml | cmp - "$SOURCE_DIR/templates/agents/mcp-server.toml"
  git okstra uninstall
  assert_equal "$(agent_files)" "$before"

  git okstra init --agent claude,codex
  sed -i 's/"x"/"later"/' .mcp.json .codex/config.toml
  git okstra uninstall
  assert_equal "$(<.mcp.json)" '{"mcpServers": {"mine": {"command": "later"}}}'
  assert_equal "$(tail -n 1 .codex/config.toml)" 'command = "later"'
}

test_a_server_that_was_edited_is_kept() {
  new_repository repo
  git okstra init --agent claude,codex
  sed -i s/3600000/9000/ .mcp.json
  echo 'enabled = false' >>.codex/config.toml
  cat .mcp.json .codex/config.toml >edited
  git okstra init --agent claude,codex
  expect 0 git okstra uninstall
  assert_equal "$(grep -c 'kept the MCP server' <<<"$ERR")" 2
  cat .mcp.json .codex/config.toml | cmp - edited
}

test_settings_that_cannot_take_the_server_are_left_with_a_note() {
  new_repository repo
  write .mcp.json '{"mcpServers": []}'
  write .gemini/settings.json '{} // mine'
  write .codex/config.toml 'mcp_servers = { mine = { command = "x" } }'
  commit_all 'Settings'
  expect 0 git okstra init --agent claude,codex,gemini
  assert_equal "$(grep -c 'did not add the MCP server' <<<"$ERR")" 3
  git diff --exit-code
}

test_settings_that_broke_later_do_not_keep_the_git_hooks_in() {
  new_repository repo
  git okstra init --agent claude
  echo oops >>$SETTINGS
  expect 0 git okstra uninstall
  assert_contains "$ERR" 'is not valid JSON'
  [[ ! -e .git/hooks/pre-commit ]]
  sed -i /oops/d $SETTINGS
  git okstra uninstall
  [[ ! -e .claude ]]
}

test_an_edited_skill_is_kept_and_an_older_one_is_brought_up_to_date() {
  local record=.git/okstra/agents.json digest
  new_repository repo
  git okstra init --agent claude
  digest=$(sha256sum <$SKILL)
  echo 'Use tabs.' >>$SKILL
  sed -i 's/$/\r/' .claude/skills/okstra-brief/SKILL.md
  expect 0 git okstra init --agent claude
  assert_equal "$ERR" "kept '$SKILL' as it is; to get okstra's, move it away first"
  cp $record record
  expect 0 git okstra uninstall
  assert_equal "$(find .claude -type f) $(tail -n 1 $SKILL)" "$SKILL Use tabs."

  sed "s/${digest%% *}/$(sha256sum <$SKILL | cut -c -64)/" record >$record
  expect 0 git okstra init --agent claude
  assert_contains "$ERR" "brought '$SKILL' up to date"
  assert_equal "$(sha256sum <$SKILL)" "$digest"
}

test_a_colleagues_committed_files_stay() {
  new_repository repo
  git okstra init --agent claude
  commit_all 'Add the skills'
  git clone -q . ../clone
  cd ../clone || exit
  git okstra init --agent claude
  git okstra uninstall
  assert_equal "$(git status --porcelain)" ''
}

test_the_hook_is_silent_about_other_subagents_and_where_okstra_is_missing() {
  local hook message
  new_repository repo
  git okstra init --agent claude
  hook=$(jq -r "$OURS" $SETTINGS)
  for message in '"I found three callers."' '""' null '"a\u0000b \u001b[1m"'; do
    expect 0 sh -c "$hook" <<<"{\"cwd\": \"$HOME\", \"last_assistant_message\": $message}"
    assert_equal "$OUT$ERR" ''
  done
  expect 0 env PATH="$HOME" /bin/sh -c "$hook"
  assert_equal "$OUT$ERR" ''
}

run_tests
